"""Taking the luck of the folds out of the list."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Floats
from gpu_desktop.engines.auto.blend import Blend
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.cross_fitting import HeldOut


def steadied(held_out: HeldOut, final: Blend, training: TrainingSet) -> HeldOut:
    """Average each unlabeled row over all blends: those that learned from it score it as if they had left it out.

    Known rows keep the score of the one blend that never saw them, since they also shaped its choice of columns.
    """
    sums = np.column_stack([held_out.scores, cast(Floats, held_out.members)])
    counts, keys = np.ones(len(training)), pd.Index(training.keys)
    for blend in cast(tuple[Blend, ...], (*held_out.models, final)):
        rows = keys.get_indexer(pd.Index(blend.keys))
        unlabeled = training.unlabeled[rows]
        sums[rows[unlabeled]] += np.column_stack([blend.left_out @ blend.says, blend.left_out])[unlabeled]
        counts[rows[unlabeled]] += 1
    means = training.mean_over_copies(sums / counts[:, None])
    return replace(held_out, scores=means[:, 0].copy(), members=means[:, 1:].astype(np.float32))
