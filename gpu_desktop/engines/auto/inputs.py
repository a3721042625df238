"""From records to what the members see: a dense matrix of bounded width, and one score for all the words."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.text_model import TextModel
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.features.records import NumberColumn, Records, TermColumn
from gpu_desktop.features.screening import screening_note, telling_columns
from gpu_desktop.features.tf_idf import has_text
from gpu_desktop.features.training import TrainingSet

_MOST_COLUMNS = 120
_MOST_WIDTH = 500
_KNEE = 0.4  # about the lowest and the highest fifth of a number lie beyond it


@dataclass(frozen=True, eq=False)
class Inputs:
    matrix: Floats
    owners: Ints  # for each column of the matrix, its column in the whole table
    numeric: Mask  # which columns of the matrix hold numbers, not indicators
    words: Floats | None

    @cached_property
    def hinged(self) -> Floats:
        """The matrix, and three hinges for each number, at which a linear model can bend."""
        numbers = self.matrix[:, self.numeric]
        hinges = np.maximum(numbers - _KNEE, 0), np.abs(numbers) / 2, np.minimum(numbers + _KNEE, 0)
        return np.hstack([self.matrix, *hinges])

    @property
    def hinged_owners(self) -> Ints:
        return np.concatenate([self.owners, np.tile(self.owners[self.numeric], 3)])

    def without(self, column: int | None) -> Inputs:
        if column is None:
            return self
        kept = self.owners != column
        return Inputs(np.ascontiguousarray(self.matrix[:, kept]), self.owners[kept], self.numeric[kept], self.words)


@dataclass(frozen=True, eq=False)
class InputEncoder:
    columns: list[int]  # those in the matrix
    matrix_encoder: MatrixEncoder
    text_model: TextModel | None
    notes: tuple[str, ...]

    @classmethod
    def fit(cls, sample: TrainingSet, needed: list[int], seed: int, progress: Progress) -> tuple[InputEncoder, Inputs]:
        """Return the encoder and the inputs of the sample, whose words are scored as if unseen."""
        kept = plain = plain_columns(sample.records)
        if plain:
            wanted, records = [plain.index(column) for column in needed], sample.records.select(plain)
            kept = [
                plain[at] for at in telling_columns(records, sample.known, _MOST_COLUMNS, wanted, progress, _MOST_WIDTH)
            ]
        notes = (screening_note(len(kept), len(plain), "columns"),) if len(kept) < len(plain) else ()
        text_model = TextModel.fit(sample, seed, progress) if has_text(sample.records) else None
        encoder = cls(kept, MatrixEncoder.fit(sample.records, sample.known, kept), text_model, notes)
        return encoder, replace(
            encoder.without_words(sample.records), words=text_model.held_out if text_model else None
        )

    def transform(self, records: Records) -> Inputs:
        return replace(self.without_words(records), words=self.text_model.score(records) if self.text_model else None)

    def without_words(self, records: Records) -> Inputs:
        if not self.columns:
            return Inputs(np.empty((len(records), 0), np.float32), np.empty(0, int), np.empty(0, bool), None)
        owners = self.matrix_encoder.owners
        is_number = np.array([isinstance(column, NumberColumn) for column in records.columns])
        numeric = is_number[owners] & (np.diff(owners, prepend=-1) != 0)  # a number's second column marks missing cells
        matrix = self.matrix_encoder.transform(records)
        # Two categories are then as far apart as two numbers typically are.
        matrix *= np.where(numeric, 1, np.sqrt(0.5)).astype(np.float32)
        return Inputs(matrix, owners, numeric, None)


def plain_columns(records: Records) -> list[int]:
    return [at for at, column in enumerate(records.columns) if not isinstance(column, TermColumn)]
