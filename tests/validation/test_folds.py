import numpy as np
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.validation.folds import assign_folds


def test_known_positives_are_spread_evenly():
    known = np.arange(103) < 11
    folds = assign_folds(known, 5, seed=0)
    assert sorted(np.bincount(folds[known])) == [2, 2, 2, 2, 3]
    assert np.ptp(np.bincount(folds)) <= 1


def test_a_group_is_never_split():
    random = np.random.default_rng(0)
    groups, known = random.integers(0, 40, 600), random.random(600) < 0.1
    folds = assign_folds(known, 5, seed=0, groups=groups)
    assert all(len(set(folds[groups == group])) == 1 for group in range(40))
    assert np.bincount(folds[known]).min() >= 8


def test_known_positives_all_in_one_group_are_refused():
    groups = np.arange(40) // 10
    with pytest.raises(InputError, match="one group"):
        assign_folds(groups == 0, 5, seed=0, groups=groups)
