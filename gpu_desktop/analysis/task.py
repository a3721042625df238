"""What the user has told us about their table, and its translation into a training set."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.twins import find_twins
from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.parsing import table_records
from gpu_desktop.features.records import Column, Records, TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns import ColumnSpec, Role
from gpu_desktop.tables.labels import ColumnValues, IdList, LabelSource, WholeRows, match_labels
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.profile import column_notes
from gpu_desktop.tables.table import Table
from gpu_desktop.tables.values import category_codes, value_mask


@dataclass(frozen=True)
class Task:
    """Two tasks are equal if they hold the very same table and the same choices about it."""

    table: Table
    columns: tuple[ColumnSpec, ...]
    positives: LabelSource | None = None
    label_is_truth: bool = False  # the label column gives the true class of every row, as in a benchmark
    twins_are_known: bool = False  # an unlabeled row that is the same record as a known positive counts as known

    @property
    def label_column(self) -> str | None:
        return self.positives.column if isinstance(self.positives, ColumnValues) else None

    @property
    def id_column(self) -> str | None:
        return self.column_for(Role.ID)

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

    def with_role(self, name: str, role: Role) -> Task:
        """Give a column a role. Where only one column can have it, the one that had it is carried along instead."""
        name = self.spec(name).name
        single = role not in (Role.FEATURE, Role.CARRIED)

        def changed(spec: ColumnSpec) -> ColumnSpec:
            if spec.name == name:
                return replace(spec, role=role)
            return replace(spec, role=Role.CARRIED) if single and spec.role is role else spec

        return replace(self, columns=tuple(map(changed, self.columns)))


@dataclass(frozen=True, eq=False)
class Prepared:
    """`training` has a row for each row of `table`: the task's table, plus any known positives from a second file."""

    table: Table
    training: TrainingSet
    truth: Mask | None  # which rows are truly positive, if a column says so
    truth_given: Mask | None  # which rows that column speaks of
    twins: Ints  # unlabeled rows that are the same record as a known positive
    notes: tuple[Note, ...]  # on how the table was read, matched and trimmed


def prepare(task: Task, progress: Progress = UNWATCHED) -> Prepared:
    if task.positives is None:
        raise InputError("No rows are marked as known positives yet. Choose a column's values, a file or a list.")
    labels = match_labels(task.table, task.columns, task.positives, progress.part(0, 0.3))
    notes = [*task.table.reading.notes, *labels.notes, *column_notes(labels.table, task.columns, progress.quiet())]
    records = _usable_records(labels.table, task, notes, progress.part(0.3, 0.9))
    known, negative = labels.known, labels.negative
    twins = find_twins(labels.table, task.id_column, records, known, ~(known | negative))
    if task.twins_are_known and len(twins):
        known = known.copy()
        known[twins] = True
        notes.append(Note("twins", f"Counted as known, for repeating a known positive: {counted(len(twins), 'row')}."))
        twins = twins[:0]
    training = TrainingSet(records, known, negative, np.zeros_like(known), _groups(labels.table, task))
    truth, truth_given = _truth(labels.table, task, known, notes)
    progress.update(1.0)
    return Prepared(labels.table, training, truth, truth_given, twins, tuple(notes))


def _usable_records(table: Table, task: Task, notes: list[Note], progress: Progress) -> Records:
    columns = table_records(table, task.features, progress).columns
    usable = tuple(column for column in columns if _varies(column))
    if not usable:
        raise InputError(
            f"{table.name} has no column to learn from: each is an ID, a label, left out, or the same in every row. "
            "Add columns that describe the rows, or make one of the present ones a feature."
        )
    if constant := [column.name for column in columns if column not in usable]:
        notes.append(Note("constant-columns", f"Left out, for being the same in every row: {listed(constant)}."))
    return Records(usable)


def _varies(column: Column) -> bool:
    if isinstance(column, TermColumn) and not column.terms.counts.nnz:
        return False
    values = column.values
    return not np.array_equal(values, np.broadcast_to(values[:1], values.shape), equal_nan=True)


def _groups(table: Table, task: Task) -> Ints | None:
    name = task.column_for(Role.GROUP)
    if name is None:
        return None
    codes, texts = category_codes(table.column(name), task.spec(name))
    groups = codes.astype(np.int64)
    alone = np.flatnonzero(groups < 0)  # rows without a group are not thereby related
    groups[alone] = len(texts) + np.arange(len(alone))
    return groups


def _truth(table: Table, task: Task, known: Mask, notes: list[Note]) -> tuple[Mask | None, Mask | None]:
    """Read the true classes. Positive are the label's own values, or else the values that known positives have."""
    name = task.truth_column
    if name is None:
        return None, None
    if task.label_is_truth:
        return known, np.ones_like(known)
    codes, texts = category_codes(table.column(name), task.spec(name))
    given = codes >= 0
    chosen = task.positives.positive if isinstance(task.positives, ColumnValues) else ()
    positive = np.bincount(codes[given & value_mask(table.column(name), chosen)], minlength=len(texts)) > 0
    if not positive.any():
        in_known, in_all = (np.bincount(codes[rows], minlength=len(texts)) for rows in (given & known, given))
        # A stray mislabelled row must not make its whole class positive.
        positive = (in_known > 0) & (in_known * in_all.sum() >= 0.25 * in_all * in_known.sum())
    if not positive.any():
        raise InputError(
            f"Cannot tell which value of the true-class column {quoted(name)} means positive. "
            "Fill it in for the known positives too, or use the same word as in the label column."
        )
    notes.append(Note("true-class", f"In {quoted(name)}, {listed(texts[positive])} counted as truly positive."))
    return (given & positive[codes]) | (known & ~given), given | known
