"""Independent rows: held out at random, with the known positives spread evenly."""

import numpy as np

from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import assign_folds
from gpu_desktop.validation.splitters.base import Split, Splitter


class RandomSplitter(Splitter):
    name = "random"

    def applies(self, training: TrainingSet) -> bool:
        return True

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        folds = assign_folds(training.strata, count, seed)
        return [Split(folds != fold, folds == fold) for fold in np.unique(folds)]
