"""How the members are fitted: which unlabeled rows each takes as negatives, and how much say it gets."""

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.selection_signs import known_rate
from gpu_desktop.engines.auto.inputs import BINS, Inputs
from gpu_desktop.engines.auto.members import Forest, Kernel, Linear, Member, NaiveBayes
from gpu_desktop.engines.bbe import bbe
from gpu_desktop.engines.positive_density import DensityLearner, PositiveDensity
from gpu_desktop.features.training import TrainingSet

_MOST_KNOWN = 5000
_MOST_OTHERS = 10_000
_HIDDEN_TO_A_KNOWN = 2  # at least so many are allowed for, as biased labels hide positives from any estimate
_MOST_HIDDEN = 0.6


@dataclass(frozen=True, eq=False)
class Part:
    member: Member
    weight: float
    blind_to: int | None = None  # the column that it does not see


@dataclass(frozen=True)
class NegativeWeights:
    """How far an unlabeled row is trusted as a negative: not at all at the top of a list, fully from some depth on."""

    reach: float  # that depth, in multiples of the share that may be hidden
    power: int

    def trust(self, scores: Floats, known: Mask, hidden_share: float) -> Floats:
        others = np.sort(scores[~known])
        places = (np.searchsorted(others, scores, "left") + np.searchsorted(others, scores, "right")) / 2
        depth = 1 - places / (len(others) + 1)
        return np.minimum(depth / min(self.reach * hidden_share, 1), 1) ** self.power + 0.01

    def trusted_share(self, hidden_share: float) -> float:
        """The share of the unlabeled rows that count for more than half a negative."""
        return 1 - min(self.reach * hidden_share, 1) * 0.5 ** (1 / self.power)


MILD, STRICT = NegativeWeights(1.2, 2), NegativeWeights(2.0, 4)


@dataclass(frozen=True, eq=False)
class FirstPass:
    """What every member learns from."""

    sample: TrainingSet
    inputs: Inputs
    likelihoods: Floats  # under the network of the known positives
    rough: Floats  # held-out scores of a first list, which took all unlabeled rows as negatives
    hidden_share: float  # a generous guess

    @classmethod
    def of(cls, training: TrainingSet, sample: TrainingSet, inputs: Inputs, likelihoods: Floats) -> "FirstPass":
        known, alike = sample.known, with_negatives(np.ones(len(sample)), sample)
        rough = NaiveBayes.fit(inputs, known, alike).held_out + Linear.fit(inputs, known, alike).held_out
        least = _HIDDEN_TO_A_KNOWN * training.known.sum() / max(training.unlabeled.sum(), 1)
        return cls(sample, inputs, likelihoods, rough, min(max(bbe(rough[known], rough[~known]), least), _MOST_HIDDEN))

    def trust(self, scores: Floats, ramp: NegativeWeights, factor: Floats | float = 1.0) -> Floats:
        return with_negatives(factor * ramp.trust(scores, self.sample.known, self.hidden_share), self.sample)


def draw_sample(training: TrainingSet, seed: int) -> TrainingSet:
    """The rows to learn from, shuffled, as tied scores must not follow the file's order."""
    rows = training.sample_rows(_MOST_KNOWN, _MOST_OTHERS, seed)
    return training.take(np.random.default_rng(seed).permutation(rows))


def learn_network(training: TrainingSet, seed: int, progress: Progress) -> PositiveDensity:
    # A few known positives cannot fill the tables of finely cut numbers, and the network would have no arcs.
    bins = int(np.clip(np.cbrt(training.known.sum() / 3), 3, BINS))
    return DensityLearner(score="bic", bins=bins).learn(training, seed, progress)


def held_out_mean(parts: list[Part]) -> Floats:
    return np.average([part.member.held_out for part in parts], axis=0, weights=[part.weight for part in parts])


def plain_parts(first: FirstPass, share: float, random: np.random.Generator, progress: Progress) -> list[Part]:
    """Take the known positives as typical. The stiffer a member, the farther down the list it takes its negatives."""
    inputs, known = first.inputs, first.sample.known
    mild, strict = first.trust(first.rough, MILD), first.trust(first.rough, STRICT)
    kernel = Kernel.fit(inputs, known, [mild, first.trust(first.likelihoods, STRICT)], random, progress)
    members: list[Member] = [
        NaiveBayes.fit(inputs, known, strict),
        Linear.fit(inputs, known, (mild + strict) / 2),
        kernel,
        Forest.fit(inputs, known, mild, random, progress),
    ]
    return [Part(member, share / len(members)) for member in members]


def corrected_parts(
    first: FirstPass, column: int, share: float, random: np.random.Generator, progress: Progress
) -> list[Part]:
    """Learn as if `column` had guided the search: without it, and from the rows that were searched."""
    sample, known = first.sample, first.sample.known
    states, blind = first.inputs.states_of(column), first.inputs.without(column)
    searched = known_rate(states, known) ** 0.75
    start = Linear.fit(blind, known, with_negatives(searched, sample)).held_out
    refilled, hidden = Linear.refill(first.inputs, sample, states, start, progress)
    unlikely = searched ** (2 / 3) * (1.02 - hidden)
    choices = [with_negatives(unlikely, sample), first.trust(first.likelihoods, MILD, searched * (1.02 - hidden))]
    return [
        Part(refilled, 0.45 * share),
        Part(Kernel.fit(blind, known, choices, random, progress), 0.3 * share, blind_to=column),
        Part(Forest.fit(blind, known, choices[0], random, progress), 0.25 * share, blind_to=column),
    ]


def with_negatives(weights: Floats, sample: TrainingSet) -> Floats:
    """Make each confirmed negative count as two known positives, until they outweigh the unlabeled rows."""
    negative: Mask = sample.negative
    if not negative.any():
        return weights
    total = weights[sample.unlabeled].sum()
    each = total / max(sample.known.sum(), negative.sum() / 2)
    return np.where(negative, 2 * max(each, weights.max()), weights)
