"""Curves drawn from the posterior, by importance sampling around its mode."""

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit, kl_div, logit, softmax

from gpu_desktop.base.arrays import Floats
from gpu_desktop.estimates.covariates import BAND_EFFECTS
from gpu_desktop.estimates.curve import PARAMETERS, Prior

DRAWS = 2000
_PICKED_OFFSET = 3.0  # how far, in log odds, rows picked by hand may differ from others of their score
_DEGREES = 8  # of the Student distribution that proposes the draws
_MOST_ROUNDS = 4
_STEP = 1e-2


def draw_curves(prior: Prior, hits: Floats, misses: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Return equally likely curves, and for each the log odds that a band of amounts adds to it.

    `hits` and `misses` count the marks by whether they were picked by hand, by band and by stretch.
    """
    size = PARAMETERS + 1 + len(BAND_EFFECTS)
    normal = random.standard_normal((DRAWS // 2, size))
    normal = np.concatenate([normal, -normal])
    marked = picked, bands, stretches = np.nonzero(hits + misses)
    if not len(stretches):
        return prior.curves(normal[:, :PARAMETERS]), normal[:, PARAMETERS + 1 :] @ BAND_EFFECTS
    hits, misses, effects = hits[marked], misses[marked], np.vstack([_PICKED_OFFSET * picked, BAND_EFFECTS[:, bands]])

    def residuals(parameters: Floats, curves: Floats) -> Floats:
        """Half the sum of their squares is minus the log posterior: the parameters, then the deviance residuals."""
        offsets = parameters[:, PARAMETERS:] @ effects
        chances = expit(logit(curves[:, stretches]) + offsets).clip(1e-9, 1 - 1e-9)
        rows = hits + misses
        deviance = 2 * (kl_div(hits, rows * chances) + kl_div(misses, rows * (1 - chances)))
        return np.hstack([parameters, np.copysign(np.sqrt(deviance.clip(0)), hits - rows * chances)])

    def at(parameters: Floats) -> Floats:
        return residuals(parameters, prior.curves(parameters[:, :PARAMETERS]))

    def jacobian(point: Floats) -> Floats:
        around = at(point + _STEP * np.eye(size + 1, size, -1))
        return (around[1:] - around[0]).T / _STEP

    mode = least_squares(lambda point: at(point[None])[0], np.zeros(size), jacobian, ftol=1e-4, max_nfev=40)
    steps = normal / np.sqrt(np.tile(random.chisquare(_DEGREES, DRAWS // 2), 2) / _DEGREES)[:, None]
    log_proposal = -(_DEGREES + size) / 2 * np.log1p((steps**2).sum(axis=1) / _DEGREES)
    centre, covariance = mode.x, np.linalg.inv(mode.jac.T @ mode.jac)
    for _ in range(_MOST_ROUNDS):
        parameters = centre + steps @ np.linalg.cholesky(covariance).T
        curves = prior.curves(parameters[:, :PARAMETERS].clip(-8, 8))
        weights = softmax(-(residuals(parameters, curves) ** 2).sum(axis=1) / 2 - log_proposal)
        if 1 / (weights @ weights) > DRAWS / 6:
            break
        # A few draws carry the weight, so the posterior is skewed: move the proposal toward them.
        centre = (centre + weights @ parameters) / 2
        covariance = (covariance + ((parameters - centre).T * weights) @ (parameters - centre)) / 2
    drawn = np.searchsorted(weights.cumsum(), (np.arange(DRAWS) + 0.5) / DRAWS)
    return curves[drawn], parameters[drawn, PARAMETERS + 1 :] @ BAND_EFFECTS
