"""Columns from another table, matched by a key. A join never adds a row or drops one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions.frame import Added, Frame, number_column, spread, taken
from gpu_desktop.dataset.id_lists import example
from gpu_desktop.dataset.matching import match_records
from gpu_desktop.dataset.matching.cells import EMPTY, aligned, shared_codes
from gpu_desktop.dataset.matching.identifiers import Key, find_texts, is_index, key_kind, naming_columns
from gpu_desktop.tables.cells import distinct_names, name_key, tidy
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role, id_column_name
from gpu_desktop.tables.columns.values import category_codes, parse_numbers
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn

# How the rows of a repeated key are summed up. The first is used, with a warning, until the user chooses.
SUMMARIES = {
    "mean": "the mean of their numbers",
    "sum": "the sum of their numbers",
    "min": "the lowest of their numbers",
    "max": "the highest of their numbers",
    "first": "the first of them",
    "last": "the last of them",
    "count": "how many they are",
}
_LIST_SEPARATOR = ";"


@dataclass(frozen=True, eq=False)
class JoinMatch:
    """How the keys of two tables meet."""

    entries: Ints  # for each row of the main table, its key's place among the other table's keys, or -1
    matched: tuple[str, ...]
    unmatched: tuple[str, ...]  # keys of the main table that the other lacks
    unused: tuple[str, ...]  # and the reverse
    repeated: tuple[str, ...]  # matched keys that the other table has in several rows, which differ
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Join:
    table: Table
    specs: tuple[ColumnSpec, ...]  # of `table`
    on: str  # the main table's column
    key: str  # the column of `table` that has the same keys
    taken: tuple[tuple[str, str], ...]  # columns of `table`, each with its name in the main one
    summary: str | None = None  # a key of SUMMARIES

    @classmethod
    def plan(
        cls,
        home: Frame,
        other: Frame,
        on: str | None = None,
        key: str | None = None,
        summary: str | None = None,
        progress: Progress = UNWATCHED,
    ) -> Join:
        """Find the key columns that were not named, and give the new columns names that are free."""
        on, key = _key_columns(home, other, on, key, progress)
        stem = Path(other.table.name).name.partition(".")[0]
        if summary == "count":
            wanted = {key: f"rows in {stem}"}
        else:
            ours = set(map(name_key, home.table.names))
            columns = [column for column in other.table.columns if column.name != key and not is_index(column)]
            wanted = {
                each.name: f"{each.name} ({stem})" if name_key(each.name) in ours else each.name for each in columns
            }
        names = distinct_names([*home.table.names, *wanted.values()])[len(home.specs) :]
        join = cls(other.table, other.specs, on, key, tuple(zip(wanted, names, strict=True)), summary)
        if summary != "count" and (copies := join._copies(home, progress)):
            join = replace(join, taken=tuple(pair for pair in join.taken if pair[0] not in copies))
        if not join.taken:
            raise InputError(
                f"{other.table.name} has no columns to add besides those of {home.table.name}. To add how often it "
                "has each key, choose to count its rows (--repeats count)."
            )
        return join

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for _, name in self.taken)

    @property
    def added_specs(self) -> tuple[ColumnSpec, ...]:
        return self._summed.specs

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.on,)

    @property
    def description(self) -> str:
        key = quoted(self.on) + (f" (there {quoted(self.key)})" if self.key != self.on else "")
        summary = self.summary or next(iter(SUMMARIES))
        repeats = f" For a key in several rows: {SUMMARIES[summary]}." if self.summary or self._differs.any() else ""
        return f"{listed(self.names, 12)} joined from {self.table.name} by {key}.{repeats}"

    def columns_for(self, frame: Frame, home: Frame, progress: Progress) -> Added:
        match = self.match(frame, progress, is_home=frame is home)
        if frame is home and not match.matched:
            raise InputError(_no_match(frame.table, self.table, self.on, self.key))
        filler = "0" if self.summary == "count" else ""
        columns = tuple(spread(column, match.entries, filler) for column in progress.over(self._summed.columns))
        return Added(columns, self._summed.specs, match.notes)

    def match(self, frame: Frame, progress: Progress, is_home: bool = True) -> JoinMatch:
        cells, spec = frame.table.column(self.on), frame.spec(self.on)
        keys = TextColumn(self.key, np.arange(len(self._keys[1])), self._keys[1])
        is_dated = spec.kind is Kind.DATE and self._spec(self.key).kind is Kind.DATE
        codes, ours = shared_codes(
            keys, cells, spec if is_dated else replace(spec, kind=Kind.CATEGORY), progress.quiet()
        )
        entry_of = np.full(max(codes.max(initial=0), ours.max()) + 1, -1)
        entry_of[codes[::-1]] = np.arange(len(codes))[::-1]
        entry_of[EMPTY] = -1
        entries, notes = self._checked(entry_of[ours], frame, is_home, progress)
        is_used = np.bincount(entries[entries >= 0], minlength=len(keys)) > 0
        unmatched = tuple(filter(tidy, cells.texts[np.unique(cells.codes[entries < 0])]))
        repeated = tuple(keys.texts[is_used & self._differs])
        if unmatched or (entries < 0).any():
            count = int((entries < 0).sum())
            message = (
                f"{count:,} of {counted(len(entries), 'row')} found nothing in {self.table.name} by {quoted(self.on)}"
            )
            notes.append(Note("join-unmatched", f"{message}: {listed(unmatched or [''])}.", self.summary != "count"))
        if repeated and self.summary is None:
            message = (
                f"{self.table.name} has {counted(len(repeated), 'key')} repeated in several rows: {listed(repeated)}. "
                "Each gets the mean of their numbers and all of their texts. Choose how to sum them up (--repeats)."
            )
            notes.append(Note("join-repeats", message, warning=True))
        unused = tuple(keys.texts[~is_used])
        return JoinMatch(entries, tuple(keys.texts[is_used]), unmatched, unused, repeated, tuple(notes))

    def _checked(self, entries: Ints, frame: Frame, is_home: bool, progress: Progress) -> tuple[Ints, list[Note]]:
        """Check a key that may only count the rows against the other cells that both tables have."""
        kind = key_kind(frame.table.column(self.on), frame.spec(self.on))
        if kind not in (Key.COUNTER, Key.SERIAL):
            return entries, []
        shared = [column for column in aligned(self.table, frame.table).columns if column.name not in self.names]
        shared = [column for column in shared if column.name not in (self.key, self.on)]
        start = f"The column {quoted(self.on)} of {frame.table.name} only numbers its rows"
        if not shared:
            is_doubtful = not is_home or (is_index(self.table.column(self.key)) and len(self.table) != len(entries))
            message = f"{start}, so {self.table.name} is joined rightly only if it has the same numbering."
            return entries, [Note("join-counter", message, is_doubtful)] * (kind is Key.COUNTER)
        records = replace(self.table, columns=(replace(self.table.column(self.key), name=self.on), *shared))
        rows = match_records(records, frame.table, frame.specs, progress=progress.quiet()).rows
        found = np.flatnonzero((rows >= 0) & (self._keys[0] >= 0))
        if len(found) < (entries >= 0).sum() / 2:
            message = (
                f"{start}, and {listed(each.name for each in shared)} differs in {self.table.name}. Check the key."
            )
            return entries, [Note("join-counter", message, warning=True)] * (kind is Key.COUNTER)
        if (entries[rows[found]] == self._keys[0][found]).all():
            return entries, []
        entries = np.full(len(entries), -1)
        entries[rows[found]] = self._keys[0][found]
        message = f"{start}, and {self.table.name} numbers them otherwise. They were matched by their other cells."
        return entries, [Note("join-renumbered", message, warning=True)]

    def _copies(self, home: Frame, progress: Progress) -> set[str]:
        """Return the columns that the main table has already, with the same values."""
        alike = {name: column for name, _ in self.taken if (column := home.table.find(name)) is not None}
        if not alike:
            return set()
        entries = self.match(home, progress).entries
        rows = np.flatnonzero(entries >= 0)
        copies = set()
        for name, ours in alike.items():
            theirs, codes = shared_codes(self.table.column(name), ours, home.spec(name), progress.quiet())
            if len(rows) and (theirs[self._first_rows[entries[rows]]] == codes[rows]).all():
                copies.add(name)
        return copies

    def _spec(self, name: str) -> ColumnSpec:
        return next(spec for spec in self.specs if spec.name == name)

    @cached_property
    def _keys(self) -> tuple[Ints, np.ndarray]:
        """The place of each row's key, -1 where it has none, and the keys."""
        return category_codes(self.table.column(self.key), self._spec(self.key))

    @cached_property
    def _first_rows(self) -> Ints:
        return self._picked_rows(np.arange(len(self.table))[::-1])

    def _picked_rows(self, order: Ints) -> Ints:
        """Return, for each key, its row that comes last in `order`."""
        rows = np.zeros(len(self._keys[1]) + 1, dtype=np.intp)
        rows[self._keys[0][order]] = order
        return rows[:-1]

    @cached_property
    def _differs(self) -> Mask:
        """The keys that have several rows, unless these are copies of each other."""
        entries = self._keys[0]
        rows = np.flatnonzero(entries >= 0)
        firsts = self._first_rows[entries[rows]]
        differs = rows != firsts
        if self.summary not in ("sum", "count"):
            columns = (self.table.column(name).codes for name, _ in self.taken)
            differs = np.logical_or.reduce([codes[rows] != codes[firsts] for codes in columns])
        return np.bincount(entries[rows[differs]], minlength=len(self._keys[1])) > 0

    @cached_property
    def _summed(self) -> Added:
        """The new columns, with a row for each key."""
        pairs = [self._sum_up(self.table.column(name), self._spec(name)) for name, _ in self.taken]
        columns, specs = [], []
        for (column, spec), name in zip(pairs, self.names, strict=True):
            columns.append(replace(column, name=name))
            specs.append(replace(spec, name=name, role=spec.role if spec.role is Role.FEATURE else Role.CARRIED))
        return Added(tuple(columns), tuple(specs))

    def _sum_up(self, column: TextColumn, spec: ColumnSpec) -> tuple[TextColumn, ColumnSpec]:
        entries, count, summary = self._keys[0], len(self._keys[1]), self.summary or next(iter(SUMMARIES))
        number = ColumnSpec(spec.name, Kind.NUMBER, decimal=".")
        if summary == "count":
            return number_column("", np.bincount(entries[entries >= 0], minlength=count).astype(float)), number
        rows = self._picked_rows(np.arange(len(entries))) if summary == "last" else self._first_rows
        if summary in ("first", "last") or not self._differs.any():
            return taken(column, rows), spec
        if spec.kind is Kind.NUMBER:
            groups = pd.Series(parse_numbers(column, spec)).groupby(entries)
            values = groups.sum(min_count=1) if summary == "sum" else groups.agg(summary)
            return number_column("", values.reindex(range(count)).to_numpy()), replace(number, role=spec.role)
        if spec.kind is Kind.DATE:  # the latest for "max", and otherwise the earliest
            days = parse_numbers(column, spec) * (1 if summary == "max" else -1)
            return taken(column, self._picked_rows(np.argsort(np.nan_to_num(days, nan=-np.inf)))), spec
        cells = column.cells(rows)
        lists: dict[int, dict[str, None]] = {}
        several = np.flatnonzero(self._differs[entries] & (entries >= 0))
        for entry, text in zip(entries[several].tolist(), column.cells(several), strict=True):
            lists.setdefault(entry, {}).update({tidy(text): None} if tidy(text) else {})
        separator = spec.separator if spec.kind is Kind.VALUES else _LIST_SEPARATOR
        cells[list(lists)] = [f"{separator} ".join(texts) for texts in lists.values()]
        if spec.kind is Kind.CATEGORY and any(len(texts) > 1 for texts in lists.values()):
            spec = replace(spec, kind=Kind.VALUES, separator=separator)
        return TextColumn.from_cells("", cells), spec


def _key_columns(home: Frame, other: Frame, on: str | None, key: str | None, progress: Progress) -> tuple[str, str]:
    """Unless told, join by the ID, or else by a column that both tables have and that names the other's rows."""
    ours, theirs = home.table, other.table
    if on is not None:
        tried = [ours.column(on).name]
    else:
        shared = [name for name in naming_columns(theirs, other.specs) if ours.find(name) is not None]
        tried = list(
            dict.fromkeys([*filter(None, [id_column_name(home.specs)]), *(ours.column(n).name for n in shared)])
        )
    if not tried:
        raise InputError(f"{ours.name} has no ID column to join {theirs.name} by. Choose the column (--on).")
    for name in tried:
        if (column := theirs.column(key) if key else theirs.find(name)) is not None:
            return name, column.name
    for name in tried:
        if key_kind(ours.column(name), home.spec(name)) is Key.COUNTER:
            continue  # any column of whole numbers would match
        samples = {column.name: column.texts[:200].tolist() for column in theirs.columns if not is_index(column)}
        found, _ = find_texts(ours.column(name), [text for texts in samples.values() for text in texts], progress)
        hits = {each: sum(text in found for text in texts) for each, texts in samples.items()}
        if (best := max(hits, key=hits.__getitem__, default=None)) and hits[best] > len(samples[best]) / 10:
            return name, best
    raise InputError(
        f"{theirs.name} has no column {quoted(tried[0])}, nor one with its values, such as "
        f"{example(ours.column(tried[0]))}. It has {listed(theirs.names, 12)}. Choose the columns to join by "
        "(--on OURS=THEIRS)."
    )


def _no_match(ours: Table, theirs: Table, on: str, key: str) -> str:
    return (
        f"No key of {theirs.name} matches {ours.name}: its column {quoted(key)} has {example(theirs.column(key))}, "
        f"and the table's column {quoted(on)} has {example(ours.column(on))}. Choose other columns to join by (--on)."
    )
