"""The estimates behind PNB and PTAN: the negatives' counts are the unlabeled rows', less the hidden positives'."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.engines.base import Model
from gpu_desktop.features.records import Records
from gpu_desktop.features.screening import Coder
from gpu_desktop.features.training import TrainingSet


@dataclass(frozen=True)
class AssumedShare:
    """What is taken for granted about the share of positives among the unlabeled rows."""

    mean: float
    subtracted: float  # the share whose counts are taken off the unlabeled rows'

    @classmethod
    def fixed(cls, share: float) -> AssumedShare:
        return cls(share, share)

    @classmethod
    def averaged(cls, a: float, b: float) -> AssumedShare:
        """Averaging the negatives' estimate over a Beta(a, b) share equals subtracting a / (a + b - 1)."""
        return cls(a / (a + b), a / (a + b - 1))

    def log_odds(self, training: TrainingSet) -> float:
        """Return the prior for a new row drawn like the whole table."""
        return float(logit((training.known.sum() + self.mean * training.unlabeled.sum()) / len(training)))


def class_tables(
    known: Floats, unlabeled: Floats, negative: Floats, share: AssumedShare, total: Callable[[Floats], Floats] = np.sum
) -> tuple[Floats, Floats]:
    """From counts over the same cells, return the probability of each among positives and among negatives.

    The counts may hold many tables side by side, if `total` gives each cell the sum over its own table.
    """
    positive = (known + 1) / total(known + 1)
    rows = total(unlabeled)
    left = np.maximum(unlabeled - share.subtracted * rows * positive, 0)
    smoothed = left * ((1 - share.mean) * rows / total(left)) + negative + 1
    return positive, smoothed / total(smoothed)


@dataclass(frozen=True, eq=False)
class BayesModel(Model):
    """The log-odds of being positive: the prior's, plus a term for each variable given its parent, if it has one."""

    coder: Coder
    prior: float
    parents: Ints  # -1 for none
    log_ratios: tuple[Floats, ...]  # by the variable's state, or by the parent's and then the variable's
    notes: tuple[str, ...]

    def score_block(self, records: Records) -> Floats:
        codes = self.coder.transform(records)
        scores = np.full(len(codes), self.prior)
        for variable, (parent, table) in enumerate(zip(self.parents, self.log_ratios, strict=True)):
            scores += table[codes[:, variable]] if parent < 0 else table[codes[:, parent], codes[:, variable]]
        return scores
