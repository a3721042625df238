"""From scores to the chance that an unlabeled row is positive, and to the hits a review yields.

If the known positives are typical, that chance is the hidden share times the ratio of the two
score densities, known over unlabeled. The ratio is fitted as a rising curve.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import logit, ndtri

from gpu_desktop.estimates.hidden_share import HiddenShare

RESAMPLES = 200
RANGE_QUANTILES = (0.05, 0.95)


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rising, piecewise linear map from a score to a probability."""

    scores: np.ndarray
    probabilities: np.ndarray

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.scores, self.probabilities)


@dataclass(frozen=True, eq=False)
class HitCurve:
    """Positives expected among the top `k` unlabeled rows, with a range; for `np.interp`."""

    k: np.ndarray
    expected: np.ndarray
    low: np.ndarray
    high: np.ndarray


def fit_calibration(
    known_scores: np.ndarray, unlabeled_scores: np.ndarray, share: float, surest: float = 1
) -> Calibration:
    """Fit probabilities of at most `surest` that sum, over the unlabeled rows, to `share` of their number."""
    grid = _Grid.over(known_scores, unlabeled_scores)
    return Calibration(grid.knots, surest * _probabilities(grid.known, grid.unlabeled, share / surest))


def expected_hits(
    known_scores: np.ndarray,
    unlabeled_scores: np.ndarray,
    share: HiddenShare,
    seed: int = 0,
) -> HitCurve:
    """Expect hits down the list; the range covers the share, the fitted curve and plain luck."""
    grid = _Grid.over(known_scores, unlabeled_scores)
    total = len(unlabeled_scores)
    steps = np.concatenate([np.geomspace(1, total, 150), np.linspace(1, total, 100)])
    k = np.unique(steps.round().astype(np.int64))

    calibration = fit_calibration(known_scores, unlabeled_scores, share.estimate, share.surest)
    expected = np.cumsum(calibration(np.sort(unlabeled_scores)[::-1]))[k - 1]

    random = np.random.default_rng(seed)
    reviewed = np.concatenate([[0], np.cumsum(grid.unlabeled[::-1])])
    batches = np.diff(k, prepend=0)
    hits = np.empty((RESAMPLES, len(k)))
    for row, drawn_share in enumerate(_plausible_shares(share, random)):
        chances = _probabilities(random.gamma(grid.known), grid.unlabeled, drawn_share)
        found = np.concatenate([[0], np.cumsum((chances * grid.unlabeled)[::-1])])
        rates = np.diff(np.interp(k, reviewed, found), prepend=0) / batches
        hits[row] = np.cumsum(random.binomial(batches, rates.clip(0, 1)))
    low, high = np.quantile(hits, RANGE_QUANTILES, axis=0)
    return HitCurve(k, expected, np.minimum(low, expected), np.maximum(high, expected))


@dataclass(frozen=True, eq=False)
class _Grid:
    """A few hundred scores, and how many known and unlabeled rows lie at each."""

    knots: np.ndarray
    known: np.ndarray
    unlabeled: np.ndarray

    @classmethod
    def over(cls, known_scores: np.ndarray, unlabeled_scores: np.ndarray) -> "_Grid":
        known, unlabeled = np.sort(known_scores), np.sort(unlabeled_scores)
        picked = [scores[np.linspace(0, len(scores) - 1, 100).round().astype(int)] for scores in (known, unlabeled)]
        knots = np.unique(np.concatenate(picked)).astype(float)
        return cls(knots, _spread(known, knots), _spread(unlabeled, knots))


def _spread(scores: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Split each score between its two knots, so that sums over knots equal sums over rows."""
    position = np.interp(scores, knots, np.arange(len(knots)))
    below = position.astype(int)
    upper_part = position - below
    size = len(knots) + 1
    counts = np.bincount(below, 1 - upper_part, size) + np.bincount(below + 1, upper_part, size)
    return counts[:-1]


def _probabilities(known: np.ndarray, unlabeled: np.ndarray, share: float) -> np.ndarray:
    """Scale the density ratio at each knot until, capped at one, it sums to the hidden count."""
    ratio = _density_ratio(known, unlabeled)
    # With the knots from j upward capped, the rest must supply what is left of the hidden count.
    uncapped = np.cumsum(ratio * unlabeled)
    capped = unlabeled.sum() - np.cumsum(unlabeled)
    usable = uncapped > 0
    scale = np.max((share * unlabeled.sum() - capped[usable]) / uncapped[usable])
    return np.clip(scale * ratio, 0, 1)


def _density_ratio(known: np.ndarray, unlabeled: np.ndarray) -> np.ndarray:
    """Known over unlabeled rows at each knot: isotonic, with its steps joined by slopes."""
    # Half a known row spread over everything: no row is ever called impossible.
    known = known + 0.5 * unlabeled / unlabeled.sum()
    # A few rows of the usual mix at the top, where a run of known rows would give infinity.
    top = np.searchsorted(np.cumsum(known[::-1]), known.sum() / 4) + 1
    unlabeled = unlabeled.copy()
    unlabeled[-1] += max(unlabeled[-top:].sum() / known[-top:].sum(), 1.0) * 2
    known[-1] += 2 * min(known[-top:].sum() / max(unlabeled[-top:].sum(), 1e-9), 1.0)

    rows = known + unlabeled + 1e-12
    fit = isotonic_regression(known / rows, weights=rows)
    starts = fit.blocks[:-1]
    position = np.cumsum(rows) - rows / 2
    centres = np.add.reduceat(position * rows, starts) / fit.weights
    # On a log scale, or the slope down to a long run of plain negatives would lend them much of the hidden count.
    return np.exp(np.interp(position, centres, logit(np.clip(fit.x[starts], 1e-12, 1 - 1e-12))))


def _plausible_shares(share: HiddenShare, random: np.random.Generator) -> np.ndarray:
    """Draw shares around the estimate so that nine in ten fall within its range."""
    steps = random.standard_normal(RESAMPLES) / ndtri(RANGE_QUANTILES[1])
    reach = np.where(steps < 0, share.estimate - share.low, share.high - share.estimate)
    return np.clip(share.estimate + steps * reach, 0, 1)
