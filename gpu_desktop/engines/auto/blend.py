"""The blend: learning its members as planned, scoring with them, and where `predict` cuts."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.auto.inputs import InputEncoder
from gpu_desktop.engines.auto.members import Boosting
from gpu_desktop.engines.auto.plan import Plan
from gpu_desktop.engines.auto.recipes import (
    STRICT,
    FirstPass,
    Part,
    corrected_parts,
    draw_sample,
    held_out_mean,
    learn_network,
    plain_parts,
    with_negatives,
)
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.bbe import bbe
from gpu_desktop.engines.coded_rows import sampling_notes
from gpu_desktop.engines.positive_density import PositiveDensity
from gpu_desktop.features.records import Records
from gpu_desktop.features.screening import screening_note
from gpu_desktop.features.training import TrainingSet

_POSITIVES_TO_A_KNOWN = 3  # taken for granted when placing the cut, as biased labels hide positives from any estimate
_SURELY_HIDDEN = 0.6  # of the best bin estimate, which counts look-alikes too


@dataclass(eq=False)
class Blend(Model):
    """A weighted mean of its members' log-odds."""

    plan: Plan
    encoder: InputEncoder
    density: PositiveDensity
    trusted_share: float  # of the unlabeled rows: those that the network offers as negatives
    parts: tuple[Part, ...]
    boosting: Boosting | None
    notes: tuple[str, ...]
    threshold: float

    def score_block(self, records: Records) -> Floats:
        inputs = self.encoder.transform(records)
        views = {column: inputs.without(column) for column in {part.blind_to for part in self.parts}}
        scores = np.sum([part.weight * part.member.score(views[part.blind_to]) for part in self.parts], axis=0)
        return scores + self.plan.boosting * self.boosting.score(inputs) if self.boosting else scores


def learn_blend(training: TrainingSet, plan: Plan, seed: int, progress: Progress) -> Blend:
    progress, random = progress.quiet(), np.random.default_rng(seed)
    sample = draw_sample(training, seed)
    encoder, inputs = InputEncoder.fit(sample, list(plan.corrections), seed, progress)
    density = learn_network(training, seed, progress)
    first = FirstPass.of(training, sample, inputs, density.score(sample.records, progress))

    parts, boosting = [], None
    if plan.usual > 1e-6:
        parts += plain_parts(first, plan.usual, random, progress)
    for column, share in plan.corrections.items():
        parts += corrected_parts(first, column, share, random, progress)
    if plan.boosting:
        boosting = Boosting.fit(inputs.matrix, sample.known, with_negatives(np.ones(len(sample)), sample), random)

    notes = sampling_notes(training, sample)
    if len(encoder.columns) < len(sample.records.columns):
        notes += (screening_note(len(encoder.columns), len(sample.records.columns), "columns"),)
    cut = _choose_cut(held_out_mean(parts), sample, training)
    return Blend(plan, encoder, density, STRICT.trusted_share(first.hidden_share), tuple(parts), boosting, notes, cut)


def _choose_cut(scores: Floats, sample: TrainingSet, training: TrainingSet) -> float:
    """Cut where the odds are even, given the likely share of positives; but keep the best 30% of the known ones."""
    known = scores[sample.known]
    hidden = _SURELY_HIDDEN * bbe(known, scores[sample.unlabeled]) * training.unlabeled.sum()
    count = training.known.sum()
    assumed = min(count * _POSITIVES_TO_A_KNOWN / len(training), 0.5)
    prior = np.clip((count + hidden) / len(training), assumed, 0.8)
    return min(float(-logit(prior)), max(float(np.quantile(known, 0.7)), 0.0))
