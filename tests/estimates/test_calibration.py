import numpy as np
import pytest
from scipy.special import expit, logit

from gpu_desktop.estimates.calibration import expected_hits, fit_calibration
from gpu_desktop.estimates.hidden_share import HiddenShare
from tests.synthetic import planted_scores


def test_probabilities_are_close_to_those_of_bayes_rule():
    known, unlabeled, _ = planted_scores(3000, 20_000, 0.3, distance=2)
    exact = expit(logit(0.3) + 2 * unlabeled - 2)
    assert np.abs(fit_calibration(known, unlabeled, 0.3)(unlabeled) - exact).mean() < 0.02


def test_classes_that_lie_apart_get_chances_near_one_and_zero():
    known, unlabeled, truth = planted_scores(200, 4000, 0.1, distance=10)
    assert fit_calibration(known, unlabeled, truth.mean())(unlabeled)[truth].mean() > 0.85


def test_where_classes_overlap_no_row_is_called_certain():
    known, unlabeled, _ = planted_scores(300, 3000, 0.3, distance=1.5)
    share = HiddenShare(0.5, 0.2, 0.6, overlap=True)
    probabilities = fit_calibration(known, unlabeled, share.estimate, share.surest)(unlabeled)
    assert (probabilities.max(), probabilities.mean()) == pytest.approx((0.9, 0.5))


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
@pytest.mark.parametrize("decimals", [-3, 0, 6], ids=["all tied", "many ties", "no ties"])
def test_probabilities_rise_with_the_score_and_add_up_to_any_share(share, decimals):
    known, unlabeled = (np.sort(scores.round(decimals)) for scores in planted_scores(20, 300, 0.2, distance=2)[:2])
    probabilities = fit_calibration(known, unlabeled, share)(unlabeled)
    assert 0 <= probabilities[0] <= probabilities[-1] <= 1
    assert (np.diff(probabilities) >= -1e-12).all()
    assert probabilities.mean() == pytest.approx(share, abs=1e-6)


def test_given_the_true_share_the_range_of_hits_mostly_holds():
    held = 0
    for seed in range(20):
        known, unlabeled, truth = planted_scores(100, 1000, 0.2, 2, seed)
        hits = expected_hits(known, unlabeled, HiddenShare(0.2, 0.2, 0.2))
        real = truth[np.argsort(-unlabeled)[:100]].sum()
        held += np.interp(100, hits.k, hits.low) <= real <= np.interp(100, hits.k, hits.high)
        assert (hits.high <= hits.k).all()
    assert held >= 16
