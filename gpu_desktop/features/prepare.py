"""From a dataset to the training set that every engine learns from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions.apply import with_additions
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import describe_positives, match_labels, other_records
from gpu_desktop.dataset.matching import kept_records
from gpu_desktop.dataset.sources import ColumnValues
from gpu_desktop.dataset.stacking import first_of_repeats, has_references, repeats_note, stack_tables
from gpu_desktop.features.duplicates import find_duplicates
from gpu_desktop.features.parsing import table_records
from gpu_desktop.features.records import Column, Records, TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.profile import column_notes
from gpu_desktop.tables.columns.values import category_codes, value_mask
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table

FEWEST_SEARCHED = 10


@dataclass(frozen=True, eq=False)
class Prepared:
    """`training` has a row for each row of `table`: the user's, plus any known positives from a second file."""

    table: Table
    training: TrainingSet
    truth: Mask | None  # which rows are truly positive, if a column says so
    truth_given: Mask | None  # which rows that column speaks of
    duplicates: Ints  # unlabeled rows that are the same record as a known positive
    notes: tuple[Note, ...]  # on how the table was read, matched and trimmed


def prepare(dataset: Dataset, progress: Progress = UNWATCHED) -> Prepared:
    if dataset.positives is None:
        raise InputError("No rows are marked as known positives yet. Choose a column's values, a file or a list.")
    labels = match_labels(dataset, dataset.positives, progress.part(0, 0.3))
    notes = [*dataset.notes(), *labels.notes]
    table, known, negative = dataset.table, labels.known, labels.negative
    if labels.new_rows is not None:
        table = stack_tables([table, with_additions(dataset, labels.new_rows, progress.quiet(), notes)])
        added = (0, len(labels.new_rows))
        known, negative = np.pad(known, added, constant_values=True), np.pad(negative, added)
    notes += column_notes(table, dataset.columns, progress.quiet())
    if has_references(table) and (note := repeats_note(first_of_repeats(dataset.table, progress.quiet()))):
        notes.append(note)
    records = _usable_records(table, dataset, notes, progress.part(0.3, 0.9))
    duplicates = find_duplicates(table, dataset.id_column, records, known, ~(known | negative))
    if dataset.duplicates_are_known and len(duplicates):
        known = known.copy()
        known[duplicates] = True
        rows = counted(len(duplicates), "row")
        notes.append(Note("duplicates", f"Counted as known, for repeating a known positive: {rows}."))
        duplicates = duplicates[:0]
    places = dataset.places(table)
    training = TrainingSet(
        records,
        known,
        negative,
        groups=dataset.groups(table),
        places=None if places is None else np.column_stack([places.x, places.y]),
        degrees=places is not None and places.in_degrees,
        metres=None if places is None else places.metres_in_a_unit,
        times=dataset.times(table),
        traits=dataset.traits,
        searched=_searched_records(dataset, records, notes, progress.part(0.9, 1)),
    )
    truth, truth_given = _truth(table, dataset, known, notes)
    progress.update(1.0)
    return Prepared(table, training, truth, truth_given, duplicates, tuple(notes))


def _searched_records(dataset: Dataset, like: Records, notes: list[Note], progress: Progress) -> Records | None:
    if dataset.searched is None:
        if others := other_records(dataset):
            message = (
                f"The file of known positives has {counted(others, 'other row')}. If the same search turned them up"
            )
            notes.append(Note("could-be-searched", f"{message}, they show where people looked (--searched)."))
        return None
    found = match_labels(dataset, dataset.searched, progress.part(0, 0.7))
    parts = [kept_records(dataset.table, np.flatnonzero(found.known))]
    if found.new_rows is not None:
        parts.append(with_additions(dataset, found.new_rows, progress.quiet()))
    table = stack_tables(parts)
    if len(table) < FEWEST_SEARCHED:
        raise InputError(
            f"Only {counted(len(table), 'row')} show where people looked, and at least {FEWEST_SEARCHED} are needed. "
            "Give all that the same search turned up (--searched)."
        )
    notes += [note for note in found.notes if note.code in ("unmatched", "outside-area")]
    notes.append(Note("searched", f"Where people looked: {describe_positives(dataset.searched)}."))
    return table_records(table, [dataset.spec(name) for name in like.names], progress.part(0.7, 1))


def _usable_records(table: Table, dataset: Dataset, notes: list[Note], progress: Progress) -> Records:
    columns = table_records(table, dataset.features, progress).columns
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


def _truth(table: Table, dataset: Dataset, known: Mask, notes: list[Note]) -> tuple[Mask | None, Mask | None]:
    """Read the true classes. Positive are the label's own values, or else the values that known positives have."""
    name = dataset.truth_column
    if name is None:
        return None, None
    if dataset.label_is_truth:
        return known, np.ones_like(known)
    codes, texts = category_codes(table.column(name), dataset.spec(name))
    given = codes >= 0
    chosen = dataset.positives.positive if isinstance(dataset.positives, ColumnValues) else ()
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
