"""Rows that only carry on a text of the record above, as the second lines of a bank statement do."""

from collections.abc import Sequence

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.tables.cells import tidy
from gpu_desktop.tables.layout.contents import COLUMNS_JUDGED, contents_of, filled_rows
from gpu_desktop.tables.table import TextColumn

_FEWEST = 3  # fewer are more likely records with little in them


def find_continuations(columns: Sequence[TextColumn]) -> dict[int, int]:
    """Return each such row with its record's. It has no first cell, figure or code, and its record has all it has."""
    starts = filled_rows(columns[0])
    if starts.all() or starts.mean() < 0.1 or not 3 <= len(columns) <= COLUMNS_JUDGED:
        return {}
    filled = np.array([filled_rows(column) for column in columns])
    contents = contents_of(columns, np.flatnonzero(starts))
    has_figures = np.array([column.has_figures for column in contents])
    is_own = has_figures | [column.has_codes for column in contents]  # only a record has an amount or an ID
    fill = filled.sum(axis=0)
    continues = ~starts & (fill <= 2) & ~filled[is_own].any(axis=0)
    rows: Ints = np.flatnonzero(continues)
    records = np.maximum.accumulate(np.where(continues, 0, np.arange(len(starts))))[rows]
    follows = (fill[records] >= 3) & (filled[:, records] >= filled[:, rows]).all(axis=0)
    # Headings look the same, but the first of them stands above all records.
    if continues[0] or not has_figures.any() or follows.sum() < max(0.9 * len(rows), _FEWEST):
        return {}
    return dict(zip(rows[follows].tolist(), records[follows].tolist(), strict=True))


def joined(column: TextColumn, continuations: dict[int, int]) -> TextColumn:
    """Return the column with each continued text added to its record's cell."""
    if not filled_rows(column)[list(continuations)].any():
        return column
    cells = column.cells()
    for row, record in continuations.items():
        cells[record] = f"{tidy(cells[record])} {tidy(cells[row])}".rstrip()
    return TextColumn.from_cells(column.name, cells)
