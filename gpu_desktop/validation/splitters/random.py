"""Independent rows: held out at random, with the known positives spread evenly."""

import numpy as np

from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.splitters.base import Split, Splitter


class RandomSplitter(Splitter):
    name = "random"

    def applies(self, training: TrainingSet) -> bool:
        return True

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        order, folds = training.shuffled(seed), np.empty(len(training), dtype=np.int8)
        folds[order[np.argsort(training.strata[order].astype(np.int8), kind="stable")]] = np.arange(len(order)) % count
        return [Split(folds != fold, folds == fold) for fold in range(min(count, len(order)))]
