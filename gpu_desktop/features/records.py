"""Rows as the methods see them: typed columns, not yet binned or encoded."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Texts
from gpu_desktop.features.terms import Terms
from gpu_desktop.tables.columns.spec import Kind

MISSING = -1


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """Numbers, or dates as days since 1970. NaN is a missing cell."""

    name: str
    kind: Kind
    values: Floats


@dataclass(frozen=True, eq=False)
class Levels:
    """The distinct texts of a category column, shared by every subset of its rows."""

    texts: Texts

    @cached_property
    def index(self) -> dict[str, int]:
        return {text: code for code, text in enumerate(self.texts)}


@dataclass(frozen=True, eq=False)
class CategoryColumn:
    """`values` are positions in `levels.texts`, or MISSING."""

    name: str
    kind: Kind
    values: Ints
    levels: Levels


@dataclass(frozen=True, eq=False)
class TermColumn:
    """Free text, or several values a cell. `values` are rows of `terms.counts`."""

    name: str
    kind: Kind
    values: Ints
    terms: Terms


Column = NumberColumn | CategoryColumn | TermColumn


@dataclass(frozen=True, eq=False)
class Records:
    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def take(self, rows: np.ndarray | slice) -> Records:
        """Return the rows picked by positions, a mask or a slice."""
        rows = positions(rows) if isinstance(rows, np.ndarray) else rows
        return Records(tuple(with_values(column, column.values[rows]) for column in self.columns))

    def select(self, columns: Sequence[int]) -> Records:
        return Records(tuple(self.columns[index] for index in columns))


def positions(rows: np.ndarray) -> Ints:
    """Turn a mask into positions once, as numpy would scan it again for every column."""
    return np.flatnonzero(rows) if rows.dtype == bool else rows


def with_values(column: Column, values: np.ndarray) -> Column:
    return replace(column, values=values)  # type: ignore[arg-type]  # mypy wants floats and integers at once
