"""How well held-out known positives rank, by the strictest test that the table allows."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.geo.places import Places
from gpu_desktop.validation.blocks import Blocks
from gpu_desktop.validation.cross_fitting import HeldOut, Learner, cross_fit
from gpu_desktop.validation.extrapolation import outside_their_folds
from gpu_desktop.validation.measures import auc, recall_at
from gpu_desktop.validation.splitters.base import Split
from gpu_desktop.validation.splitters.random import RandomSplitter
from gpu_desktop.validation.splitters.registry import splitter_for
from gpu_desktop.validation.splitters.space import SpaceSplitter

TOP_SHARES = (0.01, 0.05, 0.1)
_RANDOM_FOLDS = 5
_ENOUGH_KNOWN = 150  # to test on random folds
_MOST_TESTED = 10_000
_MOST_LEARNED = 200_000  # more than any method takes, and few enough to copy


@dataclass(frozen=True, eq=False)
class Assessment:
    scheme: str  # the splitter's name
    auc: float  # of held-out known positives against unlabeled rows
    random_auc: float | None  # the same on random folds, where rows were held out by place or time
    captured: tuple[float, ...]  # the share of those positives in each of TOP_SHARES of the unlabeled rows
    known: int  # how many were measured
    effective_known: float  # so many independent ones would say as much
    blocks: Blocks | None = None
    unusable: tuple[str, ...] = ()  # "time" or "space", if the table has them but cannot be split by them
    clusters: Ints | None = None  # rows with one number are not independent evidence
    outside: Ints | None = None  # of a table with places, the rows beyond what their fold's model had seen
    on_grid: bool = False  # so that a share of the rows is a share of the area

    @property
    def independence(self) -> float:
        return self.effective_known / self.known


def assess(learn: Learner, training: TrainingSet, held_out: HeldOut, seed: int, progress: Progress) -> Assessment:
    splitter, scores = splitter_for(training), held_out.scores
    measured = splitter.measured(training)
    known, unlabeled = scores[measured & training.known], scores[measured & training.unlabeled]
    area, effective_known = measured_auc(training, scores)
    axes = {"time": training.times, "space": None if splitter.name == "time" else training.places}
    folds, is_placed = int(np.count_nonzero(np.bincount(held_out.folds))), training.places is not None
    return Assessment(
        scheme=splitter.name,
        auc=area,
        random_auc=random_auc(learn, training, seed, progress) if splitter.name in axes else None,
        captured=tuple(recall_at(known, unlabeled, np.array(TOP_SHARES)).tolist()),
        known=len(known),
        effective_known=effective_known,
        blocks=splitter.blocks(training, folds),
        unusable=tuple(name for name, values in axes.items() if values is not None and name != splitter.name),
        clusters=_clusters(training),
        outside=outside_their_folds(training.records, splitter.split(training, folds, seed)) if is_placed else None,
        on_grid=training.places is not None and _is_grid(training),
    )


def measured_auc(training: TrainingSet, scores: Floats) -> tuple[float, float]:
    """Return the AUC of held-out scores, and the effective number of known positives behind it."""
    measured, clusters = splitter_for(training).measured(training), _clusters(training)
    known, unlabeled = measured & training.known, np.sort(scores[measured & training.unlabeled])
    below, up_to = (np.searchsorted(unlabeled, scores[known], side) for side in ("left", "right"))
    ranks = (below + up_to) / (2 * len(unlabeled))
    return float(np.mean(ranks)), float(known.sum()) if clusters is None else _effective_size(ranks, clusters[known])


def random_auc(learn: Learner, training: TrainingSet, seed: int, progress: Progress) -> float:
    """Measure the same rows on random folds, and on no more of those than it takes."""
    measured = splitter_for(training).measured(training)
    if len(training) > _MOST_LEARNED:
        rows = training.sample_rows(_MOST_LEARNED, _MOST_LEARNED, seed)
        training, measured = training.take(rows), measured[rows]
    sampled = np.zeros(len(training), dtype=bool)
    sampled[training.sample_rows(_MOST_TESTED, _MOST_TESTED, seed, measured)] = True
    wanted = ceil(_RANDOM_FOLDS * _ENOUGH_KNOWN / (sampled & training.known).sum())
    splits = [Split(train, test & sampled) for train, test in RandomSplitter().split(training, _RANDOM_FOLDS, seed)]
    scores = cross_fit(learn, training, splits[:wanted], seed, progress).scores
    return auc(*(scores[side & ~np.isnan(scores)] for side in (training.known, training.unlabeled)))


def _is_grid(training: TrainingSet) -> bool:
    assert training.places is not None
    return Places(*(axis[training.unlabeled] for axis in training.places.T)).grid is not None


def _clusters(training: TrainingSet) -> Ints | None:
    """Neighbours depend on each other also where rows are held out by time."""
    by_place = SpaceSplitter()
    clusters = (by_place if by_place.applies(training) else splitter_for(training)).clusters(training)
    return None if clusters is None else clusters.astype(np.int32)


def _effective_size(ranks: Floats, clusters: Ints) -> float:
    """Divide by Kish's design effect. Unrelated ranks from 0 to 1 would vary by 1/12 within a cluster as well."""
    _, clusters, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    deviations = ranks - (np.bincount(clusters, ranks) / sizes)[clusters]
    within = deviations @ deviations / max(len(ranks) - len(sizes), 1)
    return float(len(ranks) / (1 + (sizes @ sizes / len(ranks) - 1) * max(1 - 12 * within, 0)))
