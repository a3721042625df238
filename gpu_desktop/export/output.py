"""The columns of a table that is to be written, in any format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import AnyStr

import numpy as np
from numpy.typing import NDArray

from gpu_desktop.base.arrays import Floats, Ints, Texts
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.table import TextColumn

_BLOCK_CELLS = 100_000
_BLOCK_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class CsvOptions:
    separator: str | None = None  # None: a tab in .tsv, .tab and .txt; else a comma, or a semicolon with decimal commas
    decimal: str | None = None  # None: a point in computed numbers, and the user's numbers as they came


@dataclass(frozen=True, eq=False)
class NumberOutput:
    """Computed numbers. NaN is an empty cell; without `decimals`, every digit is written."""

    name: str
    values: Floats | Ints
    decimals: int | None = None

    def __len__(self) -> int:
        return len(self.values)

    def texts(self, block: slice) -> list[str]:
        if (places := self.fixed_point(block)) is not None:
            return np.pad(places, ((0, 0), (1, 0)), constant_values=ord(" ")).tobytes().decode().split()
        values = self.values[block]
        texts = list(map(repr if self.decimals is None else f"%.{self.decimals}f".__mod__, values.tolist()))
        for position in np.flatnonzero(~np.isfinite(values)):
            texts[position] = ""
        return texts

    def fixed_point(self, block: slice) -> NDArray[np.uint8] | None:
        """Spell all numbers at once, a place at a time, as rows of bytes with leading blanks; None if some defy it."""
        values = self.values[block]
        decimals = self.decimals if values.dtype.kind == "f" else 0
        if decimals is None or not np.abs(values).max(initial=0) < 10.0 ** (15 - decimals):
            return None
        rest = np.rint(np.abs(values) * 10.0**decimals).astype(np.int64)
        needs_sign = (values < 0) & (rest > 0)
        places: list[np.ndarray] = []
        while len(places) <= decimals or rest.any() or needs_sign.any():
            higher = rest // 10
            digits = (rest - 10 * higher).astype(np.uint8) + ord("0")
            if len(places) > decimals:
                digits[rest == 0] = ord(" ")
                digits[needs_sign & (rest == 0)] = ord("-")
                needs_sign &= rest > 0
            places.append(digits)
            rest = higher
        if decimals:
            places.insert(decimals, np.full(len(values), ord("."), dtype=np.uint8))
        return np.stack(places[::-1], axis=1)


@dataclass(frozen=True, eq=False)
class TextOutput:
    """The cells of a column in the given rows, or in all. Its spec tells whether they are IDs, numbers or dates."""

    name: str
    column: TextColumn
    rows: Ints | None = None
    spec: ColumnSpec | None = None

    def __len__(self) -> int:
        return len(self.column if self.rows is None else self.rows)

    @property
    def is_id(self) -> bool:
        return self.spec is not None and self.spec.role is Role.ID

    def holds(self, kind: Kind) -> bool:
        return self.spec is not None and self.spec.kind is kind and not self.spec.question and not self.is_id

    def codes(self, block: slice) -> Ints:
        return self.column.codes[block if self.rows is None else self.rows[block]]


Output = NumberOutput | TextOutput
Cells = Callable[[slice], list[str]]  # a column's cells for a block of rows, as the file spells them


def spelled_once(output: TextOutput, spell: Callable[[Ints], Texts | list[str]]) -> Cells:
    """Spell each distinct text only once, where texts repeat. `spell` takes their codes."""
    count = len(output.column.texts)
    if count > len(output) / 2:
        return lambda block: list(spell(output.codes(block)))
    spelled = np.empty(count, dtype=object)
    done = np.zeros(count, dtype=bool)

    def cells(block: slice) -> list[str]:
        codes = output.codes(block)
        new = np.unique(codes[~done[codes]])
        if len(new):
            spelled[new], done[new] = spell(new), True
        return spelled[codes].tolist()

    return cells


def in_blocks(spell: Callable[[slice], AnyStr], count: int, width: int, progress: Progress) -> Iterator[AnyStr]:
    """Spell `count` rows of `width` cells in blocks that are small enough to be quick, however long the cells are."""
    start, size = 0, 20
    while start < count:
        progress.update(start / count)
        text = spell(slice(start, min(start + size, count)))
        yield text
        start += size
        fitting = _BLOCK_CHARACTERS * size // (len(text) + 1)
        size = max(min(max(_BLOCK_CELLS // width, 200), fitting, 8 * size), 1)
    progress.update(1.0)
