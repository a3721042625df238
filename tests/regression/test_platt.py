import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from gpu_desktop.regression.platt import PlattLine


def test_agrees_with_logistic_regression_on_many_rows():
    random = np.random.default_rng(0)
    scores = random.normal(5, 3, 20_000)
    positive = random.random(len(scores)) < expit(0.5 * scores - 4)
    line, theirs = PlattLine.fit(scores, positive.astype(float)), LogisticRegression().fit(scores[:, None], positive)
    assert (line.slope, line.intercept) == pytest.approx((theirs.coef_.item(), theirs.intercept_.item()), rel=0.01)


@pytest.mark.parametrize("scores", [np.arange(10.0), -np.arange(10.0), np.zeros(10)])
def test_the_line_rises_and_stays_finite(scores):
    assert 0 < PlattLine.fit(scores, np.arange(10) // 5.0).slope < np.inf
