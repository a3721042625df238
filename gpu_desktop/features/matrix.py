"""From records to the matrix that classifiers see."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.special import ndtri
from sklearn.preprocessing import normalize

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.features.codes import Discretizer, one_hot
from gpu_desktop.features.records import Column, NumberColumn, Records, TermColumn
from gpu_desktop.features.terms import best_words

Matrix: TypeAlias = Floats | sparse.csr_matrix

MOST_CATEGORIES = 100
MOST_WORDS = 50_000
_KNOTS = 200


@dataclass(frozen=True, eq=False)
class _NormalScores:
    """Numbers by their rank, so that skew and outliers do no harm; and a mark for missing cells if there were any."""

    knots: Floats
    scores: Floats
    width: int

    @classmethod
    def fit(cls, column: NumberColumn) -> _NormalScores:
        present = np.sort(column.values[~np.isnan(column.values)])
        width = 1 + (len(present) < len(column.values))
        if not len(present):
            return cls(np.zeros(1), np.zeros(1), width)
        knots = np.unique(present[np.linspace(0, len(present) - 1, _KNOTS).round().astype(int)])
        ranks = (np.searchsorted(present, knots, "left") + np.searchsorted(present, knots, "right")) / 2
        # Halved, to weigh about as much as a category's indicators.
        return cls(knots, ndtri(ranks / len(present)).clip(-3, 3) / 2, width)

    def encode(self, column: NumberColumn) -> Floats:
        missing = np.isnan(column.values)
        scores = np.where(missing, 0.0, np.interp(column.values, self.knots, self.scores))
        return np.column_stack([scores, missing][: self.width]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class _Indicators:
    discretizer: Discretizer
    width: int

    @classmethod
    def fit(cls, column: Column, known: Mask) -> _Indicators:
        discretizer = Discretizer.fit(Records((column,)), known, most_states=MOST_CATEGORIES)
        return cls(discretizer, discretizer.cardinalities[0])

    def encode(self, column: Column) -> Floats:
        return one_hot(self.discretizer.transform(Records((column,))), [self.width])


@dataclass(frozen=True, eq=False)
class _TfIdf:
    words: list[str]
    rarity: Floats
    width: int

    @classmethod
    def fit(cls, column: TermColumn) -> _TfIdf:
        holding = column.terms.cells_holding(column.values)
        words = best_words(column.terms, holding * (holding > 1), MOST_WORDS)
        kept = holding[[column.terms.index[word] for word in words]]
        rarity = (np.log((1 + len(column.values)) / (1 + kept)) + 1).astype(np.float32)
        return cls(words, rarity, len(words)) if words else cls([""], np.ones(1, dtype=np.float32), 1)

    def encode(self, column: TermColumn) -> sparse.csr_matrix:
        counts = column.terms.count(column.values, self.words)
        counts.data = (1 + np.log(counts.data)) * self.rarity[counts.indices]
        counts.sort_indices()
        return normalize(counts, copy=False) if counts.shape[0] else counts


@dataclass(frozen=True, eq=False)
class MatrixEncoder:
    """Indicators for categories, normal scores for numbers, tf-idf for text. The matrix is sparse if there is text."""

    columns: Sequence[int]
    _rules: tuple[_NormalScores | _Indicators | _TfIdf, ...]

    @classmethod
    def fit(cls, records: Records, known: Mask, columns: Sequence[int] | None = None) -> MatrixEncoder:
        def learn(column: Column) -> _NormalScores | _Indicators | _TfIdf:
            if isinstance(column, NumberColumn):
                return _NormalScores.fit(column)
            return _TfIdf.fit(column) if isinstance(column, TermColumn) else _Indicators.fit(column, known)

        columns = range(len(records.columns)) if columns is None else columns
        return cls(columns, tuple(learn(records.columns[position]) for position in columns))

    @property
    def owners(self) -> Ints:
        """For each column of the matrix, the position of the records' column that it comes from."""
        return np.repeat(self.columns, [rule.width for rule in self._rules])

    def transform(self, records: Records) -> Matrix:
        """Return a float32 matrix with a row for each record."""
        parts = [
            rule.encode(column)  # type: ignore[arg-type]  # each rule was made for its column's type
            for rule, column in zip(self._rules, records.select(self.columns).columns, strict=True)
        ]
        if any(sparse.issparse(part) for part in parts):
            return sparse.hstack([sparse.csr_matrix(part) for part in parts], format="csr")
        return np.hstack(parts)
