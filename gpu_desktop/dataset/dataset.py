"""What the user has told us about their table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.dataset.labels import ColumnValues, IdList, LabelSource, WholeRows
from gpu_desktop.tables.columns.spec import ColumnSpec, Role
from gpu_desktop.tables.columns.values import category_codes
from gpu_desktop.tables.table import Table


@dataclass(frozen=True)
class Dataset:
    """Two datasets are equal if they hold the very same table and the same choices about it."""

    table: Table
    columns: tuple[ColumnSpec, ...]
    positives: LabelSource | None = None
    label_is_truth: bool = False  # the label column gives the true class of every row, as in a benchmark
    duplicates_are_known: bool = False  # an unlabeled row that is the same record as a known positive counts as known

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
    def truth_column(self) -> str | None:
        return self.label_column if self.label_is_truth else self.column_for(Role.TRUTH)

    @property
    def features(self) -> tuple[ColumnSpec, ...]:
        return tuple(spec for spec in self.columns if spec.role is Role.FEATURE and spec.name != self.label_column)

    @property
    def input_paths(self) -> tuple[Path | None, ...]:
        """The files that nothing may be written over."""
        return self.table.path, self.positives_path

    @property
    def positives_path(self) -> Path | None:
        if isinstance(self.positives, WholeRows):
            return self.positives.table.path
        return self.positives.path if isinstance(self.positives, IdList) else None

    def column_for(self, role: Role) -> str | None:
        return next((spec.name for spec in self.columns if spec.role is role), None)

    def spec(self, name: str) -> ColumnSpec:
        name = self.table.column(name).name  # refuses an unknown name in the user's words
        return next(spec for spec in self.columns if spec.name == name)

    def groups(self, table: Table) -> Ints | None:
        """Number the rows of `table`, which has our columns, by group. Rows without one are not thereby related."""
        if self.group_column is None:
            return None
        codes, texts = category_codes(table.column(self.group_column), self.spec(self.group_column))
        return np.where(codes < 0, len(texts) + np.cumsum(codes < 0) - 1, codes)

    def with_role(self, name: str, role: Role) -> Dataset:
        """Give a column a role. Where only one column can have it, the one that had it is carried along instead."""
        name = self.spec(name).name
        single = role not in (Role.FEATURE, Role.CARRIED)

        def changed(spec: ColumnSpec) -> ColumnSpec:
            if spec.name == name:
                return replace(spec, role=role)
            return replace(spec, role=Role.CARRIED) if single and spec.role is role else spec

        return replace(self, columns=tuple(map(changed, self.columns)))
