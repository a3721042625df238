"""The one loop that scores each row by a model that did not learn from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks, map_tasks, task_seed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.splitters.base import Split, can_learn

_CELLS_IN_A_BLOCK = 200_000


class Model(ABC):
    """What a method learned from one training set.

    Scores of models from different folds end up in one list, so they must share a scale: log-odds, a probability or
    a standardised margin, but not a raw margin whose size depends on tuning.
    """

    threshold: float = 0.0  # the method's own rule: a row scoring above it is predicted positive
    says: Floats  # only of a blend: its score is its members' scores times these

    @abstractmethod
    def score_block(self, records: Records) -> Floats:
        """Score at most a few thousand rows; higher is more likely positive."""

    def score(self, records: Records, progress: Progress = UNWATCHED) -> Floats:
        """Score any number of rows, in fixed blocks that bound both memory and the wait for a cancel."""
        size = _block_size(records)
        parts = map_tasks(lambda rows: self.score_block(records.take(rows)), blocks(len(records), size), progress)
        return np.concatenate([np.empty(0), *parts])

    def score_members(self, records: Records) -> Floats | None:
        """Score at most a few thousand rows by each member of a blend, as rows x members; None if it is no blend."""
        return None

    def predict(self, records: Records, progress: Progress = UNWATCHED) -> Mask:
        return self.score(records, progress) > self.threshold


Learner = Callable[[TrainingSet, int, Progress], Model]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each training row's mean score by the models that tested it, `models[folds[row]]` among them; NaN if none did."""

    scores: Floats
    folds: Ints
    models: tuple[Model, ...]
    members: Floats | None = None  # rows x members, if the models are blends of the same members


def cross_fit(learn: Learner, training: TrainingSet, splits: Sequence[Split], seed: int, progress: Progress) -> HeldOut:
    if not all(can_learn(training, split.train) for split in splits):
        raise InputError(
            "One group holds nearly all known positives or nearly all unlabeled rows, which leaves nothing to learn "
            "from when it is held out. Choose a finer group column, or none."
        )

    def fit_fold(fold: int) -> tuple[Model, Ints, Floats]:
        train, rows = splits[fold].train, np.flatnonzero(splits[fold].test)
        model = learn(training if train.all() else training.take(train), task_seed(seed, fold), progress.quiet())
        return model, rows, _scores_and_members(model, training.records.take(rows), progress.quiet())

    fitted = map_tasks(fit_fold, range(len(splits)), progress)
    widths = {scores.shape[1] for *_, scores in fitted if len(scores)}
    width = widths.pop() if len(widths) == 1 else 1  # folds that blend different members share only the blend's score
    sums = np.zeros((len(training), width))
    tests, folds = np.zeros(len(training)), np.zeros(len(training), dtype=np.int16)
    for fold, (_, rows, scores) in enumerate(fitted):
        sums[rows] += scores[:, :width]
        tests[rows] += 1
        folds[rows] = fold
    # Copies are averaged before dividing, as only some of them may have been tested.
    means = training.mean_over_copies(sums) / np.where(tests, training.mean_over_copies(tests), np.nan)[:, None]
    members = means[:, 1:].astype(np.float32) if means.shape[1] > 1 else None
    return HeldOut(means[:, 0].copy(), folds, tuple(model for model, *_ in fitted), members)


def _scores_and_members(model: Model, records: Records, progress: Progress) -> Floats:
    if not hasattr(model, "says") or not len(records):
        return model.score(records, progress)[:, None]
    parts = progress.over(blocks(len(records), _block_size(records)))
    members = np.vstack([cast(Floats, model.score_members(records.take(part))) for part in parts])
    return np.column_stack([members @ model.says, members])


def _block_size(records: Records) -> int:
    return int(np.clip(_CELLS_IN_A_BLOCK // len(records.columns), 1000, 10_000))
