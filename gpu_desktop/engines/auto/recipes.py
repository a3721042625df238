"""How the members are fitted: which unlabeled rows each takes as negatives, and how much say it gets."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.selection_signs import known_rate
from gpu_desktop.engines.auto.inputs import Inputs, plain_columns
from gpu_desktop.engines.auto.members import SHARP, SMOOTH, Forest, Kernel, Linear, Member, Words
from gpu_desktop.engines.auto.stacking import stack
from gpu_desktop.engines.bbe import bbe
from gpu_desktop.engines.positive_density import DensityLearner, PositiveDensity
from gpu_desktop.features.codes import Discretizer
from gpu_desktop.features.training import TrainingSet

_MOST_KNOWN = 5000
MOST_OTHERS = 10_000
_BINS = 8
_HIDDEN = 0.02, 0.6  # the least and the most of the unlabeled rows that are allowed for
_USUAL_SAY = {"linear": 0.25, "wary": 0.25, "kernel": 0.2, "smooth": 0.2, "sharp": 0.1}
_BESIDE_WORDS = 0.5  # evidence from words and from other columns adds up, but they partly repeat each other


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    member: Member
    say: float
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
class Recipes:
    """What every member learns from, and the three readings of it."""

    sample: TrainingSet
    inputs: Inputs
    likelihoods: Floats | None  # under the network of the known positives, if an expert has shaped it
    trees: int
    random: np.random.Generator
    progress: Progress

    @cached_property
    def alike(self) -> Floats:
        return with_negatives(np.ones(len(self.sample)), self.sample)

    @cached_property
    def linear(self) -> Linear:
        return Linear.fit(self.inputs, self.sample.known, self.alike)

    @cached_property
    def rough(self) -> Floats:
        """Held-out scores of a first list, which takes all unlabeled rows as negatives."""
        return self.linear.held_out + (0 if self.inputs.words is None else self.inputs.words)

    @cached_property
    def hidden_share(self) -> float:
        """A generous guess, as the best bin estimate counts look-alikes too."""
        return float(np.clip(bbe(self.rough[self.sample.known], self.rough[self.sample.unlabeled]), *_HIDDEN))

    def trust(self, scores: Floats, ramp: NegativeWeights) -> Floats:
        return with_negatives(ramp.trust(scores, self.sample.known, self.hidden_share), self.sample)

    def at_face_value(self, share: float) -> list[Part]:
        """Take the known positives as typical, and let those held out set each member's say."""
        inputs, known, parts = self.inputs, self.sample.known, []
        if inputs.matrix.shape[1]:
            mild, strict = self.trust(self.rough, MILD), self.trust(self.rough, STRICT)
            choices = [mild] if self.likelihoods is None else [mild, self.trust(self.likelihoods, STRICT)]
            members: dict[str, Member] = {
                "linear": self.linear,
                "wary": Linear.fit(inputs, known, (mild + strict) / 2),
                "kernel": Kernel.fit(inputs, known, choices, self.linear, self.random, self.progress),
                "smooth": Forest.fit(inputs, known, mild, SMOOTH, self.trees, self.random, self.progress),
                "sharp": Forest.fit(inputs, known, self.alike, SHARP, self.trees, self.random, self.progress),
            }
            scale = 1 if inputs.words is None else _BESIDE_WORDS
            parts += [Part(name, member, scale * _USUAL_SAY[name]) for name, member in members.items()]
        if inputs.words is not None:
            parts.append(Part("words", Words(inputs.words), 1.0))
        says = stack(held_out_scores(parts), known, self.alike, np.array([part.say for part in parts]))
        # The other readings have no words of their own.
        return [
            replace(part, say=say * (1 if part.name == "words" else share))
            for part, say in zip(parts, says, strict=True)
        ]

    def corrected(self, column: int, share: float) -> list[Part]:
        """Learn as if `column` had guided the search: without it, and from the rows that were searched."""
        sample, known, blind = self.sample, self.sample.known, self.inputs.without(column)
        alone = sample.records.select([column])
        states = Discretizer.fit(alone, known, _BINS).transform(alone)[:, 0]
        searched = known_rate(states, known) ** 0.75
        start = Linear.fit(blind, known, with_negatives(searched, sample))
        refilled, hidden = Linear.refill(self.inputs, sample, states, start.held_out, self.progress)
        unlikely = with_negatives(searched ** (2 / 3) * (1.02 - hidden), sample)
        kernel = Kernel.fit(blind, known, [unlikely], start, self.random, self.progress)
        return [Part("corrected", refilled, 0.6 * share), Part("corrected", kernel, 0.4 * share, blind_to=column)]

    def against(self, searched: Floats, share: float) -> list[Part]:
        """Set the known positives against the matrix of where people looked, which shares their bias."""
        rows = np.flatnonzero(self.sample.known)
        both = replace(self.inputs, matrix=np.vstack([self.inputs.matrix[rows], searched]))
        known, alike = np.arange(len(both.matrix)) < len(rows), np.ones(len(both.matrix))
        linear = Linear.fit(both, known, alike)
        members: dict[str, Member] = {
            "linear": linear,
            "kernel": Kernel.fit(both, known, [alike], linear, self.random, self.progress),
            "smooth": Forest.fit(both, known, alike, SMOOTH, self.trees, self.random, self.progress),
        }
        return [Part("searched", member, share / len(members)) for member in members.values()]


def draw_sample(training: TrainingSet, seed: int) -> TrainingSet:
    return training.take(training.sample_rows(_MOST_KNOWN, MOST_OTHERS, seed))


def learn_network(training: TrainingSet, screened: list[int], seed: int, progress: Progress) -> PositiveDensity:
    """`screened` are the columns other than text that the members see, which spares screening a wide table twice."""
    records, plain = training.records, set(plain_columns(training.records))
    columns = [at for at in range(len(records.columns)) if at in screened or at not in plain or training.required_arcs]
    # A few known positives cannot fill the tables of finely cut numbers, and the network would have no arcs.
    bins = int(np.clip(np.cbrt(training.known.sum() / 3), 3, _BINS))
    narrow = replace(training, records=records.select(columns))
    density = DensityLearner(score="bic", bins=bins).learn(narrow, seed, progress)
    return replace(density, coder=density.coder.within(columns, len(records.columns)))


def held_out_scores(parts: list[Part]) -> Floats:
    return np.column_stack([part.member.held_out for part in parts])


def with_negatives(weights: Floats, sample: TrainingSet) -> Floats:
    """Make each confirmed negative count as two known positives, until they outweigh the unlabeled rows."""
    negative: Mask = sample.negative
    if not negative.any():
        return weights
    total = weights[sample.unlabeled].sum()
    each = total / max(sample.known.sum(), negative.sum() / 2)
    return np.where(negative, 2 * max(each, weights.max()), weights)
