"""A training set as integer codes, cut down to a size that counting methods can afford."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.settings import Number
from gpu_desktop.features.codes import Discretizer
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet

BINS = Number("bins", "Bins for numbers", "Each column of numbers is cut into this many equally full bins.", 2, 30)


@dataclass(frozen=True)
class Limits:
    rows: int  # of each kind: known, unlabeled, confirmed negative
    variables: int
    states: int  # of all variables together


@dataclass(frozen=True, eq=False)
class Coder:
    """Turns records into the codes of the variables that were kept."""

    discretizer: Discretizer
    kept: Ints

    @property
    def cardinalities(self) -> Ints:
        return np.array(self.discretizer.cardinalities)[self.kept]

    @property
    def starts(self) -> Ints:
        """Where each variable begins when the states of all are laid side by side."""
        return np.cumsum(self.cardinalities) - self.cardinalities

    def transform(self, records: Records) -> Ints:
        return self.discretizer.transform(records)[:, self.kept]


@dataclass(frozen=True, eq=False)
class CodedRows:
    coder: Coder
    known: Ints
    unlabeled: Ints
    negative: Ints
    notes: tuple[str, ...]  # what was left out, in plain sentences


def code_rows(training: TrainingSet, bins: int, limits: Limits, seed: int, progress: Progress) -> CodedRows:
    sample = training.take(training.sample_rows(limits.rows, limits.rows, seed))
    progress.check()
    discretizer = Discretizer.fit(sample.records, sample.known, bins)
    progress.check()
    codes = discretizer.transform(sample.records)
    progress.check()
    kept = _telling_variables(codes, np.array(discretizer.cardinalities), sample.known, limits)
    notes = sampling_notes(training, sample)
    if len(kept) < codes.shape[1]:
        notes += (
            f"Of {codes.shape[1]:,} columns and words, it used the {len(kept):,} in which the known positives "
            "differ most from the other rows.",
        )
    codes = codes[:, kept]
    return CodedRows(
        Coder(discretizer, kept), codes[sample.known], codes[sample.unlabeled], codes[sample.negative], notes
    )


def sampling_notes(training: TrainingSet, sample: TrainingSet) -> tuple[str, ...]:
    """Say which kinds of rows were sampled, if any."""
    kinds = (
        ("known positives", sample.known, training.known),
        ("unlabeled rows", sample.unlabeled, training.unlabeled),
        ("confirmed negatives", sample.negative, training.negative),
    )
    cut = [f"{used.sum():,} of the {had.sum():,} {kind}" for kind, used, had in kinds if used.sum() < had.sum()]
    return (f"It learned from a random sample: {' and '.join(cut)}. Every row was scored.",) if cut else ()


def _telling_variables(codes: Ints, cardinalities: Ints, known: Mask, limits: Limits) -> Ints:
    """Return all variables if they fit the limits, or else those that best tell known positives from other rows."""
    if len(cardinalities) <= limits.variables and cardinalities.sum() <= limits.states:
        return np.arange(len(cardinalities))
    information = np.empty(len(cardinalities))
    for variable, states in enumerate(cardinalities):
        counts = np.bincount(codes[:, variable] + states * known, minlength=2 * states).reshape(2, states)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(known)
        # The G statistic, less what chance alone gives a variable with so many states.
        information[variable] = 2 * rel_entr(counts, expected).sum() - (states - 1)
    best = np.argsort(-information, kind="stable")[: limits.variables]
    return np.sort(best[np.cumsum(cardinalities[best]) <= limits.states])
