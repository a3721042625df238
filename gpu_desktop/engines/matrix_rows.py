"""A training set as a classifier's matrix, cut down to a size that can be fitted many times over."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.densities.screening import telling_variables
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.classifiers import CLASSIFIERS, FittedClassifier
from gpu_desktop.engines.coded_rows import sampling_notes, screening_note
from gpu_desktop.engines.settings import Choice
from gpu_desktop.features.codes import Discretizer
from gpu_desktop.features.matrix import MOST_CATEGORIES, Matrix, MatrixEncoder
from gpu_desktop.features.records import Records, TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine
from gpu_desktop.validation.folds import assign_folds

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
class Encoder:
    """Turns records into the matrix of the columns that were kept."""

    columns: list[int]
    matrix_encoder: MatrixEncoder

    def transform(self, records: Records) -> Matrix:
        return self.matrix_encoder.transform(records.select(self.columns))


@dataclass(frozen=True, eq=False)
class MatrixRows:
    encoder: Encoder
    matrix: Matrix
    sample: TrainingSet  # the rows of the matrix
    positions: Ints  # of those rows in the whole training set
    weights: Floats  # how many rows of the whole training set each stands for
    notes: tuple[str, ...]

    def inner_folds(self, count: int, seed: int) -> list[Mask]:
        """Return masks of rows to hold out in turn. Groups stay whole unless a side would then have no rows left."""
        known, groups = self.sample.known, self.sample.groups
        if groups is not None and min(len(np.unique(groups[side])) for side in (known, ~known)) >= 2:
            folds = assign_folds(known, count, seed, groups)
            if min(len(np.unique(folds[side])) for side in (known, ~known)) >= 2:
                return [folds == fold for fold in np.unique(folds)]
        folds = assign_folds(known, count, seed)
        return [folds == fold for fold in np.unique(folds)]


@dataclass(frozen=True, eq=False)
class ClassifierModel(Model):
    """One classifier, with its scores put on a common scale by a straight line."""

    encoder: Encoder
    classifier: FittedClassifier
    line: PlattLine
    cut: float
    row_notes: tuple[str, ...]

    @property
    def threshold(self) -> float:  # type: ignore[override]  # frozen, so read-only
        return self.cut

    @property
    def notes(self) -> tuple[str, ...]:
        if self.classifier.columns is None:
            return self.row_notes
        offered = len(self.encoder.matrix_encoder.owners)
        return (*self.row_notes, screening_note(len(self.classifier.columns), offered, "numbers, categories and words"))

    def score_block(self, records: Records) -> Floats:
        return self.line(self.classifier.score(self.encoder.transform(records)))


def encode_rows(training: TrainingSet, seed: int, progress: Progress) -> MatrixRows:
    positions = training.sample_rows(MOST_KNOWN, MOST_OTHERS, seed)
    sample = training.take(positions)
    notes = sampling_notes(training, sample)
    progress.check()
    columns = list(range(len(sample.records.columns)))
    encoder = Encoder(columns, MatrixEncoder.fit(sample.records, sample.known))
    progress.check()
    if len(kept := _affordable_columns(sample, np.bincount(encoder.matrix_encoder.owners))) < len(columns):
        notes += (screening_note(len(kept), len(columns), "columns"),)
        encoder = Encoder(kept, MatrixEncoder.fit(sample.records.select(kept), sample.known))
    progress.check()
    kinds, kinds_in_sample = (part.known + 2 * part.negative for part in (training, sample))
    weights = np.bincount(kinds)[kinds_in_sample] / np.bincount(kinds_in_sample)[kinds_in_sample]
    return MatrixRows(encoder, encoder.transform(sample.records), sample, positions, weights, notes)


def _affordable_columns(sample: TrainingSet, widths: Ints) -> list[int]:
    """Return the text columns, and as many of the most telling others as the matrix has room for."""
    text = np.array([isinstance(column, TermColumn) for column in sample.records.columns])
    room = max(_MOST_CELLS // len(sample), MOST_CATEGORIES + 1)
    others = np.flatnonzero(~text)
    if widths[others].sum() <= room:
        return list(range(len(widths)))
    records = sample.records.select(others.tolist())
    discretizer = Discretizer.fit(records, sample.known, bins=4)
    codes, sizes = discretizer.transform(records), discretizer.cardinalities
    most = max(int(room / widths[others].mean()), 1)
    telling = others[telling_variables(codes, sizes, sample.known, most, most_states=4 * room)]
    return sorted([*np.flatnonzero(text).tolist(), *telling.tolist()])
