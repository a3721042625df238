"""The baseline that takes every unlabeled row for a negative. Elkan and Noto's methods start from its model."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.classifiers import classifier_name, fit_classifier
from gpu_desktop.engines.matrix_rows import CLASSIFIER, ClassifierModel, MatrixRows, encode_rows
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine
from gpu_desktop.validation.folds import inner_folds

_INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Labelling:
    """The log-odds that a row is a known positive, calibrated on rows that the classifier had not seen."""

    rows: MatrixRows
    line: PlattLine
    held_out: Floats  # the log-odds of each of the rows, within the sample

    @property
    def sampling_shift(self) -> float:
        """What to add to log-odds within the sample to get those in the whole training set."""
        known, weights = self.rows.sample.known, self.rows.weights
        return float(np.log(weights[known].mean() / weights[~known].mean()))

    def model(self, classifier: Any, cut: float, seed: int, progress: Progress) -> ClassifierModel:
        rows = self.rows
        fitted = fit_classifier(classifier, rows.matrix, rows.sample.known, seed, progress=progress)
        return ClassifierModel(rows.encoder, fitted, self.line.shifted(self.sampling_shift), cut, rows.notes)


def learn_labelling(training: TrainingSet, classifier: Any, seed: int, progress: Progress) -> Labelling:
    rows = encode_rows(training, seed, progress)
    known, scores = rows.sample.known, np.empty(len(rows.sample))
    # Each fold must hold a known positive, or its model would have seen more of them than the others' did.
    for held in inner_folds(known, min(_INNER_FOLDS, max(int(known.sum()), 2)), seed, rows.sample.groups):
        fitted = fit_classifier(classifier, rows.matrix[~held], known[~held], seed, progress=progress)
        scores[held] = fitted.score(rows.matrix[held])
    line = PlattLine.fit(scores, known.astype(float))
    return Labelling(rows, line, line(scores))


@dataclass(eq=False, repr=False, kw_only=True)
class Naive(Engine):
    title = "Unlabeled taken as negative"
    summary = (
        "An ordinary classifier that treats every unlabeled row as a negative. It often ranks well, but calls far "
        "too few rows positive. Here as a yardstick."
    )
    source = (
        "The non-traditional classifier of Elkan and Noto (2008). Learning classifiers from only positive and "
        "unlabeled data. KDD."
    )
    settings = (CLASSIFIER,)
    model_: ClassifierModel = field(init=False)
    classifier: Any = "logistic"

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> ClassifierModel:
        return learn_labelling(training, self.classifier, seed, progress).model(self.classifier, 0.0, seed, progress)

    def describe(self) -> list[str]:
        learned = f"It used {classifier_name(self.classifier)} to tell the known positives from all other rows."
        return [learned, *self.model_.notes]
