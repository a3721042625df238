"""Finding records in a table, and saying how that went."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import listed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.matching.cells import SharedColumn, shared_columns
from gpu_desktop.dataset.matching.identifiers import Key, counter_columns
from gpu_desktop.dataset.matching.linkage import Context, Linkage
from gpu_desktop.dataset.matching.pairs import hashes
from gpu_desktop.tables.cells import tidy
from gpu_desktop.tables.columns.spec import ColumnSpec
from gpu_desktop.tables.table import Table, TextColumn


@dataclass(frozen=True, eq=False)
class Matches:
    """Each array has an entry for each record."""

    rows: Ints  # -1 where it was not found, or not for sure
    guesses: Ints  # the likeliest row of a record that is unsure, and otherwise -1
    tied: Mask  # unsure only because other rows have, or could well have, the very same cells
    differences: dict[str, Mask] = field(default_factory=dict)  # by column, where the row or guess has another value

    @property
    def unsure(self) -> Mask:
        return self.guesses >= 0

    @property
    def changed(self) -> Mask:
        return (self.rows >= 0) & self.differing(self.differences)

    def differing(self, names: Iterable[str]) -> Mask:
        """Return the records whose row or guess has another value in any of these columns."""
        found = (self.differences[name] for name in names if name in self.differences)
        return np.logical_or.reduce([np.zeros_like(self.tied), *found])

    def summary(self) -> str:
        """Return, say, '41 matched (3 with changes in "depth"), 2 unsure, 1 not found'."""
        matched, unsure, changed = int((self.rows >= 0).sum()), int(self.unsure.sum()), self.changed
        columns = [name for name, differs in self.differences.items() if (differs & changed).any()]
        text = f"{matched:,} matched" + (f" ({changed.sum():,} with changes in {listed(columns, 3)})" * bool(columns))
        rest = {"unsure": unsure, "not found": len(self.rows) - matched - unsure}
        return ", ".join([text, *(f"{count:,} {fate}" for fate, count in rest.items() if count)])


def match_records(
    records: Table,
    table: Table,
    specs: Sequence[ColumnSpec],
    *,
    wanted: Ints | None = None,
    positions: Ints | None = None,
    counters: Collection[str] = (),
    progress: Progress = UNWATCHED,
) -> Matches:
    """Find records in `table`, which `specs` describe, by the columns of the same names.

    With `wanted`, `records` is a whole earlier table and only these rows of it are reported; the others show what has
    changed. `positions` are the rows at which the records claim to stand. `counters` names the columns that only
    counted the rows of the table that the records came from.
    """
    is_whole = wanted is not None
    wanted = np.arange(len(records) if positions is None else len(positions)) if wanted is None else wanted
    nowhere = np.full(len(wanted), -1, dtype=np.intp)
    if not len(wanted) or (records.columns and records.columns[0] is table.columns[0]):  # only columns have changed
        return Matches(np.asarray(wanted, dtype=np.intp), nowhere, nowhere >= 0)
    if is_whole:
        counters, positions = (*counters, *counter_columns(records)), np.arange(len(records))
    columns = named = shared_columns(records, table, specs, counters, progress.part(0, 0.6))
    if positions is not None and (named or not is_whole):
        claimed = np.where((positions >= 0) & (positions < len(table)), positions + 1, 0)
        columns = [*named, SharedColumn("", claimed, np.arange(1, len(table) + 1), Key.COUNTER)]
    if not columns or not len(table):
        return Matches(nowhere, nowhere, nowhere >= 0)
    distinct = wanted
    if not is_whole and any(column.key for column in columns):  # a record that is given twice is looked for once
        given = hashes(columns, wanted, wanted[:0])[0]
        _, firsts, distinct = np.unique(given, return_index=True, return_inverse=True)
        columns = [replace(column, records=column.records[firsts]) for column in columns]
    lost_columns = is_whole and len(named) < len(records.columns)
    linkage = Linkage(columns, Context(is_whole, lost_columns, len(named) == len(table.columns)), progress.quiet())
    linkage.run(trust_keys=not is_whole and not any(column.name in counters for column in named))
    rows, guesses = linkage.rows[distinct], linkage.guesses[distinct]
    likeliest = np.maximum(rows, guesses)
    differences = {
        column.name: differs
        for column in named
        if column.key is not Key.COUNTER and (differs := ~column.agrees(wanted, likeliest) & (likeliest >= 0)).any()
    }
    progress.update(1.0)
    return Matches(rows, guesses, linkage.tied[distinct] & (guesses >= 0), differences)


def kept_records(table: Table, rows: Ints) -> Table:
    """Return just these rows, in this order, to be looked for in a later table."""
    columns = []
    for column in table.columns:
        used, codes = np.unique(column.codes[rows], return_inverse=True)
        columns.append(TextColumn(column.name, codes.astype(column.codes.dtype), column.texts[used]))
    return Table(table.name, tuple(columns))


def record_names(table: Table, id_column: str | None = None) -> tuple[str, ...]:
    """Return what to call each row in a message: its ID, its title or name, or else its first cells."""
    found = (table.find(name) for name in (id_column, "title", "name") if name is not None)
    if (column := next((each for each in found if each is not None), None)) is not None:
        return tuple(tidy(text) or f"row {row:,}" for row, text in enumerate(column.cells(), 1))
    return tuple(", ".join(cells) for cells in zip(*(column.cells() for column in table.columns[:3]), strict=True))
