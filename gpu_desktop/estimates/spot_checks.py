"""Rows drawn at random, with known chances, to settle how many positives the list holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.estimates.estimate import RANGE, Count, Estimate


@dataclass(frozen=True, eq=False)
class SpotChecks:
    positions: Ints  # in random order, so that a half-done set is a fair sample too
    chances: Floats  # that each had of being drawn


def draw_spot_checks(
    estimate: Estimate, size: int, seed: int, top: int | None = None, skip: ArrayLike = ()
) -> SpotChecks:
    """Draw the rows that best settle the total, or with `top` an audit: a plain random sample of that many top rows.

    The draw is seeded, so it cannot be repeated until it pleases. It leaves out the positions in `skip`.
    """
    random = np.random.default_rng(seed)
    positions = np.delete(np.arange(len(estimate.scores)), np.asarray(skip, dtype=int))
    positions = positions if top is None else positions[positions < top]
    size = min(size, len(positions))
    if top is not None or size in (0, len(positions)):
        return SpotChecks(random.permutation(positions)[:size], np.full(size, size / max(len(positions), 1)))
    # Neyman's allocation, by the spread of each row's outcome.
    mean = np.repeat(estimate.curves.mean(axis=0), np.diff(estimate.edges))[positions]
    chances = _inclusion_chances(np.sqrt(mean * (1 - mean)), size)
    # A systematic sample spreads evenly along the list.
    drawn = random.permutation(np.searchsorted(chances.cumsum()[:-1], random.random() + np.arange(size), "right"))
    return SpotChecks(positions[drawn], chances[drawn])


def range_after(estimate: Estimate, size: int) -> Count:
    """How narrow the count's range should be after `size` spot checks, if they bear out today's estimate."""
    positions = draw_spot_checks(estimate, size, estimate.seed).positions
    curves = estimate.curves[:, np.searchsorted(estimate.edges, positions, "right") - 1].clip(1e-9, 1 - 1e-9)
    expected = estimate.probabilities[positions]
    fit = np.log(curves) @ expected + np.log1p(-curves) @ (1 - expected)
    low, high = np.quantile(estimate.found[:, -1], RANGE, weights=np.exp(fit - fit.max()), method="inverted_cdf")
    now = estimate.hidden
    return Count(now.estimate, int(np.clip(low, now.low, now.estimate)), int(np.clip(high, now.estimate, now.high)))


def exact_count(population: int, confirmed: int, rejected: int, unsure: int) -> Count:
    """The positives in a population, from a plain random sample of it and no assumption. Unsure rows widen it."""
    from scipy.stats import hypergeom  # slow to import, and rarely needed

    drawn = confirmed + rejected + unsure
    counts = np.unique(np.linspace(0, population, 1001).round().astype(int))
    low = counts[hypergeom.sf(confirmed - 1, population, counts, drawn) > RANGE[0]].min()
    high = counts[hypergeom.cdf(confirmed + unsure, population, counts, drawn) > RANGE[0]].max()
    return Count(round(population * (confirmed + unsure / 2) / drawn), int(low), int(high))


def _inclusion_chances(weights: Floats, size: int) -> Floats:
    """Chances in proportion to `weights`, but at most 1, that sum to `size`."""
    rest = np.sort(weights).cumsum()[::-1][:size]  # with the 0, 1, 2 ... heaviest taken for certain
    return np.minimum(weights * np.max((size - np.arange(size)) / rest), 1)
