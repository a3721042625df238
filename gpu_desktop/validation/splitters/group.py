"""Related rows: each group is held out whole."""

from typing import cast

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import assign_folds
from gpu_desktop.validation.splitters.base import Split, Splitter


class GroupSplitter(Splitter):
    name = "group"

    def applies(self, training: TrainingSet) -> bool:
        return training.groups is not None

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        order, folds = training.shuffled(seed), np.empty(len(training), dtype=np.int8)
        folds[order] = assign_folds(training.known[order], count, seed, cast(Ints, training.groups)[order])
        return [Split(folds != fold, folds == fold) for fold in np.unique(folds)]
