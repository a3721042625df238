"""The prior over the chance of being positive along the list, from the ranks of the known positives.

The list is cut into stretches. A curve gives each a chance, and is a function of standard normal parameters: the
hidden share, how much of it is spread evenly, how closely the rest follows the known positives, and smooth bends.
The constants were fitted to simulated reviews; docs/counts.md says on which tables.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtri

from gpu_desktop.base.arrays import Floats, Ints

_BENDS = 8
PARAMETERS = 3 + _BENDS
_OWN_SPREAD = (0.2, 0.05, 0.05)  # around the user's figure
_HIGHEST_ASSUMED = 0.4
_EDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Prior:
    edges: Ints  # stretch i holds the places from edges[i] up to edges[i + 1]
    centre: float  # the median log odds of the hidden share
    spread: tuple[float, float, float]  # of those log odds: in the middle, and more in the lower and upper tail
    plateau: float  # from 0 to 1: how plainly the positives stand apart
    log_ratio: Floats  # of the known to the unlabeled rows' density, in each stretch
    trend: Floats  # the fall in log odds that any list has
    bends: Floats  # _BENDS by stretches

    def curves(self, parameters: Floats) -> Floats:
        """Return the chance in each stretch, for each row of `parameters`."""
        level, even, slope = parameters[:, :3].T[..., None]
        middle, lower, upper = self.spread
        surprise = middle * level + np.where(level > 0, upper, lower) * level**3
        share = expit(self.centre + surprise).clip(_EDGE, 1 - _EDGE)
        # The more are hidden for each known one, the less the known ones say about where.
        floor = share * expit(-2.8 + 2.2 * even + 0.55 * surprise - 1.6 * self.plateau).clip(0, 0.99)
        likeness = 0.65 * np.exp(0.35 * slope + 0.15 * level.clip(-2, 2) + 1.2 * self.plateau)
        shape = likeness * self.log_ratio + self.trend + parameters[:, 3:] @ self.bends
        weights = np.diff(self.edges) / self.edges[-1]
        return floor + (1 - floor) * _with_mean(shape, weights, (share - floor) / (1 - floor))


def make_prior(known_scores: Floats, ascending: Floats, own_share: float | None, trust: float) -> Prior:
    """`trust` is what each known positive's rank counts for: 1 if they are independent, 0 if it means nothing."""
    rows = len(ascending)
    edges = np.unique(np.concatenate([np.geomspace(1, rows, 28), np.linspace(0, rows, 13)]).round().astype(int))
    height = _heights(edges)
    places = places_of(known_scores, ascending)
    log_ratio, doubt = _log_density_ratio(trust * np.histogram(places, edges)[0], trust * np.diff(edges), height)
    bends = _main_components(doubt + _kernel(height, tilt=0.68, bend=0.5, length=1.4))

    assumed = min(0.75 * np.log(len(places) / rows), logit(_HIGHEST_ASSUMED))
    plateau, extent = _plateau(places, rows, trust)
    centre = assumed + plateau * (logit(extent) - assumed)
    # The upper tail is long in any case: most rows may be positive, however few are known.
    spread = (0.9 - 0.75 * plateau, 0.15 - 0.1 * plateau, 0.5)
    if own_share is not None:
        centre, spread = logit(np.clip(own_share, 0.1 / rows, 1 - 0.1 / rows)), _OWN_SPREAD
    return Prior(edges, centre, spread, plateau, log_ratio, 0.28 * height, bends)


def unsettled(curves: Floats, edges: Ints, doubt: float, checks: int, random: np.random.Generator) -> Floats:
    """Allow for a new order: the marks measured other rows than those that now lead. `doubt` is from 0 to 1.

    `checks` further down measure the total in any order.
    """
    if not doubt:
        return curves
    tilt, level = random.standard_normal((2, len(curves), 1))
    curves, weights = curves.clip(_EDGE, 1 - _EDGE), np.diff(edges) / edges[-1]
    shape = logit(curves) + doubt * (0.15 + 0.65 * tilt) * _heights(edges).clip(-2.5, 2.5)
    return _with_mean(shape, weights, expit(logit(curves @ weights)[:, None] + doubt * level * 12 / (25 + checks)))


def _heights(edges: Ints) -> Floats:
    """The normal score of each stretch's middle."""
    return -ndtri((edges[:-1] + edges[1:]) / (2 * edges[-1]))


def places_of(scores: Floats, ascending: Floats) -> Floats:
    """How many unlabeled rows outscore each of `scores`, where a tie counts half."""
    below = (np.searchsorted(ascending, scores, "left") + np.searchsorted(ascending, scores, "right")) / 2
    return len(ascending) - below


def _plateau(places: Floats, rows: int, trust: float) -> tuple[float, float]:
    """Where positives stand apart, the known ones lie evenly among the hidden ones, and end where those end.

    Return how much the list looks like that, and the share of it that the known ones span.
    """
    shares = np.array([0.5, 0.75, 0.9])
    by_half, by_three_quarters, extent = (np.quantile(places, shares) + 2) / (shares * rows)
    luck = 1 / np.sqrt(max(trust * len(places), 1))
    thinning = np.log(extent / by_half) / 2 + np.log(extent / by_three_quarters)
    level = np.interp(max(thinning, -luck / 2) + 1.5 * luck, (0.2, 0.42), (1, 0))
    return level * np.interp(extent + luck, (0.65, 0.85), (1, 0)), min(extent, 0.9)


def _log_density_ratio(known: Floats, unlabeled: Floats, height: Floats) -> tuple[Floats, Floats]:
    """Smooth the log odds that a row is known, by Gaussian process regression; return them and their covariance."""
    if not known.any():
        return np.zeros(len(height)), np.zeros((len(height), len(height)))
    precision = np.linalg.inv(25 + _kernel(height, tilt=0.4, bend=0.7, length=1.0))
    expected = np.log(known.sum() / unlabeled.sum()) + 0.35 * height
    rows = known + unlabeled
    fit = np.log((known + 0.5) / (unlabeled + 0.5))
    for _ in range(15):
        chance = expit(fit)
        covariance = np.linalg.inv(precision + np.diag(rows * chance * (1 - chance)))
        fit = fit + (covariance @ (known - rows * chance - precision @ (fit - expected))).clip(-2, 2)
    return fit, covariance


def _kernel(height: Floats, tilt: float, bend: float, length: float) -> Floats:
    """A random slope plus a Matérn 3/2 process."""
    distance = np.sqrt(3) * np.abs(height[:, None] - height) / length
    return tilt**2 * np.outer(height, height) + bend**2 * (1 + distance) * np.exp(-distance)


def _main_components(covariance: Floats) -> Floats:
    """The level has its own parameter, so no component is spent on it."""
    centring = np.eye(len(covariance)) - 1 / len(covariance)
    values, vectors = np.linalg.eigh(centring @ covariance @ centring)
    components = (vectors * np.copysign(np.sqrt(values.clip(0)), vectors[0])).T[::-1][:_BENDS]
    return np.pad(components, ((0, _BENDS - len(components)), (0, 0)))


def _with_mean(log_odds: Floats, weights: Floats, mean: Floats) -> Floats:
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
