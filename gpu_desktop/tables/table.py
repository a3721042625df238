"""A table as the user's file has it: named columns of text cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask, Texts
from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.tables.cells import name_key
from gpu_desktop.tables.options import Reading


def code_type(size: int) -> np.dtype:
    """Return the smallest signed type that can number `size` texts."""
    return np.min_scalar_type(-size - 1)


@dataclass(frozen=True, eq=False)
class TextColumn:
    """One column, with each distinct text held once: the cell in row `i` is `texts[codes[i]]`. Empty cells are ""."""

    name: str
    codes: Ints
    texts: Texts

    @classmethod
    def from_cells(cls, name: str, cells: Iterable[str]) -> TextColumn:
        seen: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, cells), dtype=np.int32)
        return cls(name, codes, np.array(list(seen), dtype=object))

    def __len__(self) -> int:
        return len(self.codes)

    def cell(self, row: int) -> str:
        return str(self.texts[self.codes[row]])

    def cells(self, rows: Ints | slice = slice(None)) -> Texts:
        return self.texts[self.codes[rows]]

    def only(self, rows: Mask | Ints) -> TextColumn:
        """Return the column with just these rows, and just the texts that they hold."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        return TextColumn(self.name, (np.cumsum(used) - 1).astype(codes.dtype)[codes], self.texts[used])

    def counts(self) -> Ints:
        """Return how many rows hold each of `texts`."""
        return np.bincount(self.codes, minlength=len(self.texts))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length and distinct names. `name` is what messages call it; `path` is where it came from."""

    name: str
    columns: tuple[TextColumn, ...]
    path: Path | None = None
    reading: Reading = field(default_factory=Reading)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, name: str) -> TextColumn | None:
        """Return the column of that name, or else the only one that differs from it just in case or spacing."""
        for column in self.columns:
            if column.name == name:
                return column
        key = name_key(name)
        alike = [column for column in self.columns if name_key(column.name) == key]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> TextColumn:
        column = self.find(name)
        if column is None:
            raise InputError(f"{self.name} has no column {quoted(name)}. Its columns are {listed(self.names, 12)}.")
        return column
