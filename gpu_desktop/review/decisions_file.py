"""Decisions from a file: a row for each, in the order made."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.id_lists import example
from gpu_desktop.dataset.matching import kept_records, match_records, record_names
from gpu_desktop.dataset.matching.cells import aligned
from gpu_desktop.dataset.matching.identifiers import counter_columns
from gpu_desktop.review.log import Decision, Mark, MissingRecord, Record, Route
from gpu_desktop.review.placing import as_records
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import Table, TextColumn

_FIELDS = ("decision", "note", "time", "reviewer", "route")
_EXPORTED = (*_FIELDS, "row", "record", "rank", "score", "probability", "reasons", "status", "expected_value")
_EVERY_ROW = ReadOptions(footer_rows=0, keep_rows=True)  # rows typed in below an export have few cells, but count


def read_decisions(path: Path, dataset: Dataset, progress: Progress = UNWATCHED) -> list[Decision]:
    """Records that the table lacks, or may have under other cells, come back as a `MissingRecord`."""
    file = read_table(path, _EVERY_ROW, progress.part(0, 0.5))
    ours, theirs = _split_columns(file, dataset.own_table)
    if "decision" not in ours:
        raise InputError(
            f'{file.name} has no column "decision". Add one, with {", ".join(Mark)} or nothing in each row.'
        )
    marks, notes, times, reviewers, routes = (
        [cell.strip() for cell in ours[name].cells()] if name in ours else [""] * len(file) for name in _FIELDS
    )
    marks = [mark.casefold() for mark in marks]
    if strange := [row for row, mark in enumerate(marks) if mark not in ("", *Mark)]:
        raise InputError(
            f'{file.name} has {listed(dict.fromkeys(marks[row] for row in strange))} under "decision", first in row '
            f"{strange[0] + 1:,}. Write {', '.join(Mark)} or nothing."
        )
    rows = [row for row in range(len(file)) if marks[row] or notes[row]]
    if not rows:
        return []
    records = _records(theirs, ours.get("row"), rows, dataset, progress.part(0.5, 1))
    made = [
        Decision(record, Mark(marks[row]) if marks[row] else None, notes[row], times[row], reviewers[row], route)
        for record, row in zip(records, rows, strict=True)
        for route in [Route(routes[row]) if routes[row] in [*Route] else Route.UNKNOWN]
    ]
    return _in_order_made(made) if "rank" in ours else made


def unplaced_note(name: str, made: list[Decision]) -> str:
    """Say which of a file's decisions found no record; empty if all did."""
    lost = [each.record for each in made if isinstance(each.record, MissingRecord)]
    if not lost:
        return ""
    unsure = sum(record.guess is not None for record in lost)
    doubt = f" Of these, {unsure:,} may be in it with other cells or more than once." * bool(unsure)
    return (
        f"{counted(len(lost), 'decision')} of the {len(made):,} in {name} found no record in the table, and can teach "
        f"nothing: {listed(record.name for record in lost)}.{doubt}"
    )


def _split_columns(file: Table, table: Table) -> tuple[dict[str, TextColumn], Table]:
    """Tell our columns from the user's. Where both have a "note", our exports call the user's "note (2)"."""
    ours, theirs = {}, {column: column for column in file.columns}
    for name in _EXPORTED:
        column, twin, is_theirs = file.find(name), file.find(f"{name} (2)"), table.find(name) is not None
        if column is None or (is_theirs and column.name == name and twin is None and name != "decision"):
            continue
        if is_theirs and column.name != name and name != "decision":
            continue
        ours[name] = theirs.pop(column)
        if twin is not None and is_theirs:
            theirs[twin] = replace(twin, name=name)
    return ours, aligned(replace(file, columns=tuple(theirs.values())), table)


def _records(
    cells: Table, numbers: TextColumn | None, rows: list[int], dataset: Dataset, progress: Progress
) -> list[Record]:
    table, id_column = dataset.own_table, dataset.id_column
    if not cells.columns and numbers is None:
        raise InputError(
            f"{cells.name} does not say which records it means. Add the column {quoted(id_column or 'row')}."
        )
    records, positions = kept_records(cells, np.array(rows)), None
    names = record_names(records, id_column) if records.columns else ()
    if numbers is not None:
        given = [text.strip().removesuffix(".0") for text in numbers.cells(np.array(rows))]
        positions = np.array([int(text) - 1 if text.isdecimal() and len(text) < 15 else -1 for text in given])
        names = names if id_column in records.names else tuple(f"row {text}" for text in given)
    specs, counters = dataset.columns[: len(table.columns)], counter_columns(table)
    matches = match_records(records, table, specs, positions=positions, progress=progress)
    if (matches.rows < 0).all() and not matches.unsure.any():
        ours = f"the column {quoted(id_column)} has {example(table.column(id_column))}" if id_column else ""
        raise InputError(
            f"No decision of {cells.name} is about a record of {table.name}: the file names {listed(names, 2)}, and "
            f"{ours or 'the table has ' + counted(len(table), 'row')}. Check that it belongs to this table."
        )
    sought = [
        MissingRecord(f"id:{name}#1", tuple((column.name, column.cell(at)) for column in records.columns), counters)
        for at, name in enumerate(names)
    ]
    return as_records(matches, sought)


def _in_order_made(made: list[Decision]) -> list[Decision]:
    """An exported list is in the order of its ranks, but may say when each mark was made."""
    try:
        return sorted(made, key=lambda each: datetime.fromisoformat(each.time).astimezone(UTC))
    except (ValueError, OverflowError, OSError):
        return made
