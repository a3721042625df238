"""The first stage: which unlabeled rows serve as negatives, given the density of the positives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.parallel import task_seed
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.bbe import bbe
from gpu_desktop.engines.positive_density import PositiveDensity
from gpu_desktop.features.training import TrainingSet

GROWTH_ROUNDS = 5
_GROWN_SHARE = 0.6  # of the estimated hidden positives: the estimate runs high, and later batches are less pure
_FEWEST_NEGATIVES = 2


@dataclass(eq=False)
class Evidence:
    """What the density of the positives says of the training rows."""

    training: TrainingSet
    density: PositiveDensity
    seed: int
    progress: Progress

    @cached_property
    def codes(self) -> Ints:
        return self.density.coder.transform(self.training.records)

    @cached_property
    def likelihoods(self) -> Floats:
        return self.density.mixture.log_likelihoods(self.codes)

    @cached_property
    def known_likelihoods(self) -> Floats:
        """Held out: a density flatters the rows that it was learned from, and no unlabeled row would match them."""
        known, groups = self.training.known, self.training.groups
        groups = None if groups is None else groups[known]
        return self.density.held_out_likelihoods(self.codes[known], groups, self.seed, self.progress)

    def least_likely_first(self, rows: Mask, likelihoods: Floats) -> Ints:
        """Order some rows. Ties fall at random, as a table's own order may follow the class."""
        shuffled = np.random.default_rng(self.seed).permutation(np.flatnonzero(rows))
        return shuffled[np.argsort(likelihoods[shuffled].round(9), kind="stable")]


@dataclass(frozen=True, eq=False)
class Selection:
    """Positions of the unlabeled rows that the second stage takes as negatives, and as further positives."""

    negatives: Ints
    grown: Ints
    reason: str  # ends a sentence that begins "As negatives it took 40 unlabeled rows: "


def select_negatives(rule: str, evidence: Evidence, tail: float) -> Selection:
    """`tail` is the share of held-out known positives that lie below the likelihood threshold."""
    training = evidence.training
    order = evidence.least_likely_first(training.unlabeled, evidence.likelihoods)
    if rule == "lowest":
        count, reason = int(training.known.sum()), "the least likely, as many as there are known positives"
        if count >= len(order):
            count, reason = len(order) // 2, "the less likely half, as there are no more of them than known positives"
        return Selection(order[:count], order[:0], reason)
    threshold = float(np.quantile(evidence.known_likelihoods, tail))
    if rule == "growth":
        return _grow(evidence, threshold)
    count = int((evidence.likelihoods[order] < threshold).sum())
    reason = f"those less likely than all but {100 * tail:g}% of the known positives"
    if count < _FEWEST_NEGATIVES:
        count, reason = _FEWEST_NEGATIVES, "the least likely, as too few lie below the likelihood threshold"
    return Selection(order[:count], order[:0], reason)


def _grow(evidence: Evidence, threshold: float) -> Selection:
    """Move the likeliest unlabeled rows to the positives and relearn, round by round."""
    training, density, likelihoods = evidence.training, evidence.density, evidence.likelihoods
    left = training.unlabeled
    hidden = bbe(evidence.known_likelihoods, likelihoods[left]) * left.sum()
    room = min(round(_GROWN_SHARE * hidden), left.sum() - _FEWEST_NEGATIVES)
    for number, size in enumerate(np.diff(np.linspace(0, room, GROWTH_ROUNDS + 1).round().astype(int))):
        batch = evidence.least_likely_first(left, likelihoods)[::-1][:size]
        batch = batch[likelihoods[batch] >= threshold]
        if len(batch):
            left[batch] = False
            positives = evidence.codes[~left & ~training.negative]
            density = density.relearn(positives, task_seed(evidence.seed, number), evidence.progress)
            likelihoods = density.mixture.log_likelihoods(evidence.codes)
    grown = np.flatnonzero(training.unlabeled & ~left)
    reason = f"all that were left after the likeliest {len(grown):,} had joined the positives"
    return Selection(np.flatnonzero(left), grown, reason)
