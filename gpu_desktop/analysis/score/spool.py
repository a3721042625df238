"""Sorting scored rows on disk. SQLite does the sorting, in memory that does not grow with the table."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.table import Table, TextColumn

_CELLS_IN_A_BLOCK = 100_000
_FEWEST_ROWS_IN_A_PART = 1000


class Spool:
    """Takes chunks of a table with their scores, and gives back all rows, or the `top` best, in order."""

    def __init__(self, database: sqlite3.Connection, top: int | None, progress: Progress) -> None:
        self._database, self._top, self._progress = database, top, progress
        self._name = ""
        self._names: list[str] = []
        self._best: Floats = np.empty(0)  # the `top` best scores so far, falling
        self.count = 0
        database.executescript(
            "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "CREATE TABLE spool (row INTEGER PRIMARY KEY, score REAL, cells TEXT);"
        )

    def add(self, chunk: Table, scores: Floats) -> None:
        self._name, self._names = chunk.name, chunk.names
        rows = np.arange(len(chunk)) if self._top is None else self._contenders(scores, self._top)
        for block in blocks(len(rows), _CELLS_IN_A_BLOCK // len(self._names) + 1):
            self._progress.check()
            picked = rows[block]
            cells = map(json.dumps, zip(*(column.cells(picked) for column in chunk.columns), strict=True))
            entries = zip((self.count + picked).tolist(), scores[picked].tolist(), cells, strict=True)
            self._database.executemany("INSERT INTO spool VALUES (?, ?, ?)", entries)
        self.count += len(chunk)

    def best_first(self, progress: Progress) -> Iterator[tuple[Table, Ints, Floats]]:
        """Yield the rows in parts: their cells, their places in the file and their scores."""
        total = min(self._top or self.count, self.count)
        # With a LIMIT, SQLite would sort through a tree, which is slower than its merge sort.
        cursor = self._database.execute("SELECT row, score, cells FROM spool ORDER BY score DESC, row")
        size = max(_CELLS_IN_A_BLOCK // len(self._names), _FEWEST_ROWS_IN_A_PART)
        for part in progress.over(blocks(total, size)):
            rows, scores, cells = zip(*cursor.fetchmany(part.stop - part.start), strict=True)
            columns = map(TextColumn.from_cells, self._names, zip(*map(json.loads, cells), strict=True))
            yield Table(self._name, tuple(columns)), np.array(rows), np.array(scores)

    def _contenders(self, scores: Floats, top: int) -> Ints:
        """Return the rows of a chunk that enter the top, and drop those that they push out."""
        together = np.concatenate([self._best, scores])
        best = np.argsort(-together, kind="stable")[:top]
        entering = np.sort(best[best >= len(self._best)]) - len(self._best)
        self._best = together[best]
        if len(entering):
            self._database.execute("DELETE FROM spool WHERE score < ?", (float(self._best[-1]),))
        return entering


@contextmanager
def temporary_spool(top: int | None, progress: Progress) -> Iterator[Spool]:
    # A database without a name lives in a temporary file, which SQLite removes however the process ends.
    with closing(sqlite3.connect("")) as database:
        if progress.should_stop is not None:
            database.set_progress_handler(progress.should_stop, 100_000)
        try:
            yield Spool(database, top, progress)
        except sqlite3.OperationalError as error:
            progress.check()  # a cancel reaches us as an interrupted query
            raise InputError(
                f"Cannot sort the rows in the system's temporary folder: {error}. "
                "Free some disk space, or ask for the top rows only."
            ) from error
