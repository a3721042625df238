"""Where the blend's `predict` cuts. The ranked list does not depend on it."""

import numpy as np
from scipy.special import logit

from gpu_desktop.base.arrays import Floats
from gpu_desktop.engines.bbe import bbe
from gpu_desktop.features.training import TrainingSet

_POSITIVES_TO_A_KNOWN = 3  # assumed at least, as biased labels hide positives from any estimate
_SURELY_HIDDEN = 0.6  # of the best bin estimate, which counts look-alikes too
_RARE = 1.0  # in log-odds; a few known positives shrink the scores too much to reach a higher cut
_RECALLS = np.linspace(0.3, 0.95, 14)


def choose_cut(known: Floats, unlabeled: Floats, training: TrainingSet) -> float:
    """`known` and `unlabeled` are held-out scores of a sample of `training`."""
    cut = _at_even_odds(known, unlabeled, training)
    if cut > _RARE:
        cut = min(cut, max(_at_best_f_score(known, unlabeled), 0.0))
    # Where the classes stand apart, positives unlike the known ones lie in the gap between them.
    apart, below = np.interp((known > cut).mean(), (0.8, 1), (0, 1)), unlabeled[unlabeled < cut]
    return float(cut - apart * (cut - np.median(below)) / 2) if len(below) else cut


def _at_even_odds(known: Floats, unlabeled: Floats, training: TrainingSet) -> float:
    """Given the likely share of positives; but keep the best 30% of the known ones."""
    count, hidden = training.known.sum(), _SURELY_HIDDEN * bbe(known, unlabeled) * training.unlabeled.sum()
    assumed = min(count * _POSITIVES_TO_A_KNOWN / len(training), 0.5)
    prior = np.clip((count + hidden) / len(training), assumed, 0.8)
    return min(float(-logit(prior)), max(float(np.quantile(known, 0.7)), 0.0))


def _at_best_f_score(known: Floats, unlabeled: Floats) -> float:
    """Recall squared over the share flagged rises with precision times recall, and needs no negatives."""
    cuts = np.quantile(known, 1 - _RECALLS)
    flagged = (unlabeled[:, None] > cuts).sum(axis=0) + _RECALLS * len(known)
    return float(cuts[np.argmax(_RECALLS**2 / flagged)])
