"""Pulce: nearest neighbours, under one distance learned on the positives and another on reliable negatives."""

from dataclasses import dataclass, field

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.base import Engine, Model
from gpu_desktop.engines.baselines.dilca import Neighbours
from gpu_desktop.engines.coded_rows import BINS, Limits, code_rows
from gpu_desktop.engines.settings import Number
from gpu_desktop.features.binning import DEFAULT_BINS
from gpu_desktop.features.records import Records
from gpu_desktop.features.screening import Coder
from gpu_desktop.features.training import TrainingSet

_LIMITS = Limits(rows=10_000, variables=100, states=600)
_MOST_NEIGHBOURS = 2000  # of each class
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class PulceModel(Model):
    coder: Coder
    positives: Neighbours
    negatives: Neighbours
    neighbours: int
    unit: float  # a typical distance, which puts all folds on one scale
    reliable_negatives: int
    notes: tuple[str, ...]

    def score_block(self, records: Records) -> Floats:
        codes = self.coder.transform(records)
        to_positives, to_negatives = (
            _mean_distances(side, codes, self.neighbours) for side in (self.positives, self.negatives)
        )
        return (to_negatives - to_positives) / self.unit


@dataclass(eq=False, repr=False, kw_only=True)
class Pulce(Engine):
    title = "Pulce"
    summary = (
        "Learns which categories resemble each other, then asks whether a row lies nearer to known positives or to "
        "rows that are plainly unlike them. Made for tables of categories."
    )
    source = "Ienco and Pensa (2016). Positive and unlabeled learning in categorical data. Neurocomputing 196."
    settings = (Number("neighbours", "Neighbours", "How many of the nearest rows of each class count.", 1, 100), BINS)
    model_: PulceModel = field(init=False)
    neighbours: int = 7
    bins: int = DEFAULT_BINS

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> PulceModel:
        rows = code_rows(training, self.bins, _LIMITS, seed, progress)
        random, sizes, notes = np.random.default_rng(seed), rows.coder.cardinalities, rows.notes
        known = random.permutation(rows.known)[:_MOST_NEIGHBOURS]
        positives = Neighbours.learn(known, sizes)
        # Each row's distance to itself is 0, and no pair.
        typical = float(_mean_distances(positives, known).sum() / max(len(known) - 1, 1))

        distances = _mean_distances(positives, rows.unlabeled, progress=progress)
        count = max(int((distances > typical).sum()), self.neighbours)
        reliable = rows.unlabeled[np.argsort(-distances, kind="stable")[:count]]
        unlike = np.concatenate([random.permutation(rows.negative), random.permutation(reliable)])
        negatives = Neighbours.learn(unlike[:_MOST_NEIGHBOURS], sizes)
        if max(len(rows.known), len(unlike)) > _MOST_NEIGHBOURS:
            notes += (
                f"Neighbours were sought among at most {_MOST_NEIGHBOURS:,} rows of each class, drawn at random.",
            )
        unit = max(typical, float(distances.mean())) or 1.0
        return PulceModel(rows.coder, positives, negatives, self.neighbours, unit, len(reliable), notes)

    def describe(self) -> list[str]:
        model = self.model_
        return [
            f"It took the {model.reliable_negatives:,} unlabeled rows farthest from the known positives as negatives, "
            f"and compared each row with its {self.neighbours} nearest on either side.",
            *model.notes,
        ]


def _mean_distances(
    side: Neighbours, codes: Ints, nearest: int | None = None, progress: Progress = UNWATCHED
) -> Floats:
    parts = progress.over(blocks(len(codes), _ROWS_AT_ONCE))
    return np.concatenate([side.mean_distance(codes[rows], nearest) for rows in parts])
