"""How many of the unlabeled rows are positive, judged from held-out scores."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class HiddenShare:
    """The share of the unlabeled rows that is positive, with its range.

    `overlap` says that the classes visibly overlap, so that the estimate is probably high.
    """

    estimate: float
    low: float
    high: float
    overlap: bool = False


def bbe(known_scores: np.ndarray, unlabeled_scores: np.ndarray) -> float:
    """Best bin estimation (Garg et al. 2021): the purest top bin that is large enough to trust."""
    return _best_bin(known_scores, unlabeled_scores)[0]


def estimate_hidden_share(
    known_scores: np.ndarray, unlabeled_scores: np.ndarray, seed: int = 0
) -> HiddenShare:
    """Estimate the hidden share, assuming that the known positives are typical of all."""
    share, recall = _best_bin(known_scores, unlabeled_scores)
    error = 1.645 * max(share, 0.02) / np.sqrt(recall * len(known_scores))
    low, high = max(0.0, 0.8 * share - error), min(1.0, share + error)
    return HiddenShare(share, float(low), float(high), overlap=recall < 0.6)


def _best_bin(
    known_scores: np.ndarray, unlabeled_scores: np.ndarray
) -> tuple[float, float]:
    known, unlabeled = np.sort(known_scores), np.sort(unlabeled_scores)
    cuts = np.unique(known)
    recall = 1 - np.searchsorted(known, cuts) / len(known)
    flagged = 1 - np.searchsorted(unlabeled, cuts) / len(unlabeled)
    slack = (
        1.01
        * np.sqrt(np.log(4 / 0.1) / 2)
        * (len(known) ** -0.5 + len(unlabeled) ** -0.5)
    )
    best = np.argmin((flagged + slack) / recall)
    return float(min(1.0, flagged[best] / recall[best])), float(recall[best])
