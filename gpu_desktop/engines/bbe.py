"""The published estimate of the hidden share, with which some methods choose their negatives. It is never shown."""

import numpy as np

from gpu_desktop.base.arrays import Floats


def bbe(known_scores: Floats, unlabeled_scores: Floats) -> float:
    """Best bin estimation (Garg et al. 2021): the share in the purest top of the list that is large enough to trust."""
    known, unlabeled = np.sort(known_scores), np.sort(unlabeled_scores)
    cuts = np.unique(known)
    recall = 1 - np.searchsorted(known, cuts) / len(known)
    flagged = 1 - np.searchsorted(unlabeled, cuts) / len(unlabeled)
    slack = 1.01 * np.sqrt(np.log(4 / 0.1) / 2) * (len(known) ** -0.5 + len(unlabeled) ** -0.5)
    best = np.argmin((flagged + slack) / recall)
    return float(min(1.0, flagged[best] / recall[best]))
