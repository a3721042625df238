"""Each member's say, set by how it ranks known positives that it has not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.regression.logistic import balanced

_SHRINKAGE = 16.0  # toward the usual say, which a handful of known rows then hardly moves


def stack(held_out: Floats, known: Mask, weights: Floats, usual: Floats) -> Floats:
    """Fit a logistic regression on the members' scores, with no negative say. The total stays that of `usual`."""
    design, weights = np.column_stack([held_out, np.ones(len(known))]), balanced(known, weights)
    centre, penalty = np.append(usual, 0), np.append(np.full(len(usual), _SHRINKAGE), 0)

    def loss(says: Floats) -> tuple[float, Floats]:
        odds, away = design @ says, says - centre
        value = weights @ (np.logaddexp(0, odds) - known * odds) + penalty @ away**2
        return float(value), (weights * (expit(odds) - known)) @ design + 2 * penalty * away

    bounds = [(0.05 * each, None) for each in usual] + [(None, None)]
    says = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds).x[:-1]
    return says * usual.sum() / says.sum()
