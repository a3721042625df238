"""The one screening: where a table is too wide, keep what best tells the known positives from other rows."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import rel_entr

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.binning import DEFAULT_BINS
from gpu_desktop.features.codes import Discretizer, Variable
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet


@dataclass(frozen=True, eq=False)
class Coder:
    """Turns records into the codes of the variables that were kept."""

    columns: list[int]  # positions of the columns that those variables come from
    discretizer: Discretizer
    kept: list[int]  # positions among the discretizer's variables
    offered: int  # how many variables there were to choose from

    @classmethod
    def fit(
        cls,
        sample: TrainingSet,
        most: int,
        most_states: int,
        bins: int = DEFAULT_BINS,
        binning: str = "quantile",
        needed: Collection[str] = (),
        progress: Progress = UNWATCHED,
    ) -> Coder:
        """Keep at most `most` variables with `most_states` states between them, and always those named in `needed`."""
        whole = Discretizer.fit(sample.records, sample.known, bins, binning, progress=progress)
        offered = len(whole.variables)
        if offered <= most and sum(whole.cardinalities) <= most_states:
            return cls(list(range(len(sample.records.columns))), whole, list(range(offered)), offered)
        evidence = _evidence_of(whole.transform(sample.records), sample.known, progress)
        evidence[[variable.name in needed for variable in whole.variables]] = np.inf
        best = _best(evidence, whole.cardinalities, most, most_states)
        columns = np.unique(whole.owners[best]).tolist()
        kept = np.searchsorted(np.flatnonzero(np.isin(whole.owners, columns)), best).tolist()
        narrow = Discretizer.fit(sample.records.select(columns), sample.known, bins, binning, progress=progress)
        return cls(columns, narrow, kept, offered)

    def within(self, columns: Sequence[int], of: int) -> Coder:
        """The same coder for a table of `of` columns, if it was fitted to just these."""
        return replace(self, columns=[columns[at] for at in self.columns], offered=self.offered + of - len(columns))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self.discretizer.variables[position] for position in self.kept)

    @property
    def cardinalities(self) -> tuple[int, ...]:
        return tuple(len(variable.states) for variable in self.variables)

    def transform(self, records: Records) -> Ints:
        return self.discretizer.transform(records.select(self.columns))[:, self.kept]

    def describe(self) -> list[str]:
        return [screening_note(len(self.kept), self.offered, "columns and words")] * (len(self.kept) < self.offered)


def screening_note(kept: int, offered: int, things: str) -> str:
    return f"Of {offered:,} {things}, it used the {kept:,} in which known positives differ most from the other rows."


def telling_columns(
    records: Records,
    known: Mask,
    most: int,
    needed: Collection[int] = (),
    progress: Progress = UNWATCHED,
    room: float = np.inf,
) -> list[int]:
    """Return, in order, the `needed` columns and the most telling: `most` at most, with `room` states between them."""
    if len(records.columns) <= most and room == np.inf:
        return list(range(len(records.columns)))
    whole = Discretizer.fit(records, known, bins=4, most_states=100, progress=progress)
    starts = np.flatnonzero(np.diff(whole.owners, prepend=-1))  # a text column has a variable for each word
    evidence = np.maximum.reduceat(_evidence_of(whole.transform(records), known, progress), starts)
    evidence[list(needed)] = np.inf
    return _best(evidence, np.add.reduceat(whole.cardinalities, starts).tolist(), most, room)


def telling_matrix_columns(matrix: Any, positive: Mask, weights: Floats | None, most: int) -> Ints:
    """The same for a classifier's matrix, in which a value above 0 is a word, a category or a high number."""
    sides = np.array([~positive, positive]) * (1.0 if weights is None else weights)
    above = (sides.astype(np.float32) @ (matrix > 0)).T
    counts = np.stack([above, (sides.sum(axis=1) - above).clip(0)], axis=-1)
    return np.sort(np.argsort(-_evidence(counts), kind="stable")[:most])


def _best(evidence: Floats, cardinalities: Sequence[int], most: int, most_states: float) -> list[int]:
    best = np.argsort(-evidence, kind="stable")[:most]
    fitting = best[np.cumsum(np.array(cardinalities)[best]) <= most_states]
    return np.union1d(fitting, np.flatnonzero(evidence == np.inf)).tolist()


def _evidence_of(codes: Ints, known: Mask, progress: Progress) -> Floats:
    states = int(codes.max()) + 1
    counts = [
        np.bincount(column + states * known, minlength=2 * states) for column in progress.quiet().over(list(codes.T))
    ]
    return _evidence(np.reshape(counts, (-1, 2, states)))


def _evidence(counts: Floats) -> Floats:
    """From counts by variable, label and state: the G statistic, less what chance gives with as many states."""
    by_state, by_label = counts.sum(axis=1, keepdims=True), counts.sum(axis=2, keepdims=True)
    expected = by_label * by_state / by_label.sum(axis=1, keepdims=True)
    return 2 * rel_entr(counts, expected).sum(axis=(1, 2)) - np.count_nonzero(by_state, axis=(1, 2))
