"""Turning a text column into one number, which can then be weighed beside the other columns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.classifiers import fit_classifier
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.features.records import NumberColumn, Records, TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.validation.folds import assign_folds

_FOLDS = 4


@dataclass(frozen=True, eq=False)
class TextScorer:
    """The mean of a few linear SVMs on tf-idf, each of which left some rows out."""

    encoder: MatrixEncoder
    coefficients: Floats
    intercept: float

    @classmethod
    def fit(
        cls, column: TermColumn, sample: TrainingSet, seed: int, progress: Progress
    ) -> tuple[TextScorer, NumberColumn]:
        """Return the scorer, and the sample's own scores, each by the SVM that left it out."""
        known, records = sample.known, Records((column,))
        encoder = MatrixEncoder.fit(records, known)
        matrix = encoder.transform(records)
        weights = np.where(known, 0.5 / known.mean(), 0.5 / (1 - known.mean()))
        folds = assign_folds(known, _FOLDS, seed)
        scores, machines = np.empty(len(known)), []
        for fold in np.unique(folds):
            rest = folds != fold
            machine = fit_classifier("linear-svm", matrix[rest], known[rest], seed, weights[rest], progress)
            scores[~rest] = machine.score(matrix[~rest])
            machines.append(machine.estimator)
        coefficients = np.mean([machine.coef_[0] for machine in machines], axis=0)
        intercept = float(np.mean([machine.intercept_[0] for machine in machines]))
        return cls(encoder, coefficients, intercept), NumberColumn(column.name, Kind.NUMBER, scores)

    def score(self, column: TermColumn) -> NumberColumn:
        scores = self.encoder.transform(Records((column,))) @ self.coefficients + self.intercept
        return NumberColumn(column.name, Kind.NUMBER, scores)
