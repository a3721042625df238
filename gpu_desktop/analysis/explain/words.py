"""Which of a row's words may be reasons, and where those that are stand in its text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.base.arrays import Floats, Texts
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Model
from gpu_desktop.features.records import Records, TermColumn
from gpu_desktop.features.terms import Terms, term_spans


class WordMerits:
    """Leaving out every word of every row would be slow, so the model is first asked about each word on its own."""

    def __init__(self, training: Records, index: int, usual_row: Records) -> None:
        column = training.columns[index]
        assert isinstance(column, TermColumn)
        holding = column.terms.cells_holding(column.values)
        # Of a word that only one row has, or that all have, nothing can have been learned.
        self._rarity = np.where(holding > 1, np.log(len(training) / holding.clip(1)), 0)
        self._terms, self._index, self._usual_row = column.terms, index, usual_row

    def of(self, records: Records, model: Model, progress: Progress) -> Floats:
        """Return a merit for each word of the column's terms; 0 for those that these records lack."""
        column = records.columns[self._index]
        assert isinstance(column, TermColumn)
        held = np.flatnonzero(column.terms.cells_holding(column.values))
        seen = np.array([self._terms.index.get(word, -1) for word in column.terms.words[held]], dtype=np.int64)
        merits = np.zeros(len(column.terms.words))
        merits[held] = np.append(self._rarity, 0)[seen]
        asked = np.flatnonzero(merits)
        scores = model.score(self._one_word_rows(column.terms.words[asked]), progress)
        merits[asked] *= np.abs(scores[:-1] - scores[-1])
        return merits

    def _one_word_rows(self, words: Texts) -> Records:
        """Return a usual row for each word, with that word as its only text, and a last one with no text."""
        cells = np.arange(len(words) + 1)
        terms = Terms(sparse.eye(len(cells), len(words), dtype=np.float32, format="csr"), words)
        return Records(
            tuple(
                replace(column, terms=terms, values=cells if at == self._index else np.full_like(cells, len(words)))
                if isinstance(column, TermColumn)
                else column
                for at, column in enumerate(self._usual_row.take(np.zeros_like(cells)).columns)
            )
        )


def highlighted(text: str, reasons: Sequence[Reason], separator: str | None = None) -> list[tuple[str, float]]:
    """Cut a cell into pieces, each with its effect: above 0 for the row, below 0 against it, 0 for all the rest.

    `separator` is that of a column with several values a cell. A word that counted is marked in any column.
    """
    effects: defaultdict[str | None, float] = defaultdict(float)
    for reason in reasons:
        effects[reason.word] += reason.effect
    pieces, done = [], 0
    for term, start, end in term_spans(text, separator):
        if term in effects:
            pieces += [(text[done:start], 0.0), (text[start:end], effects[term])]
            done = end
    return [piece for piece in [*pieces, (text[done:], 0.0)] if piece[0]]
