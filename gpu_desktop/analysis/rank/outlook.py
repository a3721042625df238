"""How many of the listed rows are real. Apart from the ranking, so that the user's own figure takes effect at once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import InputError
from gpu_desktop.estimates.calibration import Calibration, HitCurve, expected_hits, fit_calibration
from gpu_desktop.estimates.hidden_share import HiddenShare


@dataclass(frozen=True)
class Count:
    estimate: int
    low: int
    high: int

    def __str__(self) -> str:
        if self.low == self.high:
            return f"about {self.estimate:,}"
        return f"about {self.estimate:,} ({self.low:,} to {self.high:,})"


@dataclass(frozen=True, eq=False)
class Outlook:
    probabilities: Floats  # one for each position of the list
    calibration: Calibration  # gives the probability of any other score
    hits: HitCurve  # real positives expected among the top k
    hidden: Count  # real positives in the whole list
    own_share: float | None  # the user's figure, if it replaces the estimate

    @property
    def chance(self) -> float:
        """The share of real positives among rows picked blindly."""
        return float(self.hits.expected[-1]) / len(self.probabilities)

    def hits_in_top(self, k: int) -> Count:
        curves = self.hits.expected, self.hits.low, self.hits.high
        return Count(*(round(float(np.interp(k, self.hits.k, curve))) for curve in curves))


def outlook(ranking: Ranking, own_share: float | None = None) -> Outlook:
    """Turn scores into probabilities and counts. `own_share` is a share of the rows that were unlabeled at first."""
    if own_share is not None and not 0 <= own_share <= 1:
        raise InputError(f"The hidden share must be from 0 to 1 (0.1 for a tenth of the rows), not {own_share:g}.")
    share = ranking.hidden if own_share is None else HiddenShare(own_share, own_share, own_share)
    # Reviewed rows came off the top of the list. Only with them put back is it a fair sample again.
    pool = np.concatenate([ranking.scores, ranking.reviewed_scores])
    calibration = fit_calibration(ranking.known_scores, pool, share.estimate, share.surest)
    probabilities = calibration(ranking.scores)
    hits = expected_hits(ranking.known_scores, pool, share, ranking.settings.seed)
    if len(ranking.reviewed_scores):
        hits = _without_reviewed(hits, ranking, probabilities)
    left = float(probabilities.sum())
    low = max(left - (share.estimate - share.low) * len(pool), 0.0)
    high = min(left + (share.high - share.estimate) * len(pool), len(ranking.rows))
    return Outlook(probabilities, calibration, hits, Count(round(left), round(low), round(high)), own_share)


def _without_reviewed(hits: HitCurve, ranking: Ranking, probabilities: Floats) -> HitCurve:
    """Restate a curve over all once-unlabeled rows for the rows that are left, keeping the width of its range."""
    k = np.unique(np.minimum(hits.k, len(probabilities)))
    expected = np.cumsum(probabilities)[k - 1]
    reviewed_above = np.searchsorted(np.sort(-ranking.reviewed_scores), -ranking.scores[k - 1])
    whole, low, high = (np.interp(k + reviewed_above, hits.k, curve) for curve in (hits.expected, hits.low, hits.high))
    return HitCurve(k, expected, np.maximum(expected - (whole - low), 0), np.minimum(expected + (high - whole), k))
