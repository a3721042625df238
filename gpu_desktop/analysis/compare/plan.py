"""How methods are put to the test: the folds, the labels that each may learn from, and the rows it is tested on."""

from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.base.parallel import task_seed
from gpu_desktop.engines.base import check_training
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.assessment_text import scheme_sentences
from gpu_desktop.validation.splitters.base import Split
from gpu_desktop.validation.splitters.registry import splitter_for

PAPER_FOLDS, PAPER_SHARES = 10, (0.3, 0.4, 0.5)
OWN_FOLDS, OWN_SHARES = 5, (0.5, 0.75, 1.0)
FEWEST_IN_A_CLASS = 5
MOST_TESTED = 60_000
_ENOUGH_POSITIVES = 500


@dataclass(frozen=True, eq=False)
class Plan:
    """`rows.known` marks the positives: the known ones or, with true classes, all of them."""

    rows: TrainingSet
    with_truth: bool
    scheme: str
    splits: list[Split]  # which test only the rows below
    positives: Mask  # the rows on which recall is measured
    listed: Mask  # the rows that a method is asked to search, or a random sample of them
    list_length: int  # before that sampling
    notes: tuple[str, ...]

    @property
    def shares(self) -> tuple[float, ...]:
        return PAPER_SHARES if self.with_truth else OWN_SHARES

    @property
    def top_k(self) -> Ints:
        steps = np.concatenate([np.geomspace(1, self.list_length, 80), np.linspace(1, self.list_length, 120)])
        return np.unique(steps.round().astype(np.int64))

    @property
    def curve_share(self) -> float:
        return PAPER_SHARES[1] if self.with_truth else OWN_SHARES[-1]

    @property
    def fold_count(self) -> int:
        return len(self.splits)

    @property
    def measured_folds(self) -> list[Mask]:
        """The rows of each fold that can be measured on its own; groups can leave a fold with one kind of row."""
        others = self.listed & ~self.positives
        return [test for _, test in self.splits if (test & self.positives).any() and (test & others).any()]

    def with_share(self, training: TrainingSet, share: float, seed: int) -> TrainingSet:
        """Leave only a share of the positives labelled. With one seed, a larger share holds every smaller one."""
        positives = (order := training.shuffled(seed))[training.known[order]]
        labelled = np.isin(np.arange(len(training)), positives[: max(round(share * len(positives)), 2)])
        if self.with_truth:
            return replace(training, known=labelled)
        return training.take(labelled | ~training.known)  # hiding the others in the list would change its hidden share


def plan_without_truth(training: TrainingSet, seed: int) -> Plan:
    check_training(training)
    plan = _plan(training, False, training.known, training.unlabeled, MOST_TESTED, seed)
    how = (
        f"Each method was tested on {plan.fold_count} folds of rows that it had not seen. "
        "Recall is the share of held-out known positives that it found."
    )
    return replace(plan, notes=(how, *plan.notes))


def plan_with_truth(training: TrainingSet, truth: Mask, given: Mask, seed: int) -> Plan:
    """Follow the GPU paper: set the user's labels aside, and label a random share of the true positives."""
    rows = training.relabelled(truth).take(given)
    positives, negatives = int(rows.known.sum()), int((~rows.known).sum())
    if min(positives, negatives) < FEWEST_IN_A_CLASS:
        raise InputError(
            f"The true classes mark {counted(positives, 'positive')} and {counted(negatives, 'negative')}; "
            f"it takes {FEWEST_IN_A_CLASS} of each. Fill in more of them, or compare without the true classes."
        )
    most = max(MOST_TESTED, len(rows) * _ENOUGH_POSITIVES // positives)
    plan = _plan(rows, True, rows.known, np.ones_like(rows.known), most, seed)
    notes = [
        f"Measured against the true classes, as in the GPU paper: {plan.fold_count} folds, with 30%, 40% and 50% of "
        "the true positives labelled at random and the rest hidden among the negatives. Figures average all three."
    ]
    if not given.all():
        notes.append(f"Left out, as their true class is not given: {counted(int((~given).sum()), 'row')}.")
    return replace(plan, positives=plan.positives & plan.listed, notes=(*notes, *plan.notes))


def _plan(rows: TrainingSet, with_truth: bool, positives: Mask, listed: Mask, most: int, seed: int) -> Plan:
    sides = (rows.known, rows.unlabeled)
    units = [int(side.sum()) if rows.groups is None else len(np.unique(rows.groups[side])) for side in sides]
    count = max(min(PAPER_FOLDS if with_truth else OWN_FOLDS, *units), 2)
    splitter = splitter_for(rows)
    notes = scheme_sentences(splitter.name, splitter.blocks(rows, count))
    measured = splitter.measured(rows)
    positives, listed = positives & measured, listed & measured
    length = int(listed.sum())
    if length > most:
        listed = np.isin(np.arange(len(rows)), (order := rows.shuffled(task_seed(seed, 0)))[listed[order]][:most])
        notes.append(f"Methods were tested on a random {most:,} of the {length:,} rows, and given all to learn from.")
    splits = [Split(train, test & (positives | listed)) for train, test in splitter.split(rows, count, seed)]
    splits = [split for split in splits if split.test.any()]
    plan = Plan(rows, with_truth, splitter.name, splits, positives, listed, length, tuple(notes))
    if not plan.measured_folds:
        raise InputError(
            "No fold holds both positives and other rows, so nothing can be measured. "
            "Choose a finer group column, or none."
        )
    return plan
