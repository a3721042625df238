"""All of a table's text as one tf-idf, so that a word counts the same in a title and in an abstract."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from gpu_desktop.base.arrays import Floats
from gpu_desktop.features.records import Records, TermColumn
from gpu_desktop.features.terms import Terms, best_words
from gpu_desktop.tables.columns.spec import Kind

_MOST_WORDS = 60_000
_IDF_POWER = 0.75
_TAGS_BESIDE_TEXT = 0.4  # how much all columns of keywords or tags weigh, where there is prose too


@dataclass(frozen=True, eq=False)
class _Vocabulary:
    columns: list[int]
    words: list[str]
    rarity: Floats
    weight: float

    @classmethod
    def fit(cls, records: Records, columns: list[int], weight: float) -> _Vocabulary:
        held: Counter[str] = Counter()
        for column in _term_columns(records, columns):
            holding = column.terms.cells_holding(column.values)
            held.update(dict(zip(column.terms.words[holding > 0], holding[holding > 0].tolist(), strict=True)))
        everything = Terms(sparse.csr_matrix((0, len(held))), np.array(list(held), dtype=object))
        words = best_words(everything, np.array(list(held.values())), _MOST_WORDS) or [""]
        holding = np.bincount(_counts(records, columns, words).indices, minlength=len(words))
        return cls(
            columns, words, ((np.log((1 + len(records)) / (1 + holding)) + 1) ** _IDF_POWER).astype(np.float32), weight
        )

    def transform(self, records: Records) -> sparse.csr_matrix:
        counts = _counts(records, self.columns, self.words)
        counts.data = (1 + np.log(counts.data)) * self.rarity[counts.indices]
        counts.sort_indices()
        return normalize(counts, copy=False) * np.float32(self.weight) if len(records) else counts


@dataclass(frozen=True, eq=False)
class TfIdf:
    """Columns of prose share a vocabulary. Each column of several values a cell has its own."""

    _vocabularies: tuple[_Vocabulary, ...]

    @classmethod
    def fit(cls, records: Records) -> TfIdf:
        prose, tags = (
            [at for at, column in enumerate(records.columns) if column.kind is kind]
            for kind in (Kind.TEXT, Kind.VALUES)
        )
        weight = (_TAGS_BESIDE_TEXT if prose else 1) / np.sqrt(max(len(tags), 1))
        groups = [(prose, 1.0), *(([at], weight) for at in tags)]
        return cls(tuple(_Vocabulary.fit(records, columns, weight) for columns, weight in groups if columns))

    def transform(self, records: Records) -> sparse.csr_matrix:
        return sparse.hstack([each.transform(records) for each in self._vocabularies], format="csr")


def has_text(records: Records) -> bool:
    return any(isinstance(column, TermColumn) for column in records.columns)


def _term_columns(records: Records, columns: list[int]) -> list[TermColumn]:
    return [column for column in records.select(columns).columns if isinstance(column, TermColumn)]


def _counts(records: Records, columns: list[int], words: list[str]) -> sparse.csr_matrix:
    first, *others = (column.terms.count(column.values, words) for column in _term_columns(records, columns))
    return sum(others, first)
