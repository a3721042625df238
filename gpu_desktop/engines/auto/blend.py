"""Learning the blend: once taking the labels at face value, and once more for each column that steered them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.auto.inputs import BINS, InputEncoder, Inputs
from gpu_desktop.engines.auto.members import Forest, Kernel, Linear, Member, NaiveBayes
from gpu_desktop.engines.base import FEWEST_KNOWN, Model
from gpu_desktop.engines.coded_rows import sampling_notes, screening_note
from gpu_desktop.engines.positive_density import DensityLearner, PositiveDensity
from gpu_desktop.features.records import CategoryColumn, Records, TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.statistics.bias import known_rate, weigh_suspects
from gpu_desktop.statistics.calibration import fit_calibration
from gpu_desktop.statistics.hidden_share import bbe, estimate_hidden_share

MOST_KNOWN = 5000
MOST_OTHERS = 10_000
_LEAST_SHARE = 0.1  # a smaller part of the blend is not worth learning
_TINY = 1e-6
_POSITIVES_TO_A_KNOWN = 3  # taken for granted when placing the cut, as biased labels hide positives from any estimate


@dataclass(frozen=True, eq=False)
class Part:
    member: Member
    weight: float
    blind_to: int | None = None  # the column that it does not see


@dataclass(eq=False)
class Blend(Model):
    """A weighted mean of its members' log-odds."""

    encoder: InputEncoder
    density: PositiveDensity
    parts: tuple[Part, ...]
    corrections: dict[int, float]  # columns that steered the labels, and the share of the blend that allows for each
    notes: tuple[str, ...]
    threshold: float

    def score_block(self, records: Records) -> Floats:
        inputs = self.encoder.transform(records)
        views = {column: inputs.without(column) for column in {part.blind_to for part in self.parts}}
        return np.sum([part.weight * part.member.score(views[part.blind_to]) for part in self.parts], axis=0)


def find_corrections(training: TrainingSet, seed: int, progress: Progress) -> dict[int, float]:
    """Return the columns that seem to have steered the labels, and the share of the blend to allow for each."""
    # What review settled says nothing of how the first labels were found.
    settled = training.reviewed
    first = replace(training, known=training.known & ~settled, negative=training.negative & ~settled)
    rows = first.sample_rows(MOST_KNOWN, MOST_OTHERS, seed)
    sample = first.take(rows[~first.negative[rows]])
    if sample.known.sum() < FEWEST_KNOWN:
        return {}
    inputs = InputEncoder.fit(sample, [], seed, progress)[1]
    columns = [sample.records.columns[column] for column in inputs.code_owners]
    ordered = [not isinstance(column, CategoryColumn) for column in columns]
    thinning = (first.unlabeled.sum() / sample.unlabeled.sum()) / (first.known.sum() / sample.known.sum())
    suspects = weigh_suspects(inputs.codes, inputs.cardinalities, ordered, sample.known, seed, progress, thinning)
    shares = {
        int(inputs.code_owners[suspect.variable]): suspect.share
        for suspect in suspects[:2]
        # A text's one score holds what its words say of the class as well, and cannot be set aside.
        if suspect.share >= _LEAST_SHARE and not isinstance(columns[suspect.variable], TermColumn)
    }
    total = sum(shares.values())
    return {column: share / total for column, share in shares.items()} if total > 1 - _LEAST_SHARE else shares


def learn_blend(training: TrainingSet, corrections: dict[int, float], seed: int, progress: Progress) -> Blend:
    progress = progress.quiet()
    rows = np.union1d(training.sample_rows(MOST_KNOWN, MOST_OTHERS, seed), np.flatnonzero(training.reviewed))
    random = np.random.default_rng(seed)
    sample = training.take(random.permutation(rows))  # tied scores must not follow the order of the file
    encoder, inputs = InputEncoder.fit(sample, list(corrections), seed, progress)

    # A few known positives cannot fill the tables of finely cut numbers, and the network would have no arcs.
    bins = int(np.clip(np.cbrt(training.known.sum() / 3), 3, BINS))
    density = DensityLearner(score="bic", bins=bins).learn(training, seed, progress)

    parts = []
    if (plain := 1 - sum(corrections.values())) > _TINY:
        parts += _plain_parts(inputs, sample, density.score(sample.records, progress), plain, random, progress)
    for column, share in corrections.items():
        parts += _corrected_parts(inputs, sample, column, share, random, progress)

    notes = sampling_notes(training, sample)
    if len(encoder.columns) < len(sample.records.columns):
        notes += (screening_note(len(encoder.columns), len(sample.records.columns), "columns"),)
    scores = np.sum([part.weight * part.member.held_out for part in parts], axis=0)
    return Blend(encoder, density, tuple(parts), corrections, notes, _choose_cut(scores, sample, training, seed))


def _plain_parts(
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
        return _with_negatives(weights + _TINY, sample)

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


def _corrected_parts(
    inputs: Inputs, sample: TrainingSet, column: int, share: float, random: np.random.Generator, progress: Progress
) -> list[Part]:
    """Learn as if `column` had steered the search: without it, and from the rows that were searched."""
    known, states, blind = sample.known, inputs.states_of(column), inputs.without(column)
    searched = np.sqrt(known_rate(states, known & ~sample.reviewed))
    start = Linear.fit(blind, known, _with_negatives(searched, sample)).held_out
    refilled, hidden = Linear.refill(inputs, sample, states, start, progress)
    forest = Forest.fit(blind, known, _with_negatives(searched * (1.02 - hidden), sample), random, progress)
    return [Part(refilled, share / 2), Part(forest, share / 2, blind_to=column)]


def _with_negatives(weights: Floats, sample: TrainingSet) -> Floats:
    """Make each confirmed negative count as much as a known positive, until they outweigh the unlabeled rows."""
    negative: Mask = sample.negative
    if not negative.any():
        return weights
    total = weights[sample.unlabeled].sum()
    each = total / max(sample.known.sum(), negative.sum() / 2)
    return np.where(negative, max(each, weights.max()), weights)


def _choose_cut(scores: Floats, sample: TrainingSet, training: TrainingSet, seed: int) -> float:
    """Cut at even odds, or higher where positives are evidently the minority; never above half the known ones."""
    typical = sample.known & ~sample.reviewed
    known = scores[typical if typical.any() else sample.known]
    hidden = estimate_hidden_share(known, scores[sample.unlabeled], seed).low * training.unlabeled.sum()
    count = training.known.sum()
    prior = min(max(count + hidden, count * _POSITIVES_TO_A_KNOWN) / len(training), 0.5)
    # The members are shrunk towards even odds, so the prior is too.
    return float(np.clip(0.8 * np.log((1 - prior) / prior), 0, max(np.median(known), 0)))
