"""A training set as integer codes, cut down to a size that counting methods can afford."""

from dataclasses import dataclass

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.settings import Number
from gpu_desktop.features.screening import Coder
from gpu_desktop.features.training import TrainingSet

BINS = Number("bins", "Bins for numbers", "Each column of numbers is cut into this many equally full bins.", 2, 30)


@dataclass(frozen=True)
class Limits:
    rows: int  # of each kind: known, unlabeled, confirmed negative
    variables: int
    states: int  # of all variables together


@dataclass(frozen=True, eq=False)
class CodedRows:
    coder: Coder
    known: Ints
    unlabeled: Ints
    negative: Ints
    notes: tuple[str, ...]  # what was left out, in plain sentences


def code_rows(training: TrainingSet, bins: int, limits: Limits, seed: int, progress: Progress) -> CodedRows:
    sample = training.take(training.sample_rows(limits.rows, limits.rows, seed))
    coder = Coder.fit(sample, limits.variables, limits.states, bins, progress=progress)
    progress.check()
    codes = coder.transform(sample.records)
    progress.check()
    notes = (*sampling_notes(training, sample), *coder.describe())
    return CodedRows(coder, codes[sample.known], codes[sample.unlabeled], codes[sample.negative], notes)


def sampling_notes(training: TrainingSet, sample: TrainingSet) -> tuple[str, ...]:
    """Say which kinds of rows were sampled, if any."""
    kinds = (
        ("known positives", sample.known, training.known),
        ("unlabeled rows", sample.unlabeled, training.unlabeled),
        ("confirmed negatives", sample.negative, training.negative),
    )
    cut = [f"{used.sum():,} of the {had.sum():,} {kind}" for kind, used, had in kinds if used.sum() < had.sum()]
    return (f"It learned from a random sample: {' and '.join(cut)}. Every row was scored.",) if cut else ()
