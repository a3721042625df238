"""A row is known if it is positive and was found: the product of two logistic models, fitted together."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve
from scipy.special import expit

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress

_CLASS_PENALTY, _SEARCH_PENALTY = 1.0, 0.1
_INTERCEPT_SCALE = 5.0  # a large constant column is all but free of the penalty
_MOST_STEPS = 12
_SETTLED = 0.02
_STEP_SIZES = (1, 0.5, 0.25, 0.12, 0.06, 0.03)


@dataclass(frozen=True, eq=False)
class Factor:
    """The columns that one of the two models sees, and where its fit starts."""

    matrix: Floats
    coefficients: Floats
    intercept: float


@dataclass(frozen=True, eq=False)
class Product:
    fit: float  # the penalised log-likelihood
    positive: Floats  # each row's chance of being positive ...
    found: Floats  # ... and of being known if it is

    @property
    def known(self) -> Floats:
        return _both(self.positive, self.found)


def fit_product(positive: Factor, found: Factor, known: Mask, weights: Floats, progress: Progress) -> Product:
    """Fit by Fisher scoring. The likelihood has several peaks, so the start matters."""
    ones = np.ones((len(known), 1), dtype=np.float32)
    left = np.hstack([positive.matrix, _INTERCEPT_SCALE * ones], dtype=np.float32)
    right = np.hstack([found.matrix, ones], dtype=np.float32)
    penalties = np.repeat([_CLASS_PENALTY, _SEARCH_PENALTY], [left.shape[1], right.shape[1]])

    def at(solution: Floats) -> Product:
        first, second = np.split(solution.astype(np.float32), [left.shape[1]])
        chances = expit(left @ first, dtype=np.float64), expit(right @ second, dtype=np.float64)
        both = _both(*chances)
        return Product(weights @ np.log(np.where(known, both, 1 - both)) - penalties @ solution**2 / 2, *chances)

    solution = np.r_[positive.coefficients, positive.intercept / _INTERCEPT_SCALE, found.coefficients, found.intercept]
    best = at(solution)
    for _ in range(_MOST_STEPS):
        progress.check()
        both = best.known
        spread = np.sqrt(weights * both / (1 - both))
        parts = (left, best.positive), (right, best.found)
        slopes = np.hstack([matrix * ((1 - chances) * spread).astype(np.float32)[:, None] for matrix, chances in parts])
        gradient = (spread * (known / both - 1)).astype(np.float32) @ slopes - penalties * solution
        information = (slopes.T @ slopes).astype(np.float64)
        # The relative part outweighs single precision's rounding, which could make the matrix indefinite.
        np.fill_diagonal(information, information.diagonal() * (1 + 1e-4) + penalties)
        step = solve(information, gradient, assume_a="pos", check_finite=False)
        tries = ((size, at(solution + size * step)) for size in _STEP_SIZES)
        size, better = next((each for each in tries if each[1].fit > best.fit), (0.0, best))
        if better.fit < best.fit + _SETTLED:
            break
        solution, best = solution + size * step, better
    return best


def _both(positive: Floats, found: Floats) -> Floats:
    return np.clip(positive * found, 1e-9, 1 - 1e-6)
