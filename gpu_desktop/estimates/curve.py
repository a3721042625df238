"""The prior over the chance of being positive along the list, from the ranks of the known positives.

The list is cut into stretches. A curve gives each a chance, and is a function of standard normal parameters: the
hidden share, how much of it is spread evenly, how closely the rest follows the known positives, and smooth bends.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtri

from gpu_desktop.base.arrays import Floats, Ints

BENDS = 8
PARAMETERS = 3 + BENDS
_EDGE = 1e-6

_RATIO = 2.5
_SPREAD = 1.25
_TAIL = 0.08
_OWN = 0.3
_EVEN = -2.5
_EVEN_SD = 1.5
_EVEN_RISE = 0.8
_SLOPE = 1.0
_SLOPE_SD = 0.4
_BEND = 0.45
_LENGTH = 1.0
_TILT = 0.15
_K0 = 0.35
_K_SD = 0.4
_K_BEND = 0.7
_K_LEN = 1.0
_DOUBT = 1.0
_CAP = 0.4


@dataclass(frozen=True, eq=False)
class Prior:
    edges: Ints  # stretch i holds the places from edges[i] up to edges[i + 1]
    centre: float  # the median log odds of the hidden share
    spread: float
    log_ratio: Floats  # of the known to the unlabeled rows' density, in each stretch
    bends: Floats  # BENDS by stretches

    def curves(self, parameters: Floats) -> Floats:
        """Return the chance in each stretch, for each row of `parameters`."""
        level, even, slope = parameters[:, :3].T[..., None]
        surprise = self.spread * level * (1 + _TAIL * level**2)
        share = expit(self.centre + surprise).clip(_EDGE, 1 - _EDGE)
        # The more are hidden for each known one, the less the known ones say about where.
        floor = share * expit(_EVEN + _EVEN_SD * even + _EVEN_RISE * surprise).clip(0, 0.99)
        shape = _SLOPE * np.exp(_SLOPE_SD * slope) * self.log_ratio + parameters[:, 3:] @ self.bends
        weights = np.diff(self.edges) / self.edges[-1]
        return floor + (1 - floor) * with_mean(shape, weights, (share - floor) / (1 - floor))


def make_prior(known_scores: Floats, ascending: Floats, own_share: float | None, informative: bool) -> Prior:
    rows = len(ascending)
    edges = np.unique(np.concatenate([np.geomspace(1, rows, 28), np.linspace(0, rows, 13)]).round().astype(int))
    height = -ndtri((edges[:-1] + edges[1:]) / (2 * rows))
    known = np.histogram(places_of(known_scores, ascending).clip(0, rows - 1), edges)[0]
    log_ratio, doubt = _log_density_ratio(known * informative, np.diff(edges), height)
    covariance = _DOUBT * doubt * informative + _kernel(height, _TILT, _BEND, _LENGTH)
    # The level has its own parameter, so no bend is spent on it.
    centring = np.eye(len(height)) - 1 / len(height)
    values, vectors = np.linalg.eigh(centring @ covariance @ centring)
    bends = (vectors * np.copysign(np.sqrt(values.clip(0)), vectors[0])).T[::-1][:BENDS]
    bends = np.pad(bends, ((0, BENDS - len(bends)), (0, 0)))
    if own_share is not None:
        return Prior(edges, logit(np.clip(own_share, 0.1 / rows, 1 - 0.1 / rows)), _OWN, log_ratio, bends)
    odds = _RATIO * len(known_scores) / rows
    return Prior(edges, np.log(odds / (1 + odds / _CAP * 0.6)), _SPREAD, log_ratio, bends)


def places_of(scores: Floats, ascending: Floats) -> Floats:
    """How many unlabeled rows outscore each of `scores`, where a tie counts half."""
    return (
        len(ascending) - (np.searchsorted(ascending, scores, "left") + np.searchsorted(ascending, scores, "right")) / 2
    )


def with_mean(log_odds: Floats, weights: Floats, mean: Floats) -> Floats:
    """Shift each row of `log_odds` until its chances have this weighted mean, and return the chances."""
    odds = np.exp((log_odds - log_odds.max(axis=1, keepdims=True)).clip(-40))
    # Newton's method on a concave function, from below: it cannot overshoot.
    scale = mean / (1 - mean) / (odds @ weights)[:, None]
    for _ in range(30):
        misses = 1 / (1 + scale * odds)
        short = mean - 1 + (misses @ weights)[:, None]
        if (short < 1e-4 * mean).all():
            break
        scale = scale + short / ((odds * misses * misses) @ weights)[:, None]
    return 1 - misses


def _kernel(height: Floats, tilt: float, bend: float, length: float) -> Floats:
    """A random slope plus a Matérn 3/2 process."""
    distance = np.sqrt(3) * np.abs(height[:, None] - height) / length
    return tilt**2 * np.outer(height, height) + bend**2 * (1 + distance) * np.exp(-distance)


def _log_density_ratio(known: Ints, unlabeled: Ints, height: Floats) -> tuple[Floats, Floats]:
    """Smooth the log odds that a row is known, by Gaussian process regression; return them and their covariance."""
    if not known.any():
        return 0.1 * height, np.zeros((len(height), len(height)))
    precision = np.linalg.inv(25 + _kernel(height, _K_SD, _K_BEND, _K_LEN))
    expected = np.log(known.sum() / unlabeled.sum()) + _K0 * height
    rows = known + unlabeled
    fit = np.log((known + 0.5) / (unlabeled + 0.5))
    for _ in range(15):
        chance = expit(fit)
        covariance = np.linalg.inv(precision + np.diag(rows * chance * (1 - chance)))
        fit = fit + (covariance @ (known - rows * chance - precision @ (fit - expected))).clip(-2, 2)
    return fit, covariance
