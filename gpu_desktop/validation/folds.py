"""Dealing rows into folds."""

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError


def assign_folds(strata: np.ndarray, count: int, seed: int, groups: Ints | None = None) -> Ints:
    """Return each row's fold, with every stratum spread evenly and every group kept whole.

    `strata` is a mask of the known positives, or small whole numbers. scikit-learn's splitters would do for small
    tables, but they warn about rare strata and take minutes over 100,000 groups.
    """
    random = np.random.default_rng(seed)
    strata = np.asarray(strata).astype(np.int8)
    if groups is not None:
        groups = pd.factorize(groups)[0]  # by the order of these rows, not of the file's
        return deal_groups(np.bincount(groups), np.bincount(groups, weights=strata == 1), count, seed)[groups]
    folds = np.empty(len(strata), dtype=np.int8)
    dealt = 0
    for stratum in range(int(strata.max()) + 1):
        rows = random.permutation(np.flatnonzero(strata == stratum))
        folds[rows] = (dealt + np.arange(len(rows))) % count
        dealt += len(rows)
    return folds


def inner_folds(strata: np.ndarray, count: int, seed: int, groups: Ints | None = None) -> list[Mask]:
    """Return rows to hold out in turn while tuning. Groups stay whole unless a stratum would then have no rows left."""
    sides = [strata == stratum for stratum in np.unique(strata)]
    if groups is not None and min(len(np.unique(groups[side])) for side in sides) >= 2:
        folds = assign_folds(strata, count, seed, groups)
        if min(len(np.unique(folds[side])) for side in sides) >= 2:
            return [folds == fold for fold in np.unique(folds)]
    folds = assign_folds(strata, count, seed)
    return [folds == fold for fold in np.unique(folds)]


def deal_groups(sizes: Ints, marked: np.ndarray, count: int, seed: int) -> Ints:
    """Deal the groups richest in marked rows first, back and forth, which evens out both marked rows and sizes."""
    if np.count_nonzero(marked) < 2:
        raise InputError(
            "All known positives are in one group, so none can be held out to test on. "
            "Choose a finer group column, or none."
        )
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes, -marked))
    turn = np.arange(len(order)) % (2 * count)
    fold_of_group = np.empty(len(sizes), dtype=np.int8)
    fold_of_group[order] = np.minimum(turn, 2 * count - 1 - turn)
    return fold_of_group
