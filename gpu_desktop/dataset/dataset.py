"""What the user has told us about their table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.dataset.additions import Addition, Join, Layer
from gpu_desktop.dataset.axes import coordinate_specs, place_notes, places_of
from gpu_desktop.dataset.sources import ColumnValues, IdList, LabelSource, Locations, WholeRows
from gpu_desktop.dataset.stacking import Stack
from gpu_desktop.geo.places import Places
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import category_codes, parse_numbers
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table


@dataclass(frozen=True)
class InputFile:
    use: str  # "table", "positives", "searched", "join" or "layer"
    name: str
    path: Path | None
    sha256: str  # empty for what was pasted, or stored in format 1
    rows: int | None


@dataclass(frozen=True)
class Dataset:
    """Two datasets are equal if they hold the very same table and the same choices about it."""

    table: Table  # the user's own columns, followed by those of `additions`
    columns: tuple[ColumnSpec, ...]
    positives: LabelSource | None = None
    label_is_truth: bool = False  # the label column gives the true class of every row, as in a benchmark
    duplicates_are_known: bool = False  # an unlabeled row that is the same record as a known positive counts as known
    searched: LabelSource | None = None  # rows that the same search turned up, positive or not
    traits: tuple[str, ...] = ()  # columns that are a real trait of the positives, and no trace of how they were found
    crs: str | None = None  # of the coordinates, where the user or a layer has said
    stack: Stack | None = None
    additions: tuple[Addition, ...] = ()
    added_notes: tuple[Note, ...] = ()

    @property
    def label_column(self) -> str | None:
        return self.positives.column if isinstance(self.positives, ColumnValues) else None

    @property
    def id_column(self) -> str | None:
        return self.column_for(Role.ID)

    @property
    def group_column(self) -> str | None:
        return self.column_for(Role.GROUP)

    @property
    def time_column(self) -> str | None:
        return self.column_for(Role.TIME)

    @property
    def amount_column(self) -> str | None:
        return self.column_for(Role.AMOUNT)

    @property
    def truth_column(self) -> str | None:
        return self.label_column if self.label_is_truth else self.column_for(Role.TRUTH)

    @property
    def has_places(self) -> bool:
        return coordinate_specs(self.columns) is not None

    @property
    def features(self) -> tuple[ColumnSpec, ...]:
        """The coordinates serve where there is nothing else."""
        features = tuple(spec for spec in self.columns if spec.is_feature and spec.name != self.label_column)
        return features or coordinate_specs(self.columns) or ()

    @property
    def added_names(self) -> tuple[str, ...]:
        return tuple(name for addition in self.additions for name in addition.names)

    @property
    def own_table(self) -> Table:
        count = len(self.columns) - len(self.added_names)
        return replace(self.table, columns=self.table.columns[:count]) if self.additions else self.table

    @property
    def input_files(self) -> tuple[InputFile, ...]:
        return tuple(self._input_files())

    @property
    def input_paths(self) -> tuple[Path | None, ...]:
        """The files that nothing may be written over."""
        return tuple(file.path for file in self.input_files)

    @property
    def positives_path(self) -> Path | None:
        return next((file.path for file in self.input_files if file.use == "positives"), None)

    def column_for(self, role: Role) -> str | None:
        return next((spec.name for spec in self.columns if spec.role is role), None)

    def spec(self, name: str) -> ColumnSpec:
        name = self.table.column(name).name  # refuses an unknown name in the user's words
        return next(spec for spec in self.columns if spec.name == name)

    def notes(self) -> tuple[Note, ...]:
        """On the table as a whole; `column_notes` has those on its columns."""
        notes = *self.table.reading.notes, *self.added_notes, *place_notes(self.table, self.columns, self.crs)
        return tuple(dict.fromkeys(notes))

    def groups(self, table: Table) -> Ints | None:
        """Number the rows of `table`, which has our columns, by group. Rows without one are not thereby related."""
        if self.group_column is None:
            return None
        codes, texts = category_codes(table.column(self.group_column), self.spec(self.group_column))
        return np.where(codes < 0, len(texts) + np.cumsum(codes < 0) - 1, codes)

    def times(self, table: Table) -> Floats | None:
        return self._numbers(table, self.time_column)

    def amounts(self, table: Table) -> Floats | None:
        return self._numbers(table, self.amount_column)

    def places(self, table: Table) -> Places | None:
        """`table` is ours, or one that is scored."""
        return places_of(table, *self.specs_for(table))

    def specs_for(self, table: Table) -> tuple[tuple[ColumnSpec, ...], str | None]:
        """Return how to understand another table, and its coordinate system. It may keep its places in its own way."""
        ours = {column.name: spec for spec in self.columns if (column := table.find(spec.name)) is not None}
        specs = [
            replace(ours.get(name) or ColumnSpec(name, Kind.CATEGORY, Role.CARRIED), name=name) for name in table.names
        ]
        where = table.reading.georeference
        if where in (None, self.table.reading.georeference) and (coordinate_specs(specs) or not self.has_places):
            our_where = self.table.reading.georeference
            return tuple(specs), self.crs or (our_where.crs if our_where else None)
        guessed = {spec.name: spec for spec in coordinate_specs(guess_columns(table)) or ()}
        others = (replace(spec, role=Role.CARRIED) if spec.role in (Role.X, Role.Y) else spec for spec in specs)
        return tuple(guessed.get(spec.name, spec) for spec in others), None

    def with_role(self, name: str, role: Role) -> Dataset:
        """Give a column a role. Where only one column can have it, the one that had it is carried along instead."""
        name = self.spec(name).name
        single = role not in (Role.FEATURE, Role.CARRIED)

        def changed(spec: ColumnSpec) -> ColumnSpec:
            if spec.name == name:
                return spec.with_role(role)
            if single and spec.role is role:
                return spec.with_role(Role.FEATURE if spec.learned else Role.CARRIED)
            return spec

        return replace(self, columns=tuple(map(changed, self.columns)))

    def _numbers(self, table: Table, name: str | None) -> Floats | None:
        return None if name is None or table.find(name) is None else parse_numbers(table.column(name), self.spec(name))

    def _input_files(self) -> Iterator[InputFile]:
        def of_table(use: str, table: Table) -> InputFile:
            return InputFile(use, table.name, table.path, table.reading.sha256, len(table))

        yield from (of_table("table", table) for table in (self.stack.tables if self.stack else [self.table]))
        for use, source in (("positives", self.positives), ("searched", self.searched)):
            if isinstance(source, WholeRows | Locations):
                yield replace(of_table(use, source.table), rows=source.origin.rows or len(source.table))
            elif isinstance(source, IdList) and source.path is not None:
                yield InputFile(use, source.path.name, source.path, source.origin.sha256, source.origin.rows or None)
        for addition in self.additions:
            if isinstance(addition, Join):
                yield of_table("join", addition.table)
            elif isinstance(addition, Layer):
                yield InputFile("layer", addition.path.name, addition.path, addition.sha256, None)
