import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from gpu_desktop.regression.logistic import balanced, fit_logistic

PENALTY = 2.0


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(150, 5))
    return matrix, matrix @ [1, -1, 0.5, 0, 0] + random.logistic(size=150) > 1, random.uniform(0.5, 2, 150)


def reference(matrix, labels, weights):
    return LogisticRegression(C=1 / PENALTY, tol=1e-9).fit(matrix, labels, weights)


def test_the_fit_is_scikit_learns(rows):
    assert fit_logistic(*rows, PENALTY)(rows[0]) == pytest.approx(reference(*rows).decision_function(rows[0]), abs=0.01)


def test_held_out_scores_are_those_of_leaving_each_row_out(rows):
    line = fit_logistic(*rows, PENALTY)
    exact = np.array(
        [
            reference(*(np.delete(part, row, 0) for part in rows)).decision_function(rows[0][[row]])[0]
            for row in range(30)
        ]
    )
    assert line.held_out[:30] == pytest.approx(exact, abs=0.05)
    assert np.abs(line(rows[0])[:30] - exact).max() > 0.1


def test_balanced_weights_give_both_sides_the_same_total(rows):
    _, known, weights = rows
    assert balanced(known, weights)[~known].sum() == pytest.approx(known.sum())
