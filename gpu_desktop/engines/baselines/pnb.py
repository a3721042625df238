"""Positive naive Bayes, with the hidden share fixed (PNB) or averaged over a range (APNB)."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.baselines.positive_bayes import AssumedShare, BayesModel, class_tables
from gpu_desktop.engines.coded_rows import BINS, CodedRows, Limits, code_rows
from gpu_desktop.engines.settings import Number
from gpu_desktop.features.binning import DEFAULT_BINS
from gpu_desktop.features.training import TrainingSet

CALVO = (
    "Calvo, Larrañaga and Lozano (2007). Learning Bayesian classifiers from positive and unlabeled examples. "
    "Pattern Recognition Letters 28(16)."
)


class PositiveBayes(Engine):
    """A Bayesian classifier whose negative class is found by subtraction; naive unless `tables` is overridden."""

    source = CALVO
    limits: ClassVar[Limits] = Limits(rows=50_000, variables=10_000, states=200_000)
    bins: int
    model_: BayesModel

    @abstractmethod
    def share(self) -> AssumedShare: ...

    def tables(self, rows: CodedRows, progress: Progress) -> tuple[Ints, list[Floats]]:
        """Return each variable's parent and its table of log-ratios."""
        ratios = state_log_ratios(rows, self.share())
        return np.full(len(ratios), -1), ratios

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> BayesModel:
        rows = code_rows(training, self.bins, self.limits, seed, progress)
        parents, ratios = self.tables(rows, progress)
        return BayesModel(rows.coder, self.share().log_odds(training), parents, tuple(ratios), rows.notes)

    def describe(self) -> list[str]:
        assumed = f"It learned on the assumption that about {self.share().mean:.0%} of the unlabeled rows are positive."
        return [assumed, *self.model_.notes]


@dataclass(eq=False, repr=False, kw_only=True)
class PNB(PositiveBayes):
    title = "Positive naive Bayes"
    summary = (
        "Weighs each column on its own, assuming that a set share of the unlabeled rows is positive. "
        "Very quick, and steady with few known positives."
    )
    settings = (
        Number(
            "assumed_share",
            "Assumed share of positives",
            "The share of the unlabeled rows that the method takes to be positive while it learns.",
            0.001,
            0.95,
        ),
        BINS,
    )
    assumed_share: float = 0.25
    bins: int = DEFAULT_BINS

    def share(self) -> AssumedShare:
        return AssumedShare.fixed(self.assumed_share)


@dataclass(eq=False, repr=False, kw_only=True)
class APNB(PositiveBayes):
    title = "Averaged positive naive Bayes"
    summary = (
        "Like positive naive Bayes, but averages over a range of likely shares of positives instead of fixing one."
    )
    settings = (
        Number(
            "beta_a",
            "Prior weight of positives",
            "The share of positives among unlabeled rows is taken to follow a Beta(a, b) distribution. This is a.",
            0.01,
            1000.0,
        ),
        Number(
            "beta_b",
            "Prior weight of negatives",
            "This is b. The average share is a / (a + b); larger weights narrow the range around it.",
            1.1,
            1000.0,
        ),
        BINS,
    )
    beta_a: float = 4.4
    beta_b: float = 13.17
    bins: int = DEFAULT_BINS

    def share(self) -> AssumedShare:
        return AssumedShare.averaged(self.beta_a, self.beta_b)


def state_log_ratios(rows: CodedRows, share: AssumedShare) -> list[Floats]:
    """Return, for each variable, the log of each state's probability among positives over that among negatives."""
    ratios = []
    for variable, states in enumerate(rows.coder.cardinalities):
        known, unlabeled, negative = (
            np.bincount(codes[:, variable], minlength=states).astype(float)
            for codes in (rows.known, rows.unlabeled, rows.negative)
        )
        in_positives, in_negatives = class_tables(known, unlabeled, negative, share)
        ratios.append(np.log(in_positives / in_negatives))
    return ratios
