"""The biased SVM: unlabeled rows count as negatives, but a mistake on one costs less than on a known positive."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.classifiers import FittedClassifier, fit_classifier
from gpu_desktop.engines.matrix_rows import ClassifierModel, MatrixRows, encode_rows
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine
from gpu_desktop.validation.folds import inner_folds

# Both run from the likeliest choice outward, as the first of equally good pairs wins.
_COSTS = (0.03, 0.3, 0.003)
_HIDDEN_SHARES = (0.25, 0.1, 0.5, 0.03)
_INNER_FOLDS = 3
_ENOUGH_HELD_OUT = 200  # known positives


@dataclass(frozen=True)
class Costs:
    unlabeled: float
    labelled: float


@dataclass(frozen=True, eq=False)
class BiasedModel(ClassifierModel):
    costs: Costs


class BiasedSVM(Engine):
    title = "Biased SVM"
    summary = (
        "Draws a boundary between the known positives and the rest, minding a missed positive much more than an "
        "unlabeled row on the wrong side. It tries many trade-offs, so it takes longer."
    )
    source = "Liu, Dai, Li, Lee and Yu (2003). Building text classifiers using positive and unlabeled examples. ICDM."
    model_: BiasedModel

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> BiasedModel:
        rows = encode_rows(training, seed, progress)
        costs = _tune(rows, seed, progress)
        fitted = _fit(rows, np.ones(len(rows.sample), dtype=bool), costs, seed, progress)
        # The margin's size and offset follow the costs, which differ from fold to fold.
        margins = fitted.score(rows.matrix[rows.sample.unlabeled])
        spread = max(float(margins.std()), 1e-3)
        line = PlattLine(1 / spread, -float(margins.mean()) / spread)
        return BiasedModel(rows.encoder, fitted, line, line.intercept, rows.notes, costs)

    def describe(self) -> list[str]:
        costs = self.model_.costs
        return [
            f"A linear SVM did best on held-out rows when a missed known positive cost "
            f"{costs.labelled / costs.unlabeled:.1f} times as much as a flagged unlabeled row "
            f"(C = {costs.labelled:.3g} and {costs.unlabeled:.3g}).",
            *self.model_.notes,
        ]


def tuning_merit(called: Mask, known: Mask, weights: Floats) -> float:
    """Recall squared over the share called positive: it rises with precision times recall, yet needs no negatives."""
    return float(called[known].mean() ** 2 / np.average(called, weights=weights)) if called.any() else 0.0


def _tune(rows: MatrixRows, seed: int, progress: Progress) -> Costs:
    known = rows.sample.known
    # At a hidden share h, the cost ratio that puts the boundary at an even chance is 1 + 2 h |U| / |P|.
    ratios = [1 + 2 * share * rows.sample.unlabeled.sum() / known.sum() for share in _HIDDEN_SHARES]
    grid = [Costs(cost, float(cost * ratio)) for cost, ratio in product(_COSTS, ratios)]
    called = np.zeros((len(grid), len(known)), dtype=bool)
    tested = np.zeros(len(known), dtype=bool)
    for held in inner_folds(known, _INNER_FOLDS, seed, rows.sample.groups):
        for index, costs in enumerate(grid):
            called[index, held] = _fit(rows, ~held, costs, seed, progress).score(rows.matrix[held]) > 0
        tested |= held
        if known[tested].sum() >= _ENOUGH_HELD_OUT:
            break
    return grid[int(np.argmax([tuning_merit(calls[tested], known[tested], rows.weights[tested]) for calls in called]))]


def _fit(rows: MatrixRows, used: Mask, costs: Costs, seed: int, progress: Progress) -> FittedClassifier:
    from sklearn.svm import LinearSVC

    # A confirmed negative is as sure as a known positive, and costs as much.
    weights = np.where(rows.sample.unlabeled[used], costs.unlabeled, costs.labelled)
    # Not the dual solver: it draws on one generator for the whole process, so threads would change its result.
    machine = LinearSVC(dual=False, tol=1e-3, intercept_scaling=3)
    return fit_classifier(machine, rows.matrix[used], rows.sample.known[used], seed, weights, progress)
