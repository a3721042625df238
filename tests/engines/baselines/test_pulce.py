import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from gpu_desktop.densities.counts import pair_counts
from gpu_desktop.engines.baselines.dilca import Neighbours, context, squared_state_distances, symmetric_uncertainty

# Two columns. Given the second's state 0, the first is (2/3, 1/3, 0); given its state 1, (0, 1/2, 1/2).
CODES, SIZES = np.array([[0, 0], [0, 0], [1, 0], [1, 1], [2, 1]]), (3, 2)


def test_symmetric_uncertainty_is_scikit_learns_normalised_information():
    codes = np.random.default_rng(0).integers(0, 3, (50, 3))
    ours = symmetric_uncertainty(pair_counts(codes, (3, 3, 4)), (3, 3, 4), len(codes))
    theirs = [[normalized_mutual_info_score(first, second) for first in codes.T] for second in codes.T]
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_the_context_is_the_columns_at_or_above_the_mean():
    uncertainty = np.array([[1, 0.5, 0.1, 0.3]] * 4)
    assert context(uncertainty, 0).tolist() == [False, True, False, True]


def test_state_distances_by_hand():
    first, second = squared_state_distances(CODES, SIZES)
    assert first[0, 1] == pytest.approx((1 / 9 + 1 / 4) / 2)
    assert first[0, 2] == pytest.approx((4 / 9 + 1 / 4) / 2)
    assert first[1, 2] == pytest.approx(1 / 9 / 2)
    assert second[0, 1] == pytest.approx((1 + 0 + 1) / 3)


def test_distance_to_the_nearest_rows_by_hand():
    # From (2, 0): to (1, 0) only the first column differs; to each (0, 0) likewise, but by more.
    nearest = Neighbours.learn(CODES, SIZES).mean_distance(np.array([[2, 0]]), nearest=2)
    assert nearest == pytest.approx((np.sqrt(1 / 18) + np.sqrt(25 / 72)) / 2)
