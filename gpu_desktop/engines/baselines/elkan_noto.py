"""Elkan and Noto's two methods. Both rest on c, the chance that a positive row is a known one."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit, logit

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Engine, Model
from gpu_desktop.engines.baselines.naive import Labelling, learn_labelling
from gpu_desktop.engines.classifiers import classifier_name, fit_classifier
from gpu_desktop.engines.matrix_rows import CLASSIFIER, ClassifierModel
from gpu_desktop.engines.settings import Choice
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine

_LIGHTEST = 1e-3  # a copy of a row that weighs less is not worth fitting


def estimate_c(chances: Floats, known: Mask, estimator: str) -> float:
    """Estimate c from held-out chances of being a known positive, by the paper's e1, e2 or e3."""
    if estimator == "e1":
        return float(chances[known].mean())
    return float(chances[known].sum() / chances.sum() if estimator == "e2" else chances.max())


def positive_chances(log_odds: Floats, c: float) -> Floats:
    """From the log-odds of being known, return an unlabeled row's chance of being positive: (1-c)/c * g/(1-g)."""
    return np.exp(np.minimum(log_odds - logit(c), -1e-9))  # short of 1, so some negative weight is left


@dataclass(frozen=True, eq=False)
class ElkanNotoModel(Model):
    inner: ClassifierModel
    c: float
    prior: float  # p(y=1) in the whole training set
    threshold: float

    def score_block(self, records: Records) -> Floats:
        return self.inner.score_block(records)


@dataclass(eq=False, repr=False, kw_only=True)
class ElkanNoto(Engine):
    """Fitting also leaves `c_`, and `prior_`, which is p(y=1)."""

    title = "Elkan-Noto"
    summary = (
        "Learns what sets the known positives apart, then corrects for the positives that nobody has found yet. "
        "Strong on text, and when the known positives are typical of all."
    )
    source = "Elkan and Noto (2008). Learning classifiers from only positive and unlabeled data. KDD."
    settings = (
        CLASSIFIER,
        Choice(
            "c_estimator",
            "Share of positives that are known",
            "How c is estimated from each held-out row's chance of being a known positive.",
            {
                "e1": "Average over the known positives (e1)",
                "e2": "Known positives' part of the total (e2)",
                "e3": "Highest of any row (e3)",
            },
        ),
    )
    model_: ElkanNotoModel = field(init=False)
    classifier: Any = "linear-svm"
    c_estimator: str = "e1"

    @property
    def c_(self) -> float:
        return self.model_.c

    @property
    def prior_(self) -> float:
        return self.model_.prior

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> ElkanNotoModel:
        labelling = learn_labelling(training, self.classifier, seed, progress)
        sample = labelling.rows.sample
        c_in_sample = estimate_c(expit(labelling.held_out), sample.known, self.c_estimator)
        c_in_sample = float(np.clip(c_in_sample, 1e-6, 1 - 1e-6))
        chances = np.where(sample.unlabeled, positive_chances(labelling.held_out, c_in_sample), sample.known)
        c = float(expit(logit(c_in_sample) + labelling.sampling_shift))
        prior = float(np.average(chances, weights=labelling.rows.weights))
        inner = self.final_model(labelling, chances, c, seed, progress)
        return ElkanNotoModel(inner, c, prior, inner.threshold)

    def final_model(
        self, labelling: Labelling, chances: Floats, c: float, seed: int, progress: Progress
    ) -> ClassifierModel:
        """Divide by c: g / c passes one half where g passes c / 2. The score stays g, which ranks alike, unclipped."""
        return labelling.model(self.classifier, float(logit(c / 2)), seed, progress)

    def describe(self) -> list[str]:
        return [
            f"It used {classifier_name(self.classifier)} to tell the known positives from all other rows.",
            f"By this method's own estimate, about {self.c_:.0%} of all positives are known (c = {self.c_:.3f}), "
            f"and about {self.prior_:.0%} of all rows are positive (p(y=1) = {self.prior_:.3f}).",
            *self.model_.inner.notes,
        ]


class WeightedElkanNoto(ElkanNoto):
    title = "Elkan-Noto, weighted"
    summary = (
        "Runs Elkan-Noto, then learns again with each unlabeled row counted partly as a positive and partly as a "
        "negative. Often a little more accurate."
    )

    def final_model(
        self, labelling: Labelling, chances: Floats, c: float, seed: int, progress: Progress
    ) -> ClassifierModel:
        """Train on each row as a positive weighted by its chance, and again as a negative weighted by the rest."""
        rows = labelling.rows
        weights = np.concatenate([chances, 1 - chances])
        copies = np.flatnonzero(weights >= min(_LIGHTEST, weights[len(chances) :].max()))
        positive, matrix = copies < len(chances), rows.matrix[copies % len(chances)]
        fitted = fit_classifier(self.classifier, matrix, positive, seed, weights[copies], progress)
        sampling_shift = logit(np.average(chances, weights=rows.weights)) - logit(chances.mean())
        line = PlattLine.fit(fitted.score(rows.matrix), chances).shifted(float(sampling_shift))
        return ClassifierModel(rows.encoder, fitted, line, 0.0, rows.notes)

    def describe(self) -> list[str]:
        first, *rest = super().describe()
        return [f"{first} A second model then learned from each unlabeled row as part positive, part negative.", *rest]
