"""From records to what the members see: codes for counting, and a dense matrix of bounded width."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.auto.text import TextScorer
from gpu_desktop.features.codes import Discretizer
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.features.records import NumberColumn, Records, TermColumn
from gpu_desktop.features.screening import telling_columns
from gpu_desktop.features.training import TrainingSet

BINS = 8
_MOST_COLUMNS = 200
_MOST_WIDTH = 500


@dataclass(frozen=True, eq=False)
class Inputs:
    """The owners are positions of columns in the whole table."""

    codes: Ints
    cardinalities: tuple[int, ...]
    code_owners: Ints
    matrix: Floats
    matrix_owners: Ints
    numeric: Mask  # which columns of the matrix hold numbers, not indicators

    @cached_property
    def curved(self) -> Floats:
        """The matrix, and each number's distance from its middle, so that a linear model can bend there."""
        return np.hstack([self.matrix, np.abs(self.matrix[:, self.numeric])])

    def without(self, column: int | None) -> Inputs:
        if column is None:
            return self
        coded, kept = self.code_owners != column, self.matrix_owners != column
        return Inputs(
            self.codes[:, coded],
            tuple(np.array(self.cardinalities)[coded].tolist()),
            self.code_owners[coded],
            np.ascontiguousarray(self.matrix[:, kept]),
            self.matrix_owners[kept],
            self.numeric[kept],
        )

    def states_of(self, column: int) -> Ints:
        return self.codes[:, self.code_owners == column][:, 0]


@dataclass(frozen=True, eq=False)
class InputEncoder:
    """Each text column first becomes one number: the score that a linear model gives its words."""

    columns: list[int]  # those that were kept
    texts: dict[int, TextScorer]
    discretizer: Discretizer
    matrix_encoder: MatrixEncoder

    @classmethod
    def fit(cls, sample: TrainingSet, needed: list[int], seed: int, progress: Progress) -> tuple[InputEncoder, Inputs]:
        """Return the encoder and the inputs of the sample, whose texts are scored by models that did not see them."""
        columns, texts = list(sample.records.columns), {}
        for position, column in enumerate(columns):
            if isinstance(column, TermColumn):
                texts[position], columns[position] = TextScorer.fit(column, sample, seed, progress)
        records = Records(tuple(columns))
        kept = telling_columns(records, sample.known, _MOST_COLUMNS, needed, progress, _MOST_WIDTH)
        records = records.select(kept)
        encoder = cls(
            kept, texts, Discretizer.fit(records, sample.known, BINS), MatrixEncoder.fit(records, sample.known)
        )
        return encoder, encoder._encode(records)

    def transform(self, records: Records) -> Inputs:
        columns = [
            self.texts[position].score(column) if isinstance(column, TermColumn) else column
            for position, column in zip(self.columns, records.select(self.columns).columns, strict=True)
        ]
        return self._encode(Records(tuple(columns)))

    def _encode(self, records: Records) -> Inputs:
        owners, columns = self.matrix_encoder.owners, np.array(self.columns)
        is_number = np.array([isinstance(column, NumberColumn) for column in records.columns])
        numeric = is_number[owners] & (np.diff(owners, prepend=-1) > 0)  # a number's second column marks missing cells
        matrix = self.matrix_encoder.transform(records)
        # Two categories are then as far apart as two numbers typically are.
        matrix *= np.where(numeric, 1, np.sqrt(0.5)).astype(np.float32)
        codes = self.discretizer.transform(records)
        return Inputs(codes, self.discretizer.cardinalities, columns, matrix, columns[owners], numeric)
