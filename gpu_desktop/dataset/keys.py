"""Keys by which a record is found again in a later version of its table.

A key is "id:", the record's ID, "#" and which occurrence of that ID it is. A row without an ID has "cells:" and a hash
of its cells instead. Projects store keys, so none of this may ever change.
"""

from collections.abc import Collection, Sequence
from hashlib import blake2b

import numpy as np

from gpu_desktop.base.arrays import Ints, Texts
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.columns.values import texts_where
from gpu_desktop.tables.table import Table, TextColumn


def record_keys(
    table: Table, id_column: str | None, rows: Ints | Sequence[int], ignore: Collection[str] = ()
) -> list[str]:
    rows = np.asarray(rows, dtype=np.intp)
    columns = _hashed_columns(table, ignore)
    keys = np.empty(len(rows), dtype=object)
    named = np.zeros(len(rows), dtype=bool)
    if id_column is not None:
        ids = table.column(id_column)
        named = ids.cells(rows) != ""
        alike = _rows_like(rows[named], [ids], len(table))
        occurrences = count_occurrences(ids.codes[alike])[np.searchsorted(alike, rows[named])]
        keys[named] = [f"id:{text}#{count}" for text, count in zip(ids.cells(rows[named]), occurrences, strict=True)]
    if not named.all():
        alike = _rows_like(rows[~named], columns, len(table))
        hashes = _row_hashes(columns, alike, UNWATCHED)
        wanted = np.searchsorted(alike, rows[~named])
        pairs = zip(hashes[wanted].tolist(), count_occurrences(hashes)[wanted].tolist(), strict=True)
        keys[~named] = [f"cells:{value:016x}#{count}" for value, count in pairs]
    return keys.tolist()


def find_keys(
    table: Table,
    id_column: str | None,
    keys: Sequence[str],
    ignore: Collection[str] = (),
    progress: Progress = UNWATCHED,
) -> Ints:
    """Return the row of each key, or -1 where the table has no such record."""
    stems = {key.rpartition("#")[0] for key in keys}
    found: dict[str, int] = {}
    if id_column is not None and (wanted := {stem[3:] for stem in stems if stem.startswith("id:")}):
        ids = table.column(id_column)
        rows = np.flatnonzero(texts_where(ids.texts, wanted.__contains__, progress)[ids.codes])
        found.update(zip(record_keys(table, id_column, rows), rows.tolist(), strict=True))
    if wanted := {stem[6:] for stem in stems if stem.startswith("cells:")}:
        hashes = _row_hashes(_hashed_columns(table, ignore), np.arange(len(table)), progress)
        values = [int(text, 16) for text in wanted if len(text) == 16 and not text.strip("0123456789abcdef")]
        rows = np.flatnonzero(np.isin(hashes, np.array(values, dtype=np.uint64)))
        for row, value, count in zip(
            rows.tolist(), hashes[rows].tolist(), count_occurrences(hashes[rows]), strict=True
        ):
            found[f"cells:{value:016x}#{count}"] = row
    return np.array([found.get(key, -1) for key in keys], dtype=np.intp)


def count_occurrences(values: Ints) -> Ints:
    """Return 1 for the first of each value, 2 for the second, and so on."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    occurrences = np.empty(len(values), dtype=np.intp)
    occurrences[order] = np.arange(1, len(values) + 1) - np.searchsorted(ordered, ordered)
    return occurrences


def _hashed_columns(table: Table, ignore: Collection[str]) -> list[TextColumn]:
    return [column for column in table.columns if column.name not in ignore]


def _rows_like(rows: Ints, columns: Sequence[TextColumn], count: int) -> Ints:
    """Return, in order, a few rows that include all those equal to any of `rows` in these columns."""
    alike = np.arange(rows.max(initial=-1) + 1, dtype=np.min_scalar_type(-count))
    for column in sorted(columns, key=lambda column: -len(column.texts)):
        wanted = np.zeros(len(column.texts), dtype=bool)
        wanted[column.codes[rows]] = True
        alike = alike[wanted[column.codes[alike]]]
    return alike


def _row_hashes(columns: Sequence[TextColumn], rows: Ints, progress: Progress) -> Ints:
    """Add up a hash of each filled cell with its column's name, so that the order of the columns does not matter."""
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for column in progress.over(columns):
        codes = column.codes[rows]
        used = np.zeros(len(column.texts), dtype=bool)
        used[codes] = True
        of_text = np.zeros(len(used), dtype=np.uint64)
        of_text[used] = _cell_hashes(column.name, column.texts[used], progress)
        hashes += of_text[codes]
    return hashes


def _cell_hashes(name: str, texts: Texts, progress: Progress) -> Ints:
    digests = bytearray()
    for block in blocks(len(texts), 20_000):
        progress.check()
        for text in texts[block]:
            cell = f"{name}\0{text}".encode(errors="surrogatepass")
            digests += blake2b(cell, digest_size=8).digest() if text else bytes(8)
    return np.frombuffer(digests, dtype="<u8")
