"""The one loop that scores each row by a model that did not learn from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks, map_tasks, task_seed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.splitters.base import Split

_CELLS_IN_A_BLOCK = 200_000


class Model(ABC):
    """What a method learned from one training set.

    Scores of models from different folds end up in one list, so they must share a scale: log-odds, a probability or
    a standardised margin, but not a raw margin whose size depends on tuning.
    """

    threshold: float = 0.0  # the method's own rule: a row scoring above it is predicted positive

    @abstractmethod
    def score_block(self, records: Records) -> Floats:
        """Score at most a few thousand rows; higher is more likely positive."""

    def score(self, records: Records, progress: Progress = UNWATCHED) -> Floats:
        """Score any number of rows, in fixed blocks that bound both memory and the wait for a cancel."""
        size = int(np.clip(_CELLS_IN_A_BLOCK // len(records.columns), 1000, 10_000))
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
    """Each training row's score by `models[folds[row]]`, which did not learn from that row; NaN if none tested it."""

    scores: Floats
    folds: Ints
    models: tuple[Model, ...]
    members: Floats | None = None  # rows x members, if the models are blends


def cross_fit(learn: Learner, training: TrainingSet, splits: Sequence[Split], seed: int, progress: Progress) -> HeldOut:
    if any(min((split.train & side).sum() for side in (training.known, training.unlabeled)) < 2 for split in splits):
        raise InputError(
            "One group holds nearly all known positives or nearly all unlabeled rows, which leaves nothing to learn "
            "from when it is held out. Choose a finer group column, or none."
        )
    scores, folds = np.full(len(training), np.nan), np.zeros(len(training), dtype=np.int8)
    parts: list[tuple[Ints, Floats]] = []

    def fit_fold(fold: int) -> Model:
        train, rows = splits[fold].train, np.flatnonzero(splits[fold].test)
        model = learn(training if train.all() else training.take(train), task_seed(seed, fold), progress.quiet())
        tested = training.records.take(rows)
        scores[rows], folds[rows] = model.score(tested, progress.quiet()), fold
        for block in progress.quiet().over(blocks(len(rows), 5000)):
            if (part := model.score_members(tested.take(block))) is not None:
                parts.append((rows[block], part))
        return model

    models = map_tasks(fit_fold, range(len(splits)), progress)
    members = np.full((len(training), parts[0][1].shape[1]), np.nan, parts[0][1].dtype) if parts else np.empty(0)
    for rows, part in parts:
        members[rows] = part
    return HeldOut(scores, folds, tuple(models), members if parts else None)
