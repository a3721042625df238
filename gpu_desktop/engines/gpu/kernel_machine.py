"""RBF kernels as matrix products, and libsvm as no more than the solver."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.svm import _libsvm
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.parallel import blocks
from gpu_desktop.features.matrix import Matrix

_LOWEST_EXPONENT = -60.0  # float32 is very slow just above zero
_CELLS_IN_CACHE = 250_000
_MOST_STEPS = 100_000  # bounds a call to about a second
_TWO_CLASSES, _ONE_CLASS = 0, 2  # libsvm's numbers for its problems


@dataclass(frozen=True, eq=False)
class Solution:
    """A signed weight for each training row, most of them 0, and the intercept."""

    weights: Floats
    intercept: float

    def margins(self, kernel: Floats) -> Floats:
        return kernel @ self.weights + self.intercept


@dataclass(frozen=True, eq=False)
class KernelMachine:
    support: Matrix
    solution: Solution
    gamma: float

    @classmethod
    def of(cls, matrix: Matrix, solution: Solution, gamma: float) -> KernelMachine:
        support = np.flatnonzero(solution.weights)
        return cls(matrix[support], Solution(solution.weights[support], solution.intercept), gamma)

    def score(self, matrix: Matrix) -> Floats:
        """Return each row's margin."""
        # -gamma |x - s|² = (x, |x|², 1) · gamma (2s, -1, -|s|²), so one product gives all exponents.
        own, theirs = row_norms(matrix, squared=True), row_norms(self.support, squared=True)
        left = _widened(matrix, own, np.ones_like(own))
        right = (_widened(2 * self.support, -np.ones_like(theirs), -theirs) * np.float32(self.gamma)).T
        right = sparse.csr_matrix(right) if sparse.issparse(right) else right
        may_underflow = -2 * self.gamma * (own.max(initial=0) + theirs.max()) < _LOWEST_EXPONENT
        weights = self.solution.weights.astype(np.float32)
        margins = np.empty(len(own))
        for rows in blocks(len(own), max(1, _CELLS_IN_CACHE // len(weights))):
            exponents = safe_sparse_dot(left[rows], right, dense_output=True)
            if may_underflow:
                exponents.clip(_LOWEST_EXPONENT, 0, out=exponents)
            # Unlike a matrix product, einsum sums each row alike wherever it stands, so equal rows tie.
            margins[rows] = np.einsum("ij,j->i", np.exp(exponents, out=exponents), weights)
        return margins + self.solution.intercept


def squared_distances(rows: Matrix, others: Matrix) -> Floats:
    distances = safe_sparse_dot(-2 * rows, others.T, dense_output=True)
    distances += row_norms(rows, squared=True)[:, None]
    distances += row_norms(others, squared=True)
    distances[distances < 1e-4] = 0  # rounding, which a large gamma would blow up
    return distances


def rbf(distances: Floats, gamma: float) -> Floats:
    """Return the kernel in the distances' own precision. Single is enough: libsvm works from a float32 copy."""
    exponents = distances * -gamma
    return np.exp(exponents.clip(_LOWEST_EXPONENT, 0, out=exponents), out=exponents)


def solve(kernel: Floats, positive: Mask, cost: float, positive_cost: float = 1.0) -> Solution:
    """Solve the SVM in which a negative's slack costs `cost`, and a positive's `positive_cost` times as much."""
    # libsvm's margins are positive for the class numbered 0.
    return _run_libsvm(kernel, ~positive, svm_type=_TWO_CLASSES, C=cost, class_weight=np.array([positive_cost, 1.0]))


def solve_one_class(kernel: Floats, outside_share: float) -> Solution:
    return _run_libsvm(kernel, np.ones(len(kernel)), svm_type=_ONE_CLASS, nu=outside_share, tol=1e-5)


def _run_libsvm(kernel: Floats, labels: np.ndarray, **problem: object) -> Solution:
    """Call the routine beneath scikit-learn's SVC, whose input checks take three times as long as a small problem."""
    _libsvm.set_verbosity_wrap(0)
    kernel = np.ascontiguousarray(kernel, dtype=np.float64)
    support, _, _, coefficients, intercept, *_ = _libsvm.fit(
        kernel, labels.astype(np.float64), kernel="precomputed", max_iter=_MOST_STEPS, **problem
    )
    weights = np.zeros(len(kernel))
    weights[support] = coefficients[0]
    return Solution(weights, float(intercept[0]))


def _widened(matrix: Matrix, *columns: Floats) -> Matrix:
    extra = np.column_stack(columns)
    if sparse.issparse(matrix):
        return sparse.hstack([matrix, sparse.csr_matrix(extra)], format="csr")
    return np.hstack([matrix, extra])
