import numpy as np
import pytest

from gpu_desktop import make_engine
from gpu_desktop.validation.measures import auc
from tests.synthetic import planted_table


@pytest.mark.parametrize("classifier", ["tree", "linear-svm"])
def test_out_of_bag_scores_find_hidden_positives(classifier):
    frame, known, truth = planted_table()
    scores = make_engine("pu-bagging", classifier=classifier, rounds=10, random_state=0).fit(frame, known).oob_scores_
    assert np.isnan(scores[known]).all()
    assert auc(scores[truth & ~known], scores[~truth]) > 0.85


def test_a_row_is_not_marked_down_by_trees_that_drew_it():
    noise, known = np.random.default_rng(0).normal(size=(200, 5)), np.arange(200) < 80
    engine = make_engine("pu-bagging", rounds=30, random_state=0).fit(noise, known)
    fresh = engine.decision_function(np.random.default_rng(1).normal(size=(500, 5))).mean()
    assert engine.oob_scores_[~known].mean() == pytest.approx(fresh, abs=0.04)
    assert engine.decision_function(noise[~known]).mean() < fresh - 0.15
