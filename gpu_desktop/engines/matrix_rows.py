"""A training set as a classifier's matrix, cut down to a size that can be fitted many times over."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.classifiers import CLASSIFIERS, FittedClassifier
from gpu_desktop.engines.coded_rows import sampling_notes
from gpu_desktop.engines.settings import Choice
from gpu_desktop.features.matrix import MOST_CATEGORIES, Matrix, MatrixEncoder
from gpu_desktop.features.records import Records, TermColumn
from gpu_desktop.features.screening import screening_note, telling_columns
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine

MOST_KNOWN = 5000
MOST_OTHERS = 10_000
_MOST_CELLS = 4_000_000  # not counting text, which is sparse

CLASSIFIER = Choice(
    "classifier",
    "Classifier",
    "The classifier inside. The linear ones suit text and few positives; trees find columns that act together.",
    CLASSIFIERS,
    takes_classifier=True,
)


@dataclass(frozen=True, eq=False)
class MatrixRows:
    encoder: MatrixEncoder
    matrix: Matrix
    sample: TrainingSet  # the rows of the matrix
    positions: Ints  # of those rows in the whole training set
    weights: Floats  # how many rows of the whole training set each stands for
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ClassifierModel(Model):
    """One classifier, with its scores put on a common scale by a straight line."""

    encoder: MatrixEncoder
    classifier: FittedClassifier
    line: PlattLine
    threshold: float = field()  # without the default of `Model`
    row_notes: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        if self.classifier.columns is None:
            return self.row_notes
        offered = len(self.encoder.owners)
        return (*self.row_notes, screening_note(len(self.classifier.columns), offered, "numbers, categories and words"))

    def score_block(self, records: Records) -> Floats:
        return self.line(self.classifier.score(self.encoder.transform(records)))


def encode_rows(training: TrainingSet, seed: int, progress: Progress) -> MatrixRows:
    positions = training.sample_rows(MOST_KNOWN, MOST_OTHERS, seed)
    sample = training.take(positions)
    notes = sampling_notes(training, sample)
    progress.check()
    encoder, offered = MatrixEncoder.fit(sample.records, sample.known), len(sample.records.columns)
    progress.check()
    if len(kept := _affordable_columns(sample, np.bincount(encoder.owners))) < offered:
        notes += (screening_note(len(kept), offered, "columns"),)
        encoder = MatrixEncoder.fit(sample.records, sample.known, kept)
    progress.check()
    weights = np.bincount(training.strata)[sample.strata] / np.bincount(sample.strata)[sample.strata]
    return MatrixRows(encoder, encoder.transform(sample.records), sample, positions, weights, notes)


def _affordable_columns(sample: TrainingSet, widths: Ints) -> list[int]:
    """Return the text columns, and as many of the most telling others as the matrix has room for."""
    text = np.array([isinstance(column, TermColumn) for column in sample.records.columns])
    room = max(_MOST_CELLS // len(sample), MOST_CATEGORIES + 1)
    others = np.flatnonzero(~text)
    if widths[others].sum() <= room:
        return list(range(len(widths)))
    most = max(int(room / widths[others].mean()), 1)
    telling = others[telling_columns(sample.records.select(others.tolist()), sample.known, most, room=4 * room)]
    return sorted([*np.flatnonzero(text).tolist(), *telling.tolist()])
