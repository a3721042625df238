"""The blend: learning its members as planned, and scoring with them."""

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.auto.cut import choose_cut
from gpu_desktop.engines.auto.inputs import InputEncoder, Inputs
from gpu_desktop.engines.auto.plan import Plan
from gpu_desktop.engines.auto.recipes import (
    MOST_OTHERS,
    STRICT,
    Part,
    Recipes,
    draw_sample,
    held_out_scores,
    learn_network,
)
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.coded_rows import sampling_notes
from gpu_desktop.engines.positive_density import PositiveDensity
from gpu_desktop.features.records import Records
from gpu_desktop.features.row_keys import Hashes
from gpu_desktop.features.training import TrainingSet


@dataclass(eq=False)
class Blend(Model):
    """A weighted sum of its members' log-odds."""

    plan: Plan
    encoder: InputEncoder
    density: PositiveDensity
    trusted_share: float | None  # of the unlabeled rows: those that the network offers as negatives, if it does
    parts: list[Part]
    notes: tuple[str, ...]
    keys: Hashes  # of the rows that it learned from
    left_out: Floats  # each member's score for each of those rows, as if it had not seen that row
    threshold: float

    def __post_init__(self) -> None:
        self.says = _says(self.parts)

    def score_block(self, records: Records) -> Floats:
        return self.score_members(records) @ self.says

    def score_members(self, records: Records) -> Floats:
        return _scores(self.parts, self.encoder.transform(records))


def learn_blend(training: TrainingSet, plan: Plan, seed: int, progress: Progress) -> Blend:
    progress, sample = progress.quiet(), draw_sample(training, seed)
    encoder, inputs = InputEncoder.fit(sample, list(plan.corrections), seed, progress)
    density = learn_network(sample, encoder.columns, seed, progress)
    likelihoods = density.score(sample.records, progress) if training.forbidden_arcs or training.required_arcs else None
    recipes = Recipes(sample, inputs, likelihoods, plan.trees, np.random.default_rng(seed), progress)

    parts = recipes.at_face_value(plan.usual)
    for column, share in plan.corrections.items():
        parts += recipes.corrected(column, share)
    left_out = held_out_scores(parts)
    if plan.searched and training.searched is not None:
        looked = TrainingSet.of(training.searched, np.zeros(len(training.searched), dtype=bool))
        matrix = encoder.without_words(looked.records.take(looked.sample_rows(0, MOST_OTHERS, seed))).matrix
        against = recipes.against(matrix, plan.searched)
        scores = _scores(against, inputs)
        scores[sample.known] = held_out_scores(against)[: sample.known.sum()]
        parts, left_out = parts + against, np.hstack([left_out, scores])

    held_out, notes = left_out @ _says(parts), sampling_notes(training, sample) + encoder.notes
    cut = choose_cut(held_out[sample.known], held_out[sample.unlabeled], training)
    trusted = None if likelihoods is None else STRICT.trusted_share(recipes.hidden_share)
    return Blend(plan, encoder, density, trusted, parts, notes, sample.keys, left_out, cut)


def _says(parts: list[Part]) -> Floats:
    return np.array([part.say for part in parts])


def _scores(parts: list[Part], inputs: Inputs) -> Floats:
    views = {column: inputs.without(column) for column in {part.blind_to for part in parts}}
    return np.column_stack([part.member.score(views[part.blind_to]) for part in parts]).astype(float, copy=False)
