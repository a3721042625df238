"""Decisions from a file: a row for each, in the order made."""

from pathlib import Path

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.keys import find_keys
from gpu_desktop.review.log import Decision, Mark, MissingRecord, Record, Route
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import Table


def read_decisions(path: Path, table: Table, id_column: str | None, progress: Progress = UNWATCHED) -> list[Decision]:
    file = read_table(path, progress=progress)
    marks = [text.strip().casefold() for text in file.column("decision").cells()]
    if strange := sorted(set(marks) - {"", *Mark}):
        raise InputError(f'{file.name} has {listed(strange)} under "decision". Write {", ".join(Mark)} or nothing.')
    notes, times, reviewers, routes = (
        column.cells() if (column := file.find(name)) else [""] * len(file)
        for name in ("note", "time", "reviewer", "route")
    )
    return [
        Decision(
            record, Mark(mark) if mark else None, note, time, who, Route(route if route in [*Route] else "unknown")
        )
        for record, mark, note, time, who, route in zip(
            _records(file, table, id_column), marks, notes, times, reviewers, routes, strict=True
        )
        if mark or note
    ]


def _records(file: Table, table: Table, id_column: str | None) -> list[Record]:
    if id_column is not None and file.find(id_column):
        keys = [f"id:{text}#1" for text in file.column(id_column).cells()]
        rows = find_keys(table, id_column, keys).tolist()
    elif file.find("row"):
        keys = file.column("row").cells().tolist()
        rows = [int(key) - 1 if key.isdecimal() else -1 for key in keys]
    else:
        raise InputError(
            f"{file.name} does not say which records it means. Add the column {quoted(id_column or 'row')}."
        )
    return [row if 0 <= row < len(table) else MissingRecord(key) for row, key in zip(rows, keys, strict=True)]
