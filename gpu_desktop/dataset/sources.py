"""The ways in which a user can say which rows are known."""

from dataclasses import dataclass
from pathlib import Path

from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table

Where = tuple[tuple[str, str], ...]  # columns and values: a row must have one of the values in each of the columns


@dataclass(frozen=True)
class Origin:
    """How known positives were taken from their file."""

    sheet: str | None = None
    where: Where = ()
    rows: int = 0  # in the whole file
    sha256: str = ""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class ColumnValues:
    column: str
    positive: tuple[str, ...]
    negative: tuple[str, ...] = ()


@dataclass(frozen=True)
class IdList:
    ids: tuple[str, ...]
    negative: tuple[str, ...] = ()
    column: str | None = None  # where to look them up, if not in the ID column
    path: Path | None = None  # the file that they came from, which no export may overwrite
    origin: Origin = Origin()


@dataclass(frozen=True)
class WholeRows:
    """A table of known positives, with columns of the main one."""

    table: Table
    origin: Origin = Origin()
    is_complete: bool = True  # it has the columns to learn from, so its rows can be added to the main table


@dataclass(frozen=True)
class Locations:
    """A table of places, each of which stands for the row that lies there."""

    table: Table
    origin: Origin = Origin()


@dataclass(frozen=True)
class LostRecords:
    """Rows of an earlier version of the table that were not found in this one. A later one may have them again."""

    cells: Table
    positive: tuple[bool, ...]
    counters: tuple[str, ...]


@dataclass(frozen=True)
class PickedRows:
    """Rows that were ticked in the table, or followed there from an earlier version. Counted from 0."""

    rows: tuple[int, ...]
    negative: tuple[int, ...] = ()
    lost: LostRecords | None = None


LabelSource = ColumnValues | IdList | WholeRows | Locations | PickedRows
