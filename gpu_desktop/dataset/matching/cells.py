"""The columns that two tables share, coded so that equal values have equal codes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.matching.identifiers import Key, find_texts, key_kind
from gpu_desktop.tables.cells import comparable, tidy
from gpu_desktop.tables.columns.notation import format_of, with_format
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import distinct_numbers, texts_where
from gpu_desktop.tables.options import NO_HEADER
from gpu_desktop.tables.table import Table, TextColumn

EMPTY = 0


@dataclass(frozen=True, eq=False)
class SharedColumn:
    name: str
    records: Ints  # a code for each record that is looked for
    rows: Ints  # and for each row of the table
    key: Key = Key.NONE
    is_id: bool = False

    @cached_property
    def counts(self) -> Ints:
        """How many rows of the table have each code."""
        return np.bincount(self.rows, minlength=self.records.max(initial=0) + 1)

    @cached_property
    def collision(self) -> float:
        """The chance that two different rows agree."""
        count = len(self.rows)
        return min(1.0, (float(self.counts @ (self.counts - 1.0)) + 1) / max(count * (count - 1), 1))

    @cached_property
    def repeats(self) -> bool:
        """Whether more than a few stray rows share their value with another."""
        filled = self.counts[EMPTY + 1 :]
        return bool(filled[filled > 1].sum() > 0.05 * filled.sum())

    @property
    def is_informative(self) -> bool:
        return self.collision < 1 and bool(self.records.any())

    def agrees(self, records: Ints, rows: Ints) -> Mask:
        return self.records[records] == self.rows[rows]

    def chance(self, records: Ints) -> Floats:
        """Return, for each record, the chance that some other row has its value."""
        return np.maximum(self.counts[self.records[records]] - 1, 1 / len(self.rows)) / len(self.rows)


def aligned(second: Table, table: Table) -> Table:
    """Return the columns of `second` that `table` has too, under the names they have there."""
    unnamed = NO_HEADER in (second.reading.options.header_row, table.reading.options.header_row)
    if unnamed and len(second.columns) == len(table.columns):
        pairs = dict(zip(table.names, second.columns, strict=True))
    else:
        exact = {column.name: column for column in second.columns}
        found = {name: exact.get(name) or second.find(name) for name in table.names}
        pairs = {
            name: column
            for name, column in found.items()
            if column is not None and (column.name == name or column.name not in found)
        }
    columns = (column if column.name == name else replace(column, name=name) for name, column in pairs.items())
    return replace(second, columns=tuple(columns))


def shared_columns(
    records: Table, table: Table, specs: Sequence[ColumnSpec], counters: Collection[str], progress: Progress
) -> list[SharedColumn]:
    spec_of, cells_of = {spec.name: spec for spec in specs}, {column.name: column for column in table.columns}
    shared = []
    for theirs in progress.over(aligned(records, table).columns):
        ours, spec = cells_of[theirs.name], spec_of[theirs.name]
        key = Key.COUNTER if spec.name in counters else key_kind(ours, spec)
        shared.append(
            SharedColumn(spec.name, *shared_codes(theirs, ours, spec, progress.quiet()), key, spec.role is Role.ID)
        )
    return shared


def shared_codes(theirs: TextColumn, ours: TextColumn, spec: ColumnSpec, progress: Progress) -> tuple[Ints, Ints]:
    """Code the rows of both columns alike where their values are equal, as "0.50" and "0,5", or "007" and "7"."""
    if spec.kind in (Kind.NUMBER, Kind.DATE) and spec.role is not Role.ID:
        their_codes, our_codes = _value_codes(theirs, ours, spec, progress)
    else:
        their_codes, our_codes = _text_codes(theirs, ours, spec, progress)
    return their_codes.astype(np.int32)[theirs.codes], our_codes.astype(np.int32)[ours.codes]


def _value_codes(theirs: TextColumn, ours: TextColumn, spec: ColumnSpec, progress: Progress) -> list[Ints]:
    their_spec = with_format(spec, theirs, scan_column(theirs, spec.kind, progress), None, format_of(spec))
    values = np.concatenate([distinct_numbers(*each, progress)[0] for each in ((theirs, their_spec), (ours, spec))])
    fractions, exponents = np.frexp(values)
    rounded = np.ldexp(fractions.round(12), exponents)  # a spreadsheet keeps only 15 digits
    return np.split(pd.factorize(np.where(values == values.round(), values, rounded))[0] + 1, [len(theirs.texts)])


def _text_codes(theirs: TextColumn, ours: TextColumn, spec: ColumnSpec, progress: Progress) -> list[Ints]:
    codes, texts = pd.factorize(np.concatenate([ours.texts, theirs.texts]))
    our_codes, their_codes = np.split(codes + 1, [len(ours.texts)])
    absent = np.flatnonzero(their_codes > our_codes.max(initial=0))
    found, _ = find_texts(ours, theirs.texts[absent], progress)
    is_taken = np.bincount(their_codes, minlength=len(texts) + 1)[our_codes] > 0
    for place in absent.tolist() if found else ():
        text = theirs.texts[place]
        # Where they have both "7" and "007", those are two names.
        if (matches := found.get(text)) and (
            not is_taken[matches[0]] or comparable(text) == comparable(ours.texts[matches[0]])
        ):
            their_codes[place] = our_codes[matches[0]]
    markers = {"", *map(tidy, spec.missing)}
    is_empty = np.concatenate([[True], texts_where(texts, lambda text: tidy(text) in markers, progress)])
    return [np.where(is_empty[each], EMPTY, each) for each in (their_codes, our_codes)]
