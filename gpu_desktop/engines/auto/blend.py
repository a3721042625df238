"""Learning the blend: once taking the labels at face value, and once more for each column that steered them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.auto.cut import choose_cut
from gpu_desktop.engines.auto.inputs import InputEncoder, Inputs
from gpu_desktop.engines.auto.members import Forest, Kernel, Linear, Member, NaiveBayes
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.coded_rows import sampling_notes, screening_note
from gpu_desktop.features.records import NumberColumn, Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.statistics.bias import find_label_bias, known_rate
from gpu_desktop.statistics.calibration import fit_calibration
from gpu_desktop.statistics.hidden_share import bbe

MOST_KNOWN = 5000
MOST_OTHERS = 10_000
_LEAST_SHARE = 0.1  # a smaller part of the blend is not worth learning
_TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Part:
    member: Member
    weight: float
    blind_to: int | None = None  # the column that it does not see


@dataclass(eq=False)
class Blend(Model):
    """A weighted mean of its members' log-odds."""

    encoder: InputEncoder
    parts: tuple[Part, ...]
    corrections: dict[int, float]  # columns that steered the labels, and the share of the blend that allows for each
    notes: tuple[str, ...]
    threshold: float

    def score_block(self, records: Records) -> Floats:
        inputs = self.encoder.transform(records)
        views = {column: inputs.without(column) for column in {part.blind_to for part in self.parts}}
        return np.sum([part.weight * part.member.score(views[part.blind_to]) for part in self.parts], axis=0)


def learn_blend(training: TrainingSet, seed: int, progress: Progress) -> Blend:
    rows = np.union1d(training.sample_rows(MOST_KNOWN, MOST_OTHERS, seed), np.flatnonzero(training.reviewed))
    # Shuffled, so that tied scores do not follow the order of the file.
    random = np.random.default_rng(seed)
    sample = training.take(random.permutation(rows))
    encoder, inputs = InputEncoder.fit(sample, seed, progress)
    corrections = _find_corrections(sample, inputs, seed, progress)

    parts = []
    if (plain := 1 - sum(corrections.values())) > _TINY:
        parts += _learn_parts(inputs, sample, np.ones(len(sample)), plain, None, random, progress)
    for column, share in corrections.items():
        states = inputs.states_of(column)
        searched = known_rate(states, sample.known & ~sample.reviewed) ** 0.5
        blind = _learn_parts(inputs.without(column), sample, searched, share * 2 / 3, column, random, progress)
        start = _held_out(blind) / (share * 2 / 3)
        parts += [*blind, Part(Linear.refill(inputs, sample.known, sample.negative, states, start), share / 3)]

    notes = sampling_notes(training, sample)
    if len(encoder.columns) < len(sample.records.columns):
        notes += (screening_note(len(encoder.columns), len(sample.records.columns), "columns"),)
    return Blend(encoder, tuple(parts), corrections, notes, choose_cut(_held_out(parts), sample, training))


def _find_corrections(sample: TrainingSet, inputs: Inputs, seed: int, progress: Progress) -> dict[int, float]:
    """Judge the labels as they first came: what review settled says nothing of how those were found."""
    rows = ~sample.negative | sample.reviewed
    ordered = [isinstance(sample.records.columns[column], NumberColumn) for column in inputs.code_owners]
    known = sample.known & ~sample.reviewed
    found = find_label_bias(inputs.codes[rows], inputs.cardinalities, ordered, known[rows], seed, progress, 0.0)
    shares = {int(inputs.code_owners[bias.variable]): bias.share for bias in found[:2] if bias.share >= _LEAST_SHARE}
    total = sum(shares.values())
    return {column: share / total for column, share in shares.items()} if total > 1 - _LEAST_SHARE else shares


def _learn_parts(
    inputs: Inputs,
    sample: TrainingSet,
    searched: Floats,
    share: float,
    blind_to: int | None,
    random: np.random.Generator,
    progress: Progress,
) -> list[Part]:
    """Learn in two steps. A first, rough list tells how far each unlabeled row may be trusted as a negative.

    `searched` weighs the rows by how well their part of the table was searched for positives.
    """
    known = sample.known
    first = _with_negatives(searched, sample)
    rough = NaiveBayes.fit(inputs, known, first).held_out + Linear.fit(inputs, known, first).held_out
    others = np.sort(rough[~known])
    lowness = 1 - np.searchsorted(others, rough) / (len(others) + 1)
    hidden = fit_calibration(rough[known], others, bbe(rough[known], others))(rough)

    def trust(weights: Floats) -> Floats:
        progress.check()
        return _with_negatives(searched * weights + _TINY, sample)

    # The stiffer a member, the farther down the list it takes its negatives.
    members: list[tuple[Member, float]] = [
        (NaiveBayes.fit(inputs, known, trust(lowness**3)), 0.15),
        (Linear.fit(inputs, known, trust(lowness**4)), 0.25),
        (Kernel.fit(inputs, known, trust(lowness**2), random), 0.3),
        (Forest.fit(inputs, known, trust(1.02 - hidden), random, progress), 0.3),
    ]
    return [Part(member, share * weight, blind_to) for member, weight in members]


def _with_negatives(weights: Floats, sample: TrainingSet) -> Floats:
    """Make each confirmed negative count as much as a known positive, until they outweigh the unlabeled rows."""
    negative: Mask = sample.negative
    if not negative.any():
        return weights
    total = weights[sample.unlabeled].sum()
    each = total / max(sample.known.sum(), negative.sum() / 2)
    return np.where(negative, max(each, weights.max()), weights)


def _held_out(parts: list[Part]) -> Floats:
    return np.sum([part.weight * part.member.held_out for part in parts], axis=0)
