"""Platt scaling: the straight line that turns a classifier's scores into log-odds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gpu_desktop.base.arrays import Floats

_FLATTEST = 0.05  # in log-odds per standard deviation of the scores


@dataclass(frozen=True)
class PlattLine:
    slope: float
    intercept: float

    @classmethod
    def fit(cls, scores: Floats, chances: Floats) -> PlattLine:
        """Fit to each row's class (1 or 0), or to its chance of being positive.

        A weak prior and a floor keep the line rising, so that a few unlucky positives cannot turn a ranking over.
        """
        centre, spread = scores.mean(), max(scores.std(), 1e-3)
        standard = (scores - centre) / spread
        # Platt's softened targets, which keep the slope finite when the classes do not overlap.
        lowest, highest = 1 / ((1 - chances).sum() + 2), (chances.sum() + 1) / (chances.sum() + 2)
        targets = lowest + (highest - lowest) * chances

        def loss(line: Floats) -> tuple[float, Floats]:
            log_odds = line[0] * standard + line[1]
            errors = expit(log_odds) - targets
            value = (np.logaddexp(0, log_odds) - targets * log_odds).sum() + (line[0] - 1) ** 2 / 2
            return value, np.array([errors @ standard + line[0] - 1, errors.sum()])

        slope, intercept = minimize(loss, [1.0, 0.0], jac=True, bounds=[(_FLATTEST, None), (None, None)]).x
        return cls(float(slope / spread), float(intercept - slope * centre / spread))

    def shifted(self, log_odds: float) -> PlattLine:
        return PlattLine(self.slope, self.intercept + log_odds)

    def __call__(self, scores: Floats) -> Floats:
        return self.slope * scores + self.intercept
