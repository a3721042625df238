"""Where `predict` draws its line."""

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.statistics.hidden_share import estimate_hidden_share


def choose_cut(scores: Floats, sample: TrainingSet, training: TrainingSet) -> float:
    known, unlabeled = scores[sample.known], scores[sample.unlabeled]
    return float(np.quantile(unlabeled, 1 - estimate_hidden_share(known, unlabeled).estimate))
