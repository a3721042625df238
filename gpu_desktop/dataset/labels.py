"""Which rows are known positives, and which confirmed negatives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.axes import coordinate_specs
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.id_lists import Lookup, Mismatch, explain_mismatch, id_notes
from gpu_desktop.dataset.locations import locate
from gpu_desktop.dataset.matching import kept_records, match_records, record_names
from gpu_desktop.dataset.matching.cells import aligned
from gpu_desktop.dataset.matching.identifiers import find_texts, is_counter
from gpu_desktop.dataset.sources import ColumnValues, IdList, LabelSource, Locations, PickedRows, WholeRows
from gpu_desktop.tables.cells import comparable, folded, tidy
from gpu_desktop.tables.columns.notation import format_of
from gpu_desktop.tables.columns.spec import ColumnSpec, Role, id_column_name
from gpu_desktop.tables.columns.spreadsheet_damage import damage_note
from gpu_desktop.tables.columns.values import parse_numbers, value_mask
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn

_MOST_LABELS = 2000
_CLOSING_MARKS = ".,;! "


@dataclass(frozen=True, eq=False)
class Labels:
    known: Mask
    negative: Mask
    unmatched: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()  # given more than once, or naming more than one row
    new_rows: Table | None = None  # known positives from a second file that the table lacks
    notes: tuple[Note, ...] = ()


class NoMatchError(InputError):
    def __init__(self, mismatch: Mismatch) -> None:
        super().__init__(mismatch.message)
        self.mended = mismatch.mended


def match_labels(dataset: Dataset, source: LabelSource, progress: Progress = UNWATCHED) -> Labels:
    table, specs = dataset.table, dataset.columns
    if isinstance(source, ColumnValues):
        labels = _match_values(table, source, progress)
    elif isinstance(source, IdList):
        labels = _match_list(table, specs, source, progress)
    elif isinstance(source, PickedRows):
        labels = _picked(table, specs, source)
    elif isinstance(source, Locations):
        labels = _match_places(dataset, source, progress)
    else:
        own = dataset.own_table
        labels = _match_rows(own, specs[: len(own.columns)], source, progress)
    if (both := labels.known & labels.negative).any():
        raise InputError(
            f"Row {int(both.argmax()) + 1:,} of {table.name} is given both as a known positive and as a confirmed "
            "negative. Take it out of one of the two."
        )
    return labels


def describe_positives(source: LabelSource) -> str:
    if isinstance(source, ColumnValues):
        return f"Rows with {listed(source.positive, 20)} in the column {quoted(source.column)}"
    if isinstance(source, PickedRows):
        return f"{counted(len(source.rows), 'row')} ticked in the table"
    if isinstance(source, WholeRows | Locations):
        text = (
            f"{counted(len(source.table), 'row' if isinstance(source, WholeRows) else 'place')} of {source.table.name}"
        )
    else:
        text = counted(len(source.ids), "ID") + (f" from {source.path.name}" if source.path else ", pasted")
    sheet, where = source.origin.sheet, source.origin.where
    text += f", sheet {quoted(sheet)}" if sheet else ""
    for name in dict(where):
        text += f", where {quoted(name)} is {' or '.join(quoted(value) for other, value in where if other == name)}"
    return text + (f", looked up in {quoted(source.column)}" if isinstance(source, IdList) and source.column else "")


def other_records(dataset: Dataset) -> int:
    """Count the rows that the file of known positives has besides, as a file of several species does."""
    source = dataset.positives
    return max(source.origin.rows - len(source.table), 0) if isinstance(source, WholeRows | Locations) else 0


def _match_values(table: Table, source: ColumnValues, progress: Progress) -> Labels:
    column = table.column(source.column)
    known, negative = (value_mask(column, values, progress) for values in (source.positive, source.negative))
    found = {comparable(text) for text in column.texts[np.flatnonzero(np.bincount(column.codes[known | negative]))]}
    unmatched = tuple(value for value in (*source.positive, *source.negative) if comparable(value) not in found)
    notes = []
    if unmatched:
        commonest = column.texts[np.argsort(-column.counts(), kind="stable")[:8]]
        message = f"No row has {listed(unmatched)} in column {quoted(column.name)}. It has {listed(commonest, 8)}."
        notes.append(Note("unmatched", message, warning=True))
    if alike := _near_misses(column, known, ~(known | negative)):
        message = f"Column {quoted(column.name)} also has {listed(alike)}, which was not taken as positive."
        notes.append(Note("similar-labels", f"{message} If it means the same, choose it too.", warning=True))
    return Labels(known, negative, unmatched, notes=tuple(notes))


def _near_misses(column: TextColumn, known: Mask, unlabeled: Mask) -> list[str]:
    """Return the values that differ from a positive one only by a closing mark, as "yes." does."""
    if len(column.texts) > _MOST_LABELS:
        return []
    taken, left = (column.texts[np.flatnonzero(np.bincount(column.codes[rows]))] for rows in (known, unlabeled))
    stems = {folded(text).rstrip(_CLOSING_MARKS) for text in taken} - {""}
    return [tidy(text) for text in left if folded(text).rstrip(_CLOSING_MARKS) in stems]


def _match_list(table: Table, specs: Sequence[ColumnSpec], source: IdList, progress: Progress) -> Labels:
    name = source.column or id_column_name(specs)
    if name is None or not (positive := Lookup(table.column(name), source.ids, progress)).codes:
        raise NoMatchError(explain_mismatch(table, specs, name, source, progress))
    negative = Lookup(positive.column, source.negative, progress)
    unmatched, repeated = positive.unmatched + negative.unmatched, positive.repeated + negative.repeated
    notes = [*source.origin.notes, *id_notes(name, unmatched, repeated, positive.loose + negative.loose)]
    if source.path is not None and name != id_column_name(specs):
        notes.append(Note("lookup-column", f"The IDs of {source.path.name} were looked up in {quoted(name)}."))
    if note := damage_note(TextColumn.from_cells(name, unmatched), progress):
        notes.append(note)
    return Labels(positive.rows, negative.rows, unmatched, repeated, notes=tuple(notes))


def _picked(table: Table, specs: Sequence[ColumnSpec], source: PickedRows) -> Labels:
    if (last := max((*source.rows, *source.negative), default=0)) >= len(table):
        raise InputError(f"{table.name} has {counted(len(table), 'row')}, so there is no row {last + 1:,} to mark.")
    known, negative = (_mask(table, np.array(rows, dtype=np.intp)) for rows in (source.rows, source.negative))
    if source.lost is None:
        return Labels(known, negative)
    lost = record_names(source.lost.cells, id_column_name(specs))
    message = f"{counted(len(lost), 'known row')} of an earlier version not found in {table.name}: {listed(lost)}."
    return Labels(known, negative, lost, notes=(Note("unmatched", message, warning=True),))


def _match_places(dataset: Dataset, source: Locations, progress: Progress) -> Labels:
    table, added = dataset.table, dataset.added_names
    adds_rows = all(spec.name in added or spec.role in (Role.X, Role.Y) for spec in dataset.features)
    found = locate(source.table, table, dataset.columns, dataset.places(table), adds_rows, progress)
    known = _mask(table, found.rows)
    return Labels(known, np.zeros_like(known), found.outside, (), found.new_rows, source.origin.notes + found.notes)


def _match_rows(table: Table, specs: Sequence[ColumnSpec], source: WholeRows, progress: Progress) -> Labels:
    second, name = aligned(source.table, table), id_column_name(specs)
    used = [spec for spec in specs if spec.is_feature and spec.name in second.names]
    if source.is_complete and not used and not any(spec.role is Role.X for spec in specs):
        raise InputError(f"{second.name} has none of the columns that are used from {table.name}. Choose another file.")
    _check_formats(second, used if source.is_complete else ())
    matches = match_records(second, table, specs, progress=progress)
    is_named, has_name = _by_id(table, second, name, matches.guesses, progress)
    # Among thousands of unrelated rows, some share a few cells with any record. Only equal ones can stand for it.
    telling = [*used, *(coordinate_specs(specs) or ())]
    is_other = matches.differing(spec.name for spec in telling)
    rows = np.where((matches.tied & ~is_other) | is_named, matches.guesses, matches.rows)
    names = np.array(record_names(second, name), dtype=object)
    differs = (is_named & ~matches.tied) | matches.differing(spec.name for spec in used)
    notes = list(source.origin.notes)
    if len(changed := names[differs & (rows >= 0)]):
        message = f"{second.name} has other cells for {listed(changed)}. Those in {table.name} are used."
        notes.append(Note("rows-differ", message, warning=True))
    is_elsewhere = matches.differing(spec.name for spec in coordinate_specs(specs) or ())
    if len(unsure := names[matches.unsure & (rows < 0) & has_name & ~is_elsewhere]):
        message = (
            f"{counted(len(unsure), 'row')} of {second.name} may be in {table.name} with other cells or under another "
            f"number, and were not matched: {listed(unsure)}. To go by their IDs alone, name that column (--lookup)."
        )
        notes.append(Note("unsure-rows", message, warning=True))
    known, absent = _mask(table, rows[rows >= 0]), np.flatnonzero(rows < 0)
    found = f"{counted(len(second) - len(absent), 'row')} of {second.name} found in {table.name}"
    if not source.is_complete:
        if not known.any():
            raise InputError(
                " ".join([f"No row of {second.name} was found in {table.name}.", *(n.message for n in notes)])
            )
        if len(absent):
            notes.append(Note("unmatched", f"{found}, and {len(absent):,} not: {listed(names[absent])}.", warning=True))
        return Labels(known, np.zeros_like(known), tuple(names[absent]), notes=tuple(notes))
    if len(absent):
        notes.append(Note("appended-rows", f"{found}. The other {len(absent):,} are added as known positives."))
    new_rows = kept_records(second, absent) if len(absent) else None
    return Labels(known, np.zeros_like(known), new_rows=new_rows, notes=tuple(notes))


def _by_id(table: Table, second: Table, name: str | None, guesses: Ints, progress: Progress) -> tuple[Mask, Mask]:
    """Return the records whose likeliest row has their ID, if that is no counter, and those whose ID is not new."""
    if name is None or name not in second.names or is_counter(table.column(name)) or guesses.max() < 0:
        return np.zeros(len(second), dtype=bool), np.ones(len(second), dtype=bool)
    ours, ids = table.column(name), second.column(name).cells()
    codes, _ = find_texts(ours, ids, progress)
    is_named = [row >= 0 and ours.codes[row] in codes.get(id, ()) for id, row in zip(ids, guesses, strict=True)]
    return np.array(is_named), np.array([id in codes for id in ids])


def _check_formats(second: Table, specs: Sequence[ColumnSpec]) -> None:
    """Refuse numbers and dates that the main table's formats would misread."""
    for spec in filter(format_of, specs):
        try:
            parse_numbers(second.column(spec.name), spec)
        except InputError as error:
            raise InputError(f"{second.name} does not write its values as the main table does. {error}") from error


def _mask(table: Table, rows: Ints) -> Mask:
    return np.bincount(rows, minlength=len(table)) > 0
