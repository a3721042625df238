"""Columns that grow batch by batch, each distinct text held once."""

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.layout.rows import Batch
from gpu_desktop.tables.table import TextColumn, code_type

CHUNK_CELLS = 1_000_000
CHUNK_CHARACTERS = 30_000_000


class GrowingColumns:
    def __init__(self, width: int) -> None:
        self.rows = 0
        self._characters = 0
        self._seen: list[dict[str, int]] = [{} for _ in range(width)]
        self._pieces: list[list[Ints]] = [[] for _ in range(width)]
        self._lines: list[Ints] = []

    def add(self, batch: Batch) -> None:
        codes: list[int] = []
        for seen, end in zip(self._seen, batch.ends, strict=True):
            codes += [seen.setdefault(text, len(seen)) for text in batch.texts[len(codes) : end]]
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
