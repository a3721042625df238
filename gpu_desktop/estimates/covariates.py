"""What besides its score bears on a row's chance: its amount, and its neighbours."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from gpu_desktop.base.arrays import Floats, Ints, Mask

# Amounts are banded by the normal score of their rank. Band 0 is for rows without one.
_BAND_EDGES = np.array([-1.0, 0.0, 0.8, 1.4, 2.0, 2.6])
_BAND_SCORES = np.array([0.0, -1.5, -0.5, 0.4, 1.1, 1.7, 2.2, 2.9])
BANDS = len(_BAND_SCORES)
# How far, in log odds, a band may differ from other rows of its score: by a slope, and by more for the largest.
BAND_EFFECTS = np.array([0.5 * _BAND_SCORES, 1.3 * (_BAND_SCORES - 0.4).clip(0)])
_WIDEST_SPREAD = 1.5  # known positives also clump where people looked, so beyond this their clumps are not believed
_MOST_DISCOUNT = 5


@dataclass(frozen=True, eq=False)
class Covariates:
    bands: Ints  # of each row's amount
    clusters: Ints | None = None  # neighbours in space, or the rows of one group, share a number
    spread: float = 0.0  # how far, in log odds, a cluster may differ from other rows of its score

    @classmethod
    def of(cls, scores: Floats, known: Mask, amounts: Floats | None, clusters: Ints | None) -> Covariates:
        bands = np.zeros(len(scores), np.int8) if amounts is None else _bands(amounts)
        spread = 0.0 if clusters is None else _cluster_spread(scores, known, clusters)
        return cls(bands, clusters if spread else None, spread)

    def take(self, rows: Ints | slice) -> Covariates:
        return Covariates(self.bands[rows], None if self.clusters is None else self.clusters[rows], self.spread)

    def weights(self, listed: Covariates, hit_rate: float) -> Floats:
        """What marks on these rows count for: Kish's design effect, for those beyond their cluster's fair share."""
        if self.clusters is None or listed.clusters is None or not len(listed.clusters):
            return np.ones(len(self.bands))
        marked = np.bincount(self.clusters)
        fair = np.bincount(listed.clusters, minlength=len(marked)) * len(self.clusters) / len(listed.clusters)
        between = self.spread**2 * hit_rate * (1 - hit_rate)
        surplus = (marked[self.clusters] - fair[self.clusters] - 1).clip(0)
        return 1 / np.minimum(1 + surplus * between / (1 + between), _MOST_DISCOUNT)

    def offsets(self, edges: Ints, draws: int, random: np.random.Generator) -> Floats:
        """Draw how far, in log odds, each stretch of these rows differs from all of them for lying in few clusters."""
        sizes = np.diff(edges)
        if self.clusters is None or not len(sizes):
            return np.zeros((draws, len(sizes)))
        stretches = np.repeat(np.arange(len(sizes)), sizes)
        shares = sparse.csr_matrix((1 / sizes[stretches], (stretches, self.clusters)))
        centring = np.eye(len(sizes)) - sizes / sizes.sum()
        values, vectors = np.linalg.eigh(centring @ (shares @ shares.T).toarray() @ centring.T)
        return self.spread * random.standard_normal((draws, len(sizes))) @ (vectors * np.sqrt(values.clip(0))).T

    def mean_spread(self) -> float:
        """How far, in log odds, these rows together may differ from others for lying in few clusters."""
        if self.clusters is None:
            return 0.0
        return self.spread * float(np.linalg.norm(np.unique_counts(self.clusters).counts)) / len(self.clusters)


def _bands(amounts: Floats) -> Ints:
    given = ~np.isnan(amounts)
    if not given.any():
        return np.zeros(len(amounts), np.int8)
    return np.where(given, 1 + np.searchsorted(np.quantile(amounts[given], ndtr(_BAND_EDGES)), amounts), 0)


def _cluster_spread(scores: Floats, known: Mask, clusters: Ints) -> float:
    """By the method of moments, from how much more the known positives clump than their scores would have it."""
    levels = np.searchsorted(np.quantile(scores, (0.5, 0.75, 0.9, 0.97)), scores)
    chances = (np.bincount(levels, known) / np.bincount(levels).clip(1))[levels]
    residuals = known - chances

    def over_pairs(values: Floats) -> float:
        return float((np.bincount(clusters, values) ** 2).sum() - values @ values)

    surplus = over_pairs(residuals) / max(over_pairs(chances * (1 - chances)), 1)
    return min(float(np.sqrt(np.log1p(max(surplus, 0)))), _WIDEST_SPREAD)
