"""Synthetic lists whose true chances are known, and reviews of them."""

from dataclasses import dataclass

import numpy as np

from gpu_desktop.estimates.estimate import estimate
from gpu_desktop.estimates.evidence import Marks, rows_above
from gpu_desktop.review.log import Route


@dataclass(frozen=True, eq=False)
class SyntheticList:
    known: np.ndarray
    scores: np.ndarray  # best first, so that a row is its position
    truth: np.ndarray

    def after(self, rows=(), outcome=None, route=Route.UNKNOWN, **options):
        """The estimate once `rows` are marked, by default with the truth."""
        rows = np.asarray(rows, dtype=int)
        outcome = np.broadcast_to(self.truth[rows] if outcome is None else outcome, rows.shape).astype(float)
        marks = Marks(self.scores[rows], rows_above(self.scores, rows), outcome, np.broadcast_to(route, rows.shape))
        listed = np.delete(self.scores, rows[~np.isnan(outcome)])
        return estimate(self.known, self.scores, listed_scores=listed, marks=marks, **options)


def binormal(known=100, hidden=250, negatives=1750, distance=1.8, seed=0, known_lead=0.0):
    """Positives score `distance` above negatives, and known ones `known_lead` above hidden ones."""
    random = np.random.default_rng(seed)
    truth = np.arange(hidden + negatives) < hidden
    scores = random.normal(distance * truth)
    order = np.argsort(-scores)
    return SyntheticList(random.normal(distance + known_lead, size=known), scores[order], truth[order])
