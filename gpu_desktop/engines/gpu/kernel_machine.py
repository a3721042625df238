"""RBF kernels as matrix products, and libsvm as no more than the solver."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, OneClassSVM
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.parallel import blocks
from gpu_desktop.features.matrix import Matrix

_LOWEST_EXPONENT = -60.0  # float32 is very slow just above zero
_CELLS_IN_CACHE = 250_000
_MOST_STEPS = 100_000  # bounds a call to about a second

# A `Solution` says so itself. Catching the warning around each call would not be safe between threads.
warnings.filterwarnings("ignore", rf"Solver terminated early \(max_iter={_MOST_STEPS}\)", ConvergenceWarning)


@dataclass(frozen=True, eq=False)
class Solution:
    """A signed weight for each training row, most of them 0, and the intercept."""

    weights: Floats
    intercept: float
    converged: bool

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
        return cls(matrix[support], replace(solution, weights=solution.weights[support]), gamma)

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
    weights = None if positive_cost == 1 else {1: positive_cost}
    machine = SVC(kernel="precomputed", C=cost, class_weight=weights, max_iter=_MOST_STEPS, random_state=0)
    return _solution(machine, kernel, positive.astype(int))


def solve_one_class(kernel: Floats, outside_share: float) -> Solution:
    return _solution(OneClassSVM(kernel="precomputed", nu=outside_share, tol=1e-5, max_iter=_MOST_STEPS), kernel, None)


def _solution(machine: SVC | OneClassSVM, kernel: Floats, labels: Ints | None) -> Solution:
    with config_context(assume_finite=True, skip_parameter_validation=True):  # checks outlast a small problem
        machine.fit(kernel, labels)
    weights = np.zeros(len(kernel))
    weights[machine.support_] = machine.dual_coef_[0]
    return Solution(weights, float(machine.intercept_[0]), converged=machine.fit_status_ == 0)


def _widened(matrix: Matrix, *columns: Floats) -> Matrix:
    extra = np.column_stack(columns)
    if sparse.issparse(matrix):
        return sparse.hstack([matrix, sparse.csr_matrix(extra)], format="csr")
    return np.hstack([matrix, extra])
