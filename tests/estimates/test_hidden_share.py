import numpy as np
import pytest

from gpu_desktop.engines.bbe import bbe
from gpu_desktop.estimates.hidden_share import estimate_hidden_share
from tests.synthetic import planted_scores


@pytest.mark.parametrize("share", [0.02, 0.2, 0.6])
def test_well_separated_classes_give_the_true_share(share):
    known, unlabeled, truth = planted_scores(500, 8000, share, distance=5)
    found = estimate_hidden_share(known, unlabeled)
    assert found.estimate == pytest.approx(truth.mean(), rel=0.15)
    assert bbe(known, unlabeled) == pytest.approx(truth.mean(), abs=0.04)
    assert not found.overlap


@pytest.mark.parametrize(("known", "distance"), [(10, 3), (40, 1.5), (300, 2)])
def test_the_range_mostly_holds_the_truth(known, distance):
    held = 0
    for seed in range(20):
        *scores, truth = planted_scores(known, 1000, 0.2, distance, seed)
        found = estimate_hidden_share(*scores)
        held += found.low <= truth.mean() <= found.high
    assert held >= 16


def test_fewer_known_positives_and_overlap_each_widen_the_range():
    sure, few, overlapping = (
        estimate_hidden_share(*planted_scores(known, 2000, 0.2, distance)[:2])
        for known, distance in ((300, 4), (10, 4), (300, 1))
    )
    assert min(few.high - few.low, overlapping.high - overlapping.low) > 1.5 * (sure.high - sure.low)
    assert overlapping.overlap


def test_a_list_without_positives_may_have_none():
    found = estimate_hidden_share(*planted_scores(100, 1000, 0, distance=8)[:2])
    assert found.low == 0
    assert found.high < 0.02


def test_only_the_order_of_the_scores_matters():
    known, unlabeled, _ = planted_scores(50, 500, 0.3, distance=2)
    assert estimate_hidden_share(known, unlabeled) == estimate_hidden_share(np.exp(known), np.exp(unlabeled))
