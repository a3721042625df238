"""How many of the unlabeled rows are positive, judged from held-out scores.

Down the list of all rows, the share that is known stays level while the rows are positive, then falls. The level
tells what part of the positives is known, and so how many are hidden. Where the classes overlap the level is never
quite reached, and reading it off the top of the list (as `bbe` does) counts look-alikes as positives. So the whole
fall is compared with a family of shapes, and the estimate and its range are those of the posterior. Only ranks matter.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from gpu_desktop.base.arrays import Floats, Ints

# The shapes are binormal ROC curves: how far the negatives lie below the positives, and how tightly.
_DISTANCES = np.array([0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.3, 2.6, 3, 3.5, 4, 5, 6, 8])
_DISTANCE_PRIOR = np.where(_DISTANCES < 1, 0.6, 1.0)
_TIGHTNESS = np.array([0.7, 1.1, 1.5])
_STRAYS = np.array([0.003, 0.05])  # the share of positives that score like negatives
_CUTS = np.concatenate([[-40], np.linspace(-3.5, 3.5, 29), [40]])
# Some rows pass for positives at any score. No ranking shows how many; they are taken to grow with the overlap.
_IMPOSTORS = ndtr(-_DISTANCES / np.sqrt(2))[:, None] * np.array([0.1, 0.5, 0.9])

_TINY_SHARE = 0.03
_BINS = 16
_MOST_TRUSTED = 200  # no shape is exactly right, so evidence levels off at about this many known positives
_RANGE = (0.11, 0.89)
_MARGIN = 0.04
_OVERLAPPING = 2.0  # a distance at which the true AUC is about 0.92


@dataclass(frozen=True)
class HiddenShare:
    """The share of the unlabeled rows that is positive, with its range.

    `overlap` says that the classes visibly overlap. Look-alikes can then pass for positives and push the estimate up.
    """

    estimate: float
    low: float
    high: float
    overlap: bool = False

    @property
    def surest(self) -> float:
        """The highest chance that any row is given: where classes overlap, even the top rows include look-alikes."""
        return max(0.9, self.estimate) if self.overlap else 1.0


def estimate_hidden_share(known_scores: Floats, unlabeled_scores: Floats, seed: int = 0) -> HiddenShare:
    """Estimate the hidden share, assuming that the known positives are typical of all."""
    known, unlabeled = len(known_scores), len(unlabeled_scores)
    shares = np.unique(np.concatenate([np.geomspace(min(0.1 / unlabeled, 1e-3), 0.1, 70), np.linspace(0.1, 0.995, 90)]))
    positives = known + shares * unlabeled
    fit = _log_likelihoods(_places(known_scores, unlabeled_scores, seed), known + unlabeled, positives)
    likelihood = np.exp((fit - fit.max()) / (1 + known / _MOST_TRUSTED)).sum(axis=(1, 2))
    # Beforehand, one positive in 2 to 4 being known is as likely as one in 20 to 40; but tiny shares are all alike.
    belief = likelihood * _DISTANCE_PRIOR * (np.gradient(shares) / (positives + _TINY_SHARE * unlabeled))[:, None]

    real = shares[:, None, None] * (1 - _IMPOSTORS)
    estimate, low, high = _quantiles(real, np.broadcast_to(belief[..., None], real.shape), (0.5, *_RANGE))
    overlap = belief[:, _DISTANCES <= _OVERLAPPING].sum() > belief.sum() / 2
    low = low * (1 - _MARGIN) if low * unlabeled >= 1 else 0.0
    return HiddenShare(estimate, low, min(high * (1 + _MARGIN), 1.0), bool(overlap))


def _places(known_scores: Floats, unlabeled_scores: Floats, seed: int) -> Ints:
    """Where the known rows stand in the list of all rows, best first, with ties broken at random."""
    known, unlabeled = np.sort(known_scores), np.sort(unlabeled_scores)
    left, right = (np.searchsorted(unlabeled, known, side) for side in ("left", "right"))
    above = len(unlabeled) - np.random.default_rng(seed).integers(left, right, endpoint=True)
    return np.sort(above) + np.arange(len(known))


def _log_likelihoods(places: Ints, rows: int, positives: Floats) -> Floats:
    """How well each count of positives, tightness, share of strays and distance explains the known rows' places."""
    at_known = places[np.linspace(0, len(places) - 1, _BINS + 1).round().astype(int)[1:]] + 1
    edges = np.union1d(at_known, np.linspace(0, rows, _BINS + 1).round().astype(int))
    hits, sizes = np.diff(np.searchsorted(places, edges)), np.diff(edges)

    # At each cut: the shares of negatives, of positives, and of all rows above it.
    false_alarms = ndtr(_TIGHTNESS[:, None, None, None] * (_CUTS - _DISTANCES[:, None]))
    recall = ndtr(_CUTS) + _STRAYS[:, None, None] * (false_alarms - ndtr(_CUTS))
    depth = false_alarms + (positives / rows)[:, None, None, None, None] * (recall - false_alarms)
    # Laid end to end, all the curves are read with a single interpolation.
    offsets = 2 * np.arange(depth.size // len(_CUTS)).reshape(*depth.shape[:-1], 1)
    found = np.interp(edges / rows + offsets, (depth + offsets).ravel(), np.broadcast_to(recall, depth.shape).ravel())
    rates = np.clip(np.diff(found) * len(places) / sizes, 1e-12, 1 - 1e-6)
    return (hits * np.log(rates) + (sizes - hits) * np.log1p(-rates)).sum(axis=-1)


def _quantiles(values: Floats, weights: Floats, levels: tuple[float, ...]) -> list[float]:
    order = np.argsort(values, axis=None, kind="stable")
    weights = weights.ravel()[order]
    return np.interp(levels, (np.cumsum(weights) - weights / 2) / weights.sum(), values.ravel()[order]).tolist()
