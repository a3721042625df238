"""How good a list or a set of yes/no calls is: against true classes, or estimated from known positives alone.

With known positives typical of all, the share of them above a cut is the recall; the unlabeled rows above it are a mix
of positives, at that recall, and negatives. Given the hidden share, every other measure follows. The same formulas
are exact when given all true positives in place of the known ones, and all rows in place of the unlabeled.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata
from scipy.stats import t as student

from gpu_desktop.base.arrays import Floats, Ints, Mask

TIE = 0.0005  # figures are shown to three decimals


def f_score(truth: Mask, called: Mask) -> float:
    """Return the F1 of the class that both masks mark; 0 if neither marks any row."""
    return float(2 * (truth & called).sum() / max(truth.sum() + called.sum(), 1))


def auc(higher: Floats, lower: Floats) -> float:
    """Return the chance that a score of the first sample exceeds one of the second; a tie counts half."""
    ordered = np.sort(lower)
    below = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    return float(below.mean() / (2 * len(lower)))


def estimated_precision(recall: Floats | float, flagged: Floats | float, share: float) -> Floats:
    """Estimate the precision among unlabeled rows, of which `flagged` are called positive and `share` are positive."""
    return np.minimum(share * recall, flagged) / np.maximum(flagged, 1e-12)


def estimated_f_score(recall: float, flagged: float, share: float) -> float:
    """Estimate the positives' F1 among unlabeled rows. No more of those can be found than were flagged."""
    return 2 * min(share * recall, flagged) / max(flagged + share, 1e-12)


def estimated_negative_f_score(recall: float, flagged: float, share: float) -> float:
    """Estimate the negatives' F1 among unlabeled rows."""
    missed = share - min(share * recall, flagged)
    return 2 * max(1 - flagged - missed, 0) / max(2 - flagged - share, 1e-12)


def estimated_false_alarms(recall: Floats, flagged: Floats, share: float) -> Floats:
    """Estimate the false-positive rate along a curve, kept rising, as the true one does."""
    return np.maximum.accumulate(np.clip((flagged - share * recall) / max(1 - share, 1e-12), 0, 1))


def estimated_auc(known_against_unlabeled: float, share: float) -> float:
    """Correct an AUC for the hidden positives, against which no method can do better than chance."""
    return float(np.clip((known_against_unlabeled - share / 2) / max(1 - share, 1e-12), 0, 1))


def recall_at(positives: Floats, others: Floats, flagged: Floats) -> Floats:
    """Return the share of `positives` above the cut that lets through each `flagged` share of `others`.

    Rows with equal scores count as if taken in random order.
    """
    cuts = np.unique(np.concatenate([positives, others]))[::-1]
    recalls, shares = (
        np.concatenate([[0], 1 - np.searchsorted(np.sort(scores), cuts) / len(scores)])
        for scores in (positives, others)
    )
    # Among cuts that let the same share through, the last has the highest recall.
    before = np.searchsorted(shares, flagged + 1e-12, "right") - 1
    after = np.minimum(before + 1, len(shares) - 1)
    step = (flagged - shares[before]) / np.maximum(shares[after] - shares[before], 1e-12)
    return recalls[before] + step.clip(0, 1) * (recalls[after] - recalls[before])


@dataclass(frozen=True, eq=False)
class Standings:
    """Methods against each other over the same trials."""

    wins: Ints  # [i, j]: the trials in which method i beat method j
    ties: Ints
    firsts: Ints  # the trials in which no other method beat it
    mean_ranks: Floats  # 1 is best; tied methods share their ranks

    @classmethod
    def empty(cls) -> Standings:
        return cls(np.empty((0, 0), dtype=int), np.empty((0, 0), dtype=int), np.empty(0, dtype=int), np.empty(0))

    @classmethod
    def of(cls, scores: Floats) -> Standings:
        """Take scores with a row for each trial and a column for each method; equal to three decimals is a tie."""
        rounded = scores.round(3)
        lead = rounded[:, :, None] - rounded[:, None, :]
        ties = (lead == 0).sum(axis=0)
        np.fill_diagonal(ties, 0)
        firsts = (lead >= 0).all(axis=2).sum(axis=0)
        return cls((lead > 0).sum(axis=0), ties, firsts, rankdata(-rounded, axis=1).mean(axis=0))


def clearly_ahead(first: Floats, second: Floats, level: float = 0.05) -> bool:
    """Say whether one method leads another by more than the luck of the folds, given a score of each in every fold.

    Folds share most of their training rows, so the paired t-test takes Nadeau and Bengio's wider variance.
    """
    leads, folds = first - second, len(first)
    if folds < 2 or leads.mean() < TIE:
        return False
    error = np.sqrt((1 / folds + 1 / (folds - 1)) * leads.var(ddof=1))
    return bool(leads.mean() > student.ppf(1 - level / 2, folds - 1) * error)
