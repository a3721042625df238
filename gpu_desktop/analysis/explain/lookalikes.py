"""The known positives that a candidate most resembles. It needs no live model, so it works on a reopened project."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.parsing import table_records
from gpu_desktop.features.records import CategoryColumn, Column, NumberColumn, TermColumn

_MOST_COLUMNS = 30
_MOST_KNOWN = 20_000


@dataclass(frozen=True)
class Lookalike:
    row: int
    similarity: float  # 0 to 1


class Lookalikes:
    """Gower's similarity, with each column weighted by its influence on the score. Slow to build, quick to ask."""

    def __init__(self, ranking: Ranking, progress: Progress = UNWATCHED) -> None:
        influences = ranking.influences[:_MOST_COLUMNS]
        specs = [ranking.dataset.spec(influence.column) for influence in influences]
        self._columns = table_records(ranking.table, specs, progress).columns
        weights = np.array([influence.weight for influence in influences]) + 1e-9
        self._weights = weights / weights.sum()
        known = ranking.known_rows
        self._known = known[:: -(-len(known) // _MOST_KNOWN)]
        self._spreads = [_spread(column) for column in self._columns]

    def of(self, row: int, count: int = 3, confirmed: Sequence[int] = ()) -> tuple[Lookalike, ...]:
        """Rows `confirmed` in review count as known ones."""
        known = np.append(self._known, np.setdiff1d(np.array(confirmed, dtype=np.int64), row))
        similarity = np.zeros(len(known))
        for column, weight, spread in zip(self._columns, self._weights, self._spreads, strict=True):
            similarity += weight * _similarity(column, row, known, spread)
        nearest = np.argsort(-similarity, kind="stable")[:count]
        return tuple(Lookalike(int(known[at]), min(float(similarity[at]), 1.0)) for at in nearest)


def _spread(column: Column) -> Floats:
    """Return some of a number column's values in order; distance is then a difference in rank."""
    if not isinstance(column, NumberColumn):
        return np.empty(0)
    values = column.values[:: -(-len(column.values) // 5000)]
    return np.sort(values[~np.isnan(values)])


def _similarity(column: Column, row: int, known: Ints, spread: Floats) -> Floats:
    own, theirs = column.values[row], column.values[known]
    if isinstance(column, CategoryColumn):
        return (theirs == own).astype(float)
    if isinstance(column, TermColumn):
        own_words, their_words = column.terms.counts[[own]].sign(), column.terms.counts[theirs].sign()
        shared = (their_words @ own_words.T).toarray().ravel()
        return shared / np.sqrt(np.maximum(np.diff(their_words.indptr) * own_words.nnz, 1))
    if np.isnan(own):
        return np.isnan(theirs).astype(float)
    gap = np.abs(np.searchsorted(spread, theirs) - np.searchsorted(spread, own)) / max(len(spread), 1)
    return np.where(np.isnan(theirs), 0.0, 1 - gap)
