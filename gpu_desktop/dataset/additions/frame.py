"""What an addition reads, and what it gives back."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.dataset.axes import places_of
from gpu_desktop.geo.places import Places
from gpu_desktop.tables.columns.spec import ColumnSpec
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn, code_type


@dataclass(frozen=True, eq=False)
class Added:
    columns: tuple[TextColumn, ...]
    specs: tuple[ColumnSpec, ...]
    notes: tuple[Note, ...] = ()
    crs: str | None = None  # the table's coordinate system, if a layer has shown it


@dataclass(frozen=True, eq=False)
class Frame:
    """A table and how to understand its columns. `cache` keeps what was worked out from it, such as group medians."""

    table: Table
    specs: tuple[ColumnSpec, ...]
    crs: str | None = None
    is_whole: bool = True  # not a few rows or a chunk, which may well match nothing
    cache: dict[object, np.ndarray] = field(default_factory=dict)

    @cached_property
    def places(self) -> Places | None:
        return places_of(self.table, self.specs, self.crs)

    def spec(self, name: str) -> ColumnSpec:
        name = self.table.column(name).name
        return next(spec for spec in self.specs if spec.name == name)

    def with_columns(self, added: Added) -> "Frame":
        """Put the columns at the end, in place of any that have their names."""
        names = {column.name for column in added.columns}
        columns = (*(column for column in self.table.columns if column.name not in names), *added.columns)
        specs = (*(spec for spec in self.specs if spec.name not in names), *added.specs)
        return Frame(replace(self.table, columns=columns), specs, self.crs or added.crs, self.is_whole)


def number_column(name: str, values: Floats) -> TextColumn:
    """Write numbers as cells, without the noise of their last digits. What is not finite is an empty cell."""
    codes, distinct = pd.factorize(np.where(np.isfinite(values), values + 0.0, np.nan), use_na_sentinel=False)
    texts = ["" if value != value else f"{value:.{6 if abs(value) < 1e4 else 15}g}" for value in distinct.tolist()]
    recoded, cells = pd.factorize(np.array(texts, dtype=object))
    return TextColumn(name, recoded.astype(code_type(len(cells)))[codes], cells)


def taken(column: TextColumn, rows: Ints) -> TextColumn:
    kept = column.only(rows)
    return replace(kept, codes=kept.codes.astype(code_type(len(kept.texts)), copy=False))


def spread(column: TextColumn, entries: Ints, filler: str = "") -> TextColumn:
    """Give each row the cell at its entry, and `filler` where that is -1."""
    places = np.flatnonzero(column.texts == filler)
    texts = column.texts if len(places) else np.append(column.texts, filler)
    codes = np.append(column.codes.astype(np.int32), places[0] if len(places) else len(column.texts))
    return taken(TextColumn(column.name, codes, texts), entries)
