"""Ridge logistic regression that also gives each row's score as if that row had been left out.

scikit-learn has no such scores, and the default method needs them dozens of times in a run.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.special import expit

from gpu_desktop.base.arrays import Floats, Mask

_MOST_STEPS = 12
_SETTLED = 0.1  # Newton's steps shrink quadratically, so what is left after one this small is negligible
_INTERCEPT_SCALE = 10.0  # a large constant column is all but free of the penalty


@dataclass(frozen=True, eq=False)
class Logistic:
    coefficients: Floats
    intercept: float
    held_out: Floats  # log-odds of the training rows, each by one Newton step away from its own label

    def __call__(self, matrix: Floats) -> Floats:
        return matrix @ self.coefficients + self.intercept


def fit_logistic(matrix: Floats, targets: Floats | Mask, weights: Floats, penalty: float) -> Logistic:
    """Fit by Newton's method. `targets` may be chances; `penalty` is scikit-learn's 1/C."""
    centre = matrix.mean(axis=0)
    design = np.full((len(matrix), len(centre) + 1), _INTERCEPT_SCALE, dtype=np.float32)
    np.subtract(matrix, centre, out=design[:, :-1])
    solution, odds = np.zeros(design.shape[1]), np.zeros(len(design))
    for _ in range(_MOST_STEPS):
        chances = expit(odds)
        curvature = weights * chances * (1 - chances)
        scaled = design * np.sqrt(curvature + 1e-12, dtype=np.float32)[:, None]
        hessian = (scaled.T @ scaled).astype(np.float64)
        # The relative part outweighs single precision's rounding, which could make the matrix indefinite.
        np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-4) + penalty)
        root = cholesky(hessian, lower=True, check_finite=False)
        gradient = (weights * (targets - chances)).astype(np.float32) @ design - penalty * solution
        solution += cho_solve((root, True), gradient, check_finite=False)
        before, odds = odds, (design @ solution.astype(np.float32)).astype(np.float64)
        if np.abs(odds - before).max() < _SETTLED:
            break
    whitened = solve_triangular(root.astype(np.float32), design.T, lower=True, check_finite=False)
    reach = np.einsum("ij,ij->j", whitened, whitened)
    own_pull = reach * weights * (targets - expit(odds)) / (1 - np.minimum(curvature * reach, 0.98))
    intercept = solution[-1] * _INTERCEPT_SCALE - centre @ solution[:-1]
    return Logistic(solution[:-1], float(intercept), odds - own_pull)


def balanced(known: Mask, weights: Floats | None = None) -> Floats:
    """Weigh each known row 1, and scale the weights of the others to the same total."""
    weights = np.ones(len(known)) if weights is None else weights
    return np.where(known, 1.0, weights * known.sum() / weights[~known].sum())
