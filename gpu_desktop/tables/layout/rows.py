"""Rows on their way from a file to a table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.cells import PADDING
from gpu_desktop.tables.table import TextColumn, code_type

CHUNK_CELLS = 1_000_000
CHUNK_CHARACTERS = 30_000_000


class Skip(StrEnum):
    """Why a row is no record. The values are shown to the user."""

    EMPTY = "empty"
    COMMENT = "comment"
    SEPARATOR = "names the separator"
    ABOVE = "above the table"
    SUBHEADER = "below the header"
    REPEATED_HEADER = "repeated header"
    HEADING = "heading"
    TOTALS = "totals"
    BELOW = "below the table"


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

    def has_row(self, cells: Sequence[str]) -> bool:
        rows: Ints = np.arange(len(self.lines))
        for column in reversed(range(len(cells))):
            codes = self.codes[column, rows]
            present = np.flatnonzero(np.bincount(codes)).tolist()
            rows = rows[np.isin(codes, [code for code in present if self.texts[code].strip(PADDING) == cells[column]])]
            if not len(rows):
                return False
        return True


class GrowingColumns:
    """Columns that grow batch by batch, each distinct text held once."""

    def __init__(self, width: int) -> None:
        self.rows = 0
        self._characters = 0
        self._seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
        self._pieces: list[list[Ints]] = [[] for _ in range(width)]
        self._lines: list[Ints] = []

    def add(self, batch: Batch) -> None:
        codes: list[int] = []
        for seen, end in zip(self._seen, batch.ends, strict=True):
            codes += map(seen.__getitem__, batch.texts[len(codes) : end])
        recoded = np.array(codes, dtype=np.int32)[batch.codes]
        for seen, pieces, piece in zip(self._seen, self._pieces, recoded, strict=True):
            pieces.append(piece.astype(code_type(len(seen))))
        self._lines.append(batch.lines)
        self.rows += len(batch.lines)
        self._characters += sum(map(len, batch.texts))

    def is_chunk(self) -> bool:
        return self.rows * len(self._seen) >= CHUNK_CELLS or self._characters >= CHUNK_CHARACTERS

    def finish(self, progress: Progress) -> tuple[list[TextColumn], Ints]:
        """Return the columns, still unnamed, and the line on which each row starts."""
        columns = []
        for seen, pieces in zip(self._seen, self._pieces, strict=True):
            progress.check()
            columns.append(TextColumn("", np.concatenate(pieces), np.fromiter(seen, dtype=object, count=len(seen))))
            seen.clear()
            pieces.clear()
        return columns, np.concatenate(self._lines)


class LineList(list[int]):
    """The lines that share a fault."""

    def __str__(self) -> str:
        more = f" and {len(self) - 5:,} more" if len(self) > 5 else ""
        return f"line{'s' * (len(self) > 1)} {', '.join(map(str, self[:5]))}{more}"
