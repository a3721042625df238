"""Comparing and joining the rows of two tables that have the same columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.keys import count_occurrences
from gpu_desktop.tables.columns.notation import format_of, with_format
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.columns.values import category_codes, distinct_numbers, parse_numbers, texts_where
from gpu_desktop.tables.options import NO_HEADER
from gpu_desktop.tables.table import Table, TextColumn, code_type


def aligned(second: Table, table: Table) -> Table:
    """Return the columns of `second` that `table` has too, under the names they have there."""
    unnamed = NO_HEADER in (second.reading.options.header_row, table.reading.options.header_row)
    if unnamed and len(second.columns) == len(table.columns):
        pairs = dict(zip(table.names, second.columns, strict=True))
    else:
        pairs = {name: column for name in table.names if (column := second.find(name)) is not None}
    return replace(second, columns=tuple(replace(column, name=name) for name, column in pairs.items()))


def check_formats(second: Table, specs: Sequence[ColumnSpec]) -> None:
    """Refuse numbers and dates that the main table's formats would misread."""
    for spec in specs:
        if format_of(spec):
            try:
                parse_numbers(second.column(spec.name), spec)
            except InputError as error:
                raise InputError(f"{second.name} does not write its values as the main table does. {error}") from error


def same_cells(
    table: Table, rows: Ints, second: Table, second_rows: Ints, specs: Sequence[ColumnSpec], progress: Progress
) -> Mask:
    same = np.ones(len(rows), dtype=bool)
    for spec in progress.over(specs):
        ours, theirs = _shared_codes(table.column(spec.name), second.column(spec.name), spec, progress)
        same &= ours[rows] == theirs[second_rows]
    return same


def match_cells(table: Table, second: Table, specs: Sequence[ColumnSpec], progress: Progress) -> Ints:
    """Return, for each row of `second`, a row of `table` with the same values, or -1. No row is matched twice."""
    rows = np.arange(len(table))
    groups = np.zeros(len(second) + len(table), dtype=np.int64)  # the rows of `second`, then those still like one
    for spec in progress.over(specs):
        ours, theirs = _shared_codes(table.column(spec.name), second.column(spec.name), spec, progress)
        keys = groups << 32 | np.concatenate([theirs, ours[rows]])
        wanted = np.unique(keys[: len(second)])
        groups = np.searchsorted(wanted, keys).clip(max=len(wanted) - 1)
        alike = wanted[groups] == keys
        groups, rows = groups[alike], rows[alike[len(second) :]]
    theirs, ours = (part << 32 | count_occurrences(part) for part in np.split(groups, [len(second)]))
    row_of = dict(zip(ours.tolist(), rows.tolist(), strict=True))
    return np.array([row_of.get(key, -1) for key in theirs.tolist()], dtype=np.intp)


def appended(table: Table, second: Table, rows: Ints, progress: Progress) -> Table:
    """Return `table` followed by some rows of `second`, with empty cells in the columns that it lacks."""
    columns = []
    for column in progress.over(table.columns):
        other = second.find(column.name)
        extra = TextColumn.from_cells("", [""] * len(rows) if other is None else other.cells(rows))
        codes = dict.fromkeys(extra.texts, -1)
        for code in np.flatnonzero(texts_where(column.texts, codes.__contains__, progress)):
            codes[column.texts[code]] = int(code)
        new = [text for text, code in codes.items() if code < 0]
        codes.update((text, code) for code, text in enumerate(new, len(column.texts)))
        texts = np.concatenate([column.texts, np.array(new, dtype=object)])
        all_codes = np.concatenate([column.codes, np.array(list(codes.values()))[extra.codes]])
        columns.append(TextColumn(column.name, all_codes.astype(code_type(len(texts))), texts))
    return replace(table, columns=tuple(columns))


def _shared_codes(ours: TextColumn, theirs: TextColumn, spec: ColumnSpec, progress: Progress) -> tuple[Ints, Ints]:
    """Code the rows of both columns alike where their values are equal, as those of "0.50" and "0,5" are."""
    if spec.kind in (Kind.NUMBER, Kind.DATE):
        their_spec = with_format(spec, theirs, scan_column(theirs, spec.kind, progress), None, format_of(spec))
        values = [distinct_numbers(ours, spec, progress)[0], distinct_numbers(theirs, their_spec, progress)[0]]
        codes = np.unique(np.concatenate(values), return_inverse=True)[1]
    else:
        texts = np.concatenate([ours.texts, theirs.texts])
        codes = category_codes(TextColumn("", np.arange(len(texts)), texts), spec, progress)[0].astype(np.int64) + 1
    return codes[ours.codes], codes[len(ours.texts) :][theirs.codes]
