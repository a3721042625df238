import numpy as np
import pytest
from sklearn import metrics

from gpu_desktop.validation import measures
from gpu_desktop.validation.measures import Standings, clearly_ahead

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.random(500) < 0.3
SCORES = (RANDOM.normal(size=500) + 1.5 * TRUTH).round(1)  # with ties
CALLED = SCORES > 0.8


def test_plain_measures_agree_with_scikit_learn():
    assert measures.f_score(TRUTH, CALLED) == pytest.approx(metrics.f1_score(TRUTH, CALLED))
    assert measures.auc(SCORES[TRUTH], SCORES[~TRUTH]) == pytest.approx(metrics.roc_auc_score(TRUTH, SCORES))


def test_estimates_are_exact_given_the_true_share_and_recall():
    rates = CALLED[TRUTH].mean(), CALLED.mean(), TRUTH.mean()
    assert measures.estimated_precision(*rates) == pytest.approx(metrics.precision_score(TRUTH, CALLED))
    assert measures.estimated_f_score(*rates) == pytest.approx(metrics.f1_score(TRUTH, CALLED))
    assert measures.estimated_negative_f_score(*rates) == pytest.approx(metrics.f1_score(~TRUTH, ~CALLED))
    corrected = measures.estimated_auc(measures.auc(SCORES[TRUTH], SCORES), TRUTH.mean())
    assert corrected == pytest.approx(metrics.roc_auc_score(TRUTH, SCORES))


def test_estimates_never_find_more_than_was_flagged():
    assert measures.estimated_precision(1.0, 0.1, 0.3) == 1
    assert measures.estimated_f_score(1.0, 0.1, 0.3) == pytest.approx(0.5)
    assert measures.estimated_precision(0.0, 0.0, 0.3) == measures.estimated_f_score(0.0, 0.0, 0.3) == 0


def test_the_curve_passes_through_scikit_learns_roc_points():
    false_alarms, recall, _ = metrics.roc_curve(TRUTH, SCORES, drop_intermediate=False)
    flagged = TRUTH.mean() * recall + (1 - TRUTH.mean()) * false_alarms
    np.testing.assert_allclose(measures.recall_at(SCORES[TRUTH], SCORES, flagged), recall, atol=1e-9)
    np.testing.assert_allclose(measures.estimated_false_alarms(recall, flagged, TRUTH.mean()), false_alarms, atol=1e-9)


def test_equal_scores_recover_what_chance_does():
    flagged = np.array([0, 0.25, 1])
    np.testing.assert_allclose(measures.recall_at(np.zeros(5), np.zeros(40), flagged), flagged)


def test_standings_by_hand():
    standings = Standings.of(np.array([[0.9, 0.8, 0.8], [0.5, 0.5001, 0.7]]))
    assert standings.wins.tolist() == [[0, 1, 1], [0, 0, 0], [1, 1, 0]]
    assert standings.ties.tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    assert standings.firsts.tolist() == [1, 0, 1]
    assert standings.mean_ranks.tolist() == [1.75, 2.5, 1.75]


def test_a_lead_must_outweigh_its_scatter():
    # Five folds with a standard deviation of 0.01: the bar is 2.776 * 0.01 * sqrt(1/5 + 1/4) = 0.0186.
    scatter = np.array([-0.01, -0.01, 0, 0.01, 0.01])
    assert clearly_ahead(scatter + 0.019, np.zeros(5))
    assert not clearly_ahead(scatter + 0.018, np.zeros(5))
    assert not clearly_ahead(scatter, scatter)
