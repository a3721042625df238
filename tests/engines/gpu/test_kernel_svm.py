import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_circles
from sklearn.svm import SVC, OneClassSVM

from gpu_desktop.engines.gpu.kernel_machine import KernelMachine, rbf, solve, solve_one_class, squared_distances
from gpu_desktop.engines.gpu.svm_tuning import SvmProblem


def circles(rows, seed):
    points, inner = make_circles(rows, noise=0.12, factor=0.4, random_state=seed)
    return points.astype(np.float32), inner == 1


POINTS, POSITIVE = circles(120, 0)
FRESH, TRUTH = circles(200, 1)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(("gamma", "cost", "positive_cost"), [(1.0, 1.0, 1.0), (0.1, 10.0, 3.0), (100.0, 1.0, 1.0)])
def test_margins_agree_with_scikit_learn(form, gamma, cost, positive_cost):
    matrix = form(POINTS)
    solution = solve(rbf(squared_distances(matrix, matrix), gamma), POSITIVE, cost, positive_cost)
    reference = SVC(gamma=gamma, C=cost, class_weight={True: positive_cost}).fit(POINTS, POSITIVE)
    margins = KernelMachine.of(matrix, solution, gamma).score(form(FRESH))
    np.testing.assert_allclose(margins, reference.decision_function(FRESH), atol=0.01)


def test_one_class_margins_agree_with_scikit_learn():
    solution = solve_one_class(rbf(squared_distances(POINTS, POINTS), 1.0), 0.1)
    reference = OneClassSVM(gamma=1.0, nu=0.1, tol=1e-5).fit(POINTS)
    margins = KernelMachine.of(POINTS, solution, 1.0).score(FRESH)
    np.testing.assert_allclose(margins, reference.decision_function(FRESH), atol=1e-3)


@pytest.mark.parametrize("rows", [60, 600])
def test_tuning_finds_a_curved_boundary(rows):
    problem = SvmProblem(*circles(rows, 2), circles(100, 3)[0], seed=0)
    assert ((problem.fit(problem.tune()).score(FRESH) > 0) == TRUTH).mean() > 0.95
