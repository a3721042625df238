"""Joint EM: a density for each class, with every unlabeled row shared between the two."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from gpu_desktop.base.arrays import Floats
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.densities.trees import chow_liu
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.gpu.negatives import Evidence, Selection
from gpu_desktop.features.records import Records
from gpu_desktop.features.screening import Coder

MOST_ROUNDS = 30
_SETTLED = 1e-4  # nats a row
_RAREST = 1e-4


@dataclass(frozen=True, eq=False)
class TwoDensities(Model):
    """Scores a row by its log-odds of being positive."""

    coder: Coder
    positive: BayesianNetwork
    negative: BayesianNetwork
    prior: float  # the share of positives in the whole table
    objective: float  # the log-likelihood of the training rows and of the tables' imaginary rows

    def score_block(self, records: Records) -> Floats:
        codes = self.coder.transform(records)
        return logit(self.prior) + self.positive.log_likelihoods(codes) - self.negative.log_likelihoods(codes)


def joint_em_rounds(evidence: Evidence, selection: Selection) -> Iterator[TwoDensities]:
    """Yield the model after each round. The first stage gives each class its first rows, and so its structure.

    Each class gets a single tree: the richer of two unequal densities would swallow the other's rows.
    """
    training, codes, coder = evidence.training, evidence.codes, evidence.density.coder
    unlabeled, sizes = training.unlabeled, coder.cardinalities
    positive = chow_liu(np.vstack([codes[training.known], codes[selection.grown]]), sizes)
    negative = chow_liu(np.vstack([codes[training.negative], codes[selection.negatives]]), sizes)
    share, before = 0.5, -np.inf
    for _ in range(MOST_ROUNDS):
        evidence.progress.check()
        if_positive, if_negative = positive.log_likelihoods(codes), negative.log_likelihoods(codes)
        as_hidden = np.log(share) + if_positive[unlabeled]
        either = np.logaddexp(as_hidden, np.log1p(-share) + if_negative[unlabeled])
        objective = if_positive[training.known].sum() + if_negative[training.negative].sum() + either.sum()
        objective += positive.log_prior + negative.log_prior
        weights = training.known.astype(float)
        weights[unlabeled] = np.exp(as_hidden - either)
        yield TwoDensities(coder, positive, negative, min(weights.mean(), 1 - _RAREST), float(objective))
        if objective - before < _SETTLED * len(codes):
            return
        share, before = float(weights[unlabeled].mean().clip(_RAREST, 1 - _RAREST)), objective
        positive = BayesianNetwork.fit(codes, sizes, positive.parents, weights)
        negative = BayesianNetwork.fit(codes, sizes, negative.parents, 1 - weights)
