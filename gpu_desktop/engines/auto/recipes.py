"""How the members are taught: which unlabeled rows each takes as negatives, and how much say it gets."""

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.auto.inputs import BINS, Inputs
from gpu_desktop.engines.auto.members import Forest, Kernel, Linear, Member, NaiveBayes
from gpu_desktop.engines.positive_density import DensityLearner, PositiveDensity
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.statistics.bias import known_rate
from gpu_desktop.statistics.calibration import fit_calibration
from gpu_desktop.statistics.hidden_share import bbe

_MOST_KNOWN = 5000
_MOST_OTHERS = 10_000
_TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Part:
    member: Member
    weight: float
    blind_to: int | None = None  # the column that it does not see


def draw_sample(training: TrainingSet, seed: int) -> TrainingSet:
    """The rows to learn from, with every reviewed one. Shuffled, as tied scores must not follow the file's order."""
    rows = np.union1d(training.sample_rows(_MOST_KNOWN, _MOST_OTHERS, seed), np.flatnonzero(training.reviewed))
    return training.take(np.random.default_rng(seed).permutation(rows))


def learn_network(training: TrainingSet, seed: int, progress: Progress) -> PositiveDensity:
    # A few known positives cannot fill the tables of finely cut numbers, and the network would have no arcs.
    bins = int(np.clip(np.cbrt(training.known.sum() / 3), 3, BINS))
    return DensityLearner(score="bic", bins=bins).learn(training, seed, progress)


def held_out_mean(parts: list[Part]) -> Floats:
    return np.average([part.member.held_out for part in parts], axis=0, weights=[part.weight for part in parts])


def plain_parts(
    inputs: Inputs,
    sample: TrainingSet,
    likelihoods: Floats,
    share: float,
    random: np.random.Generator,
    progress: Progress,
) -> list[Part]:
    """Learn in two steps: a first, rough list tells how far each unlabeled row may be trusted as a negative."""
    known = sample.known

    def trust(weights: Floats) -> Floats:
        progress.check()
        return with_negatives(weights + _TINY, sample)

    alike = trust(np.ones(len(sample)))
    rough = NaiveBayes.fit(inputs, known, alike).held_out + Linear.fit(inputs, known, alike).held_out
    lowness, unlikeness = _lowness(rough, known), _lowness(likelihoods, known)
    hidden = fit_calibration(rough[known], rough[~known], bbe(rough[known], rough[~known]))(rough)
    # The stiffer a member, the farther down the list it takes its negatives.
    kernel = Kernel.fit(inputs, known, [trust(lowness**2), trust(unlikeness**4)], random, progress)
    return [
        Part(NaiveBayes.fit(inputs, known, trust(lowness**3)), 0.1 * share),
        Part(Linear.fit(inputs, known, trust(lowness**4)), 0.12 * share),
        Part(kernel, 0.53 * share),
        Part(Forest.fit(inputs, known, trust(1.02 - hidden), random, progress), 0.25 * share),
    ]


def _lowness(scores: Floats, known: Mask) -> Floats:
    """Near 1 for the other rows that score lowest, near 0 for those that score highest."""
    others = np.sort(scores[~known])
    return 1 - np.searchsorted(others, scores) / (len(others) + 1)


def corrected_parts(
    inputs: Inputs, sample: TrainingSet, column: int, share: float, random: np.random.Generator, progress: Progress
) -> list[Part]:
    """Learn as if `column` had steered the search: without it, and from the rows that were searched."""
    known, states, blind = sample.known, inputs.states_of(column), inputs.without(column)
    searched = np.sqrt(known_rate(states, known & ~sample.reviewed))
    start = Linear.fit(blind, known, with_negatives(searched, sample)).held_out
    refilled, hidden = Linear.refill(inputs, sample, states, start, progress)
    forest = Forest.fit(blind, known, with_negatives(searched * (1.02 - hidden), sample), random, progress)
    return [Part(refilled, share / 2), Part(forest, share / 2, blind_to=column)]


def with_negatives(weights: Floats, sample: TrainingSet) -> Floats:
    """Make each confirmed negative count as much as a known positive, until they outweigh the unlabeled rows."""
    negative: Mask = sample.negative
    if not negative.any():
        return weights
    total = weights[sample.unlabeled].sum()
    each = total / max(sample.known.sum(), negative.sum() / 2)
    return np.where(negative, max(each, weights.max()), weights)
