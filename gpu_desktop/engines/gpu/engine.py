"""The GPU engine, with a Bayesian network or a mixture of trees as its density."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self, cast

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.base import Engine, Model
from gpu_desktop.engines.classifiers import CLASSIFIERS
from gpu_desktop.engines.coded_rows import sampling_notes
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.gpu.negatives import Evidence, select_negatives
from gpu_desktop.engines.gpu.second_stage import MatrixModel, fit_second_stage
from gpu_desktop.engines.positive_density import MOST_KNOWN, MOST_OTHERS, DensityLearner, PositiveDensity, build_view
from gpu_desktop.engines.settings import Choice, Number, Setting
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet

MOST_REPEATS = 6
_ROWS_IN_ALL_REPEATS = 10_000
_REFERENCE_ROWS = 4000

STRUCTURE_SCORE = Choice(
    "structure_score",
    "Network score",
    "How the search judges a network. BIC keeps fewer arcs than the others.",
    {"k2": "K2", "bic": "BIC", "bdeu": "BDeu"},
)
BINNING = Choice(
    "binning",
    "Bins for numbers",
    "How each column of numbers is cut into ten ranges for the density. Equal widths suit skewed numbers poorly.",
    {"quantile": "Equally full", "width": "Equally wide, as in the paper"},
)
NEGATIVES = Choice(
    "negatives",
    "Reliable negatives",
    "Which unlabeled rows are taken as negatives.",
    {
        "lowest": "The least likely, as many as there are known positives",
        "threshold": "All below a likelihood threshold",
        "growth": "What is left after growing the positives",
    },
)
THRESHOLD_SHARE = Number(
    "threshold_share",
    "Positives below the threshold",
    "The likelihood threshold leaves this share of known positives below it. Growing stops there too.",
    0.0,
    0.5,
)
SECOND_STAGE = Choice(
    "second_stage",
    "Second stage",
    "What learns to tell the positives from the reliable negatives.",
    {
        "svm": "SVM",
        "biased-svm": "Biased SVM",
        "one-class-svm": "One-class SVM",
        "weighted": "Likelihood-weighted classifier",
        "joint-em": "Two densities, by joint EM",
        **CLASSIFIERS,
    },
    takes_classifier=True,
)
_SHARED_SETTINGS: tuple[Setting, ...] = (BINNING, NEGATIVES, THRESHOLD_SHARE, SECOND_STAGE)


@dataclass(frozen=True, eq=False)
class GpuModel(Model):
    """Scores a row by the second stage, in standard deviations above the mean unlabeled row.

    Tuning changes the size of a margin a millionfold from one fold to the next; this scale is the same in all.
    """

    density: PositiveDensity
    second_stage: Model
    centre: float
    spread: float
    negative_share: float  # of the unlabeled rows
    notes: tuple[str, ...]
    threshold: float

    def score_block(self, records: Records) -> Floats:
        return (self.second_stage.score_block(records) - self.centre) / self.spread


@dataclass(eq=False, repr=False, kw_only=True)
class Gpu(Engine):
    """Learn a density of the known positives, take unlikely unlabeled rows as negatives, and learn from both."""

    source = (
        "Basile, Di Mauro, Esposito, Ferilli and Vergari, "
        "Generative Probabilistic Models for Positive-Unlabeled Learning"
    )
    binning: str = "quantile"
    negatives: str = "lowest"
    threshold_share: float = 0.05
    second_stage: Any = "svm"

    @abstractmethod
    def density_learner(self) -> DensityLearner: ...

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> GpuModel:
        # Sampling also ranks better: the least likely of very many rows are freaks, which teach little.
        others = int(np.clip(5 * training.known.sum(), MOST_OTHERS // 2, MOST_OTHERS))
        sample = training.take(training.sample_rows(MOST_KNOWN, others, seed))
        density = self.density_learner().learn(sample, seed, progress)
        evidence = Evidence(sample, density, seed, progress)
        selection = select_negatives(self.negatives, evidence, self.threshold_share)
        second_stage, its_note = fit_second_stage(self.second_stage, evidence, selection)

        unlabeled = np.flatnonzero(sample.unlabeled)
        reference = np.random.default_rng(seed).permutation(unlabeled)[:_REFERENCE_ROWS]
        scores = second_stage.score(sample.records.take(reference), progress.quiet())
        centre, spread = float(scores.mean()), float(scores.std())
        if spread <= 1e-9 * max(abs(centre), 1e-3):  # all alike, but for rounding
            spread = 1.0

        taken = counted(len(selection.negatives), "unlabeled row")
        confirmed = int(sample.negative.sum())
        notes = (
            *sampling_notes(training, sample),
            *density.describe(int(sample.known.sum())),
            f"As negatives it took {taken}: {selection.reason}.",
            *([f"It also learned from {counted(confirmed, 'confirmed negative')}."] if confirmed else []),
            its_note,
        )
        share = len(selection.negatives) / len(unlabeled)
        return GpuModel(density, second_stage, centre, spread, share, notes, -centre / spread)

    def count_repeats(self, training: TrainingSet) -> int:
        """The choice of negatives and of the SVM's settings leaves much to luck, above all in a small table."""
        return int(np.clip(_ROWS_IN_ALL_REPEATS // len(training), 1, MOST_REPEATS))

    def fit_training(self, training: TrainingSet, progress: Progress = UNWATCHED) -> Self:
        super().fit_training(training, progress.part(0, 0.95))
        final = cast(GpuModel, self.model_)
        densities = [cast(GpuModel, model).density for model in self.held_out_.models]
        # Growth picks its negatives by a density that has moved on, so no cut in this one would show them.
        share = None if self.negatives == "growth" else final.negative_share
        self.view_ = build_view(training, final.density, self.held_out_.folds, densities, share, progress.part(0.95, 1))
        return self

    def describe(self) -> list[str]:
        stages = [cast(GpuModel, model).second_stage for model in (self.model_, *self.held_out_.models)]
        sentences = list(cast(GpuModel, self.model_).notes)
        if stopped := sum(isinstance(stage, MatrixModel) and stage.stopped_early for stage in stages):
            sentences.append(
                f"In {stopped} of its {len(stages)} fits the SVM's solver reached its limit of steps, so those "
                "boundaries are approximate. That happens where the two classes overlap widely."
            )
        return sentences

    def density_view(self) -> DensityView:
        return self.view_


@dataclass(eq=False, repr=False, kw_only=True)
class GpuNetwork(Gpu):
    title = "GPU with a Bayesian network"
    summary = (
        "Learns what the known positives look like, takes the unlabeled rows least like them as negatives, and trains "
        "a classifier on the two. It holds up well when the known positives are not typical of all."
    )
    settings = (STRUCTURE_SCORE, *_SHARED_SETTINGS)
    takes_arcs = True
    structure_score: str = "k2"

    def density_learner(self) -> DensityLearner:
        return DensityLearner("network", self.structure_score, self.binning)


class GpuTrees(Gpu):
    title = "GPU with a mixture of trees"
    summary = (
        "Describes the known positives by ten simple networks, which suits positives of several kinds. The unlabeled "
        "rows least like them become negatives, and a classifier is trained on the two."
    )
    settings = _SHARED_SETTINGS

    def density_learner(self) -> DensityLearner:
        return DensityLearner("trees", binning=self.binning)
