"""Rows on their way from a file to a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.tables.cells import PADDING


class Row(NamedTuple):
    line: int  # where it starts in the file, counted from 1
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(cell.strip(PADDING) for cell in self.cells)

    @property
    def is_remark(self) -> bool:
        """Whether it starts as a comment or a code fence does."""
        return bool(self.cells) and self.cells[0].startswith(("#", "```"))

    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip(PADDING))]


@dataclass(frozen=True)
class Batch:
    """Rows of equal length. `codes[column, row]` points into `texts`, which lists one column's texts after another."""

    lines: Ints
    codes: Ints
    texts: list[str]
    ends: Sequence[int]  # where each column's texts end

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> Batch:
        texts = list(chain.from_iterable(zip(*(row.cells for row in rows), strict=True)))
        codes = np.arange(len(texts)).reshape(-1, len(rows))
        return cls(np.array([row.line for row in rows]), codes, texts, range(len(rows), len(texts) + 1, len(rows)))


class LineList:
    """The lines that share a fault: how many they are, and the first few."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[int] = []

    def add(self, line: int) -> None:
        self.count += 1
        if len(self.first) < 5:
            self.first.append(line)

    def __str__(self) -> str:
        shown = ", ".join(map(str, self.first))
        more = f" and {self.count - len(self.first):,} more" if self.count > len(self.first) else ""
        return f"line {shown}" if self.count == 1 else f"lines {shown}{more}"
