"""Related rows: each group is held out whole."""

import numpy as np

from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import assign_folds
from gpu_desktop.validation.splitters.base import Split, Splitter


class GroupSplitter(Splitter):
    name = "group"

    def applies(self, training: TrainingSet) -> bool:
        return training.groups is not None

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        folds = assign_folds(training.known, count, seed, training.groups)
        return [Split(folds != fold, folds == fold) for fold in np.unique(folds)]
