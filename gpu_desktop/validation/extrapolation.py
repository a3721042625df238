"""Rows whose conditions lie outside those that were learned from, as in a MESS map (Elith and others, 2010)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.features.records import MISSING, CategoryColumn, NumberColumn, Records
from gpu_desktop.validation.splitters.base import Split

_MARGIN = 0.02  # of the learned range: some row always lies just past the end of a sample


@dataclass(frozen=True)
class Envelope:
    """What a model has seen of each column, by the column's position."""

    ranges: dict[int, tuple[float, float]]
    categories: dict[int, set[str]]

    @classmethod
    def of(cls, records: Records, rows: Mask | bool = True) -> Envelope:
        ranges, categories = {}, {}
        for at, column in enumerate(records.columns):
            if isinstance(column, NumberColumn):
                low = np.fmin.reduce(column.values, where=rows, initial=np.inf)
                high = np.fmax.reduce(column.values, where=rows, initial=-np.inf)
                margin = _MARGIN * max(high - low, 0)
                ranges[at] = float(low - margin), float(high + margin)
            elif isinstance(column, CategoryColumn):
                seen = np.bincount(column.values[rows & (column.values != MISSING)])
                categories[at] = set(column.levels.texts[np.flatnonzero(seen)])
        return cls(ranges, categories)

    def outside(self, records: Records) -> Mask:
        """Mark the records with a number beyond its range, or with a new category. A missing cell is neither."""
        found = np.zeros(len(records), dtype=bool)
        for at, column in enumerate(records.columns):
            if at in self.ranges:
                found |= (column.values < self.ranges[at][0]) | (column.values > self.ranges[at][1])
            elif isinstance(column, CategoryColumn):
                is_new = [text not in self.categories[at] for text in column.levels.texts]
                found |= np.array([*is_new, False])[column.values]
        return found


def outside_their_folds(records: Records, splits: Sequence[Split]) -> Ints:
    """Return the rows that lie outside what the model that scored them had seen."""
    found = np.zeros(len(records), dtype=bool)
    for train, test in splits:
        found |= test & Envelope.of(records, train).outside(records)
    return np.flatnonzero(found)
