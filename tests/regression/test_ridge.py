import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from gpu_desktop.regression.ridge import fit_ridge


def test_the_fit_and_its_leave_one_out_scores_are_scikit_learns():
    random = np.random.default_rng(0)
    cells = random.random((120, 60)) * (random.random((120, 60)) < np.geomspace(0.005, 0.5, 60))
    positive = np.arange(120) < 10
    ours = fit_ridge(sparse.csr_matrix(cells.astype(np.float32)), positive, np.ones(120))
    design, weights = np.column_stack([cells, np.ones(120)]), np.where(positive, 1, 20 / 110)

    def theirs(rows):
        return Ridge(1.5, fit_intercept=False).fit(design[rows], positive[rows], weights[rows]).predict(design)

    assert ours(sparse.csr_matrix(cells)) == pytest.approx(theirs(np.arange(120)), abs=1e-4)
    for row in (0, 5, 70):
        assert ours.held_out[row] == pytest.approx(theirs(np.arange(120) != row)[row], abs=1e-4)
    grouped = fit_ridge(sparse.csr_matrix(cells.astype(np.float32)), positive, np.ones(120), np.arange(120) // 4)
    assert grouped.held_out[8:12] == pytest.approx(theirs(np.arange(120) // 4 != 2)[8:12], abs=1e-4)
