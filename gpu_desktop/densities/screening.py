"""From records to the codes of a bounded number of variables: the most telling ones, if a table has too many."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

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

        def discretize(columns: list[int]) -> Discretizer:
            progress.check()
            return Discretizer.fit(sample.records.select(columns), sample.known, bins, binning)

        offered: list[tuple[int, Variable]] = []
        evidence = []
        everything = list(range(len(sample.records.columns)))
        if len(everything) <= most:
            whole = discretize(everything)
            if len(whole.variables) <= most and sum(whole.cardinalities) <= most_states:
                return cls(everything, whole, list(range(len(whole.variables))), len(whole.variables))
        for column in everything:
            single = discretize([column])
            codes = single.transform(sample.records.select([column]))
            for variable, its_codes in zip(single.variables, codes.T, strict=True):
                offered.append((column, variable))
                evidence.append(np.inf if variable.name in needed else _evidence(its_codes, sample.known))
        best = _best(np.array(evidence), [len(variable.states) for _, variable in offered], most, most_states)
        owners = np.array([column for column, _ in offered])
        columns = np.unique(owners[best]).tolist()
        kept = np.searchsorted(np.flatnonzero(np.isin(owners, columns)), best).tolist()
        return cls(columns, discretize(columns), kept, len(offered))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self.discretizer.variables[position] for position in self.kept)

    @property
    def cardinalities(self) -> tuple[int, ...]:
        return tuple(len(variable.states) for variable in self.variables)

    def transform(self, records: Records) -> Ints:
        return self.discretizer.transform(records.select(self.columns))[:, self.kept]

    def describe(self) -> list[str]:
        if len(self.kept) == self.offered:
            return []
        return [
            f"Of {self.offered:,} columns and words, that step used the {len(self.kept):,} in which the known "
            "positives differ most from the other rows."
        ]


def telling_variables(codes: Ints, cardinalities: Sequence[int], known: Mask, most: int, most_states: int) -> list[int]:
    """Return, in order, the variables that best tell known positives from other rows: all of them, if they fit."""
    return _best(np.array([_evidence(column, known) for column in codes.T]), cardinalities, most, most_states)


def _best(evidence: Floats, cardinalities: Sequence[int], most: int, most_states: int) -> list[int]:
    best = np.argsort(-evidence, kind="stable")[:most]
    fitting = best[np.cumsum(np.array(cardinalities)[best]) <= most_states]
    return np.union1d(fitting, np.flatnonzero(evidence == np.inf)).tolist()


def _evidence(codes: Ints, known: Mask) -> float:
    """The G statistic of a variable against the label, less what chance gives a variable with as many states."""
    states = int(codes.max()) + 1
    counts = np.bincount(codes + states * known, minlength=2 * states).reshape(2, states)
    totals = counts.sum(axis=0)
    expected = np.outer(counts.sum(axis=1), totals) / len(codes)
    return float(2 * rel_entr(counts, expected).sum() - np.count_nonzero(totals))
