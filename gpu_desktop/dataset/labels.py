"""Which rows are known positives, and which confirmed negatives."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.whole_rows import aligned, appended, check_formats, match_cells, same_cells
from gpu_desktop.tables.cells import comparable, folded, name_key, tidy
from gpu_desktop.tables.columns.roles import is_row_number
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role, id_column_name
from gpu_desktop.tables.columns.spreadsheet_damage import damage_note
from gpu_desktop.tables.columns.values import texts_where, value_mask
from gpu_desktop.tables.options import GUESS_ALL, NO_HEADER, Note, ReadOptions
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import Table, TextColumn

_CAPTION = re.compile(r"(\D*[ _])?(id|name|gene|symbol|protein|sample|entry|accession|positive|known|x)s?|0|v1", re.I)
_MOST_LABELS = 2000
_CLOSING_MARKS = ".,;! "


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


@dataclass(frozen=True)
class WholeRows:
    """A table of known positives, with the columns of the main one."""

    table: Table


LabelSource = ColumnValues | IdList | WholeRows


@dataclass(frozen=True, eq=False)
class Labels:
    table: Table  # the one to analyse: the user's, followed by any `appended` rows
    known: Mask
    negative: Mask
    unmatched: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()  # given more than once, or naming more than one row
    appended: int = 0
    notes: tuple[Note, ...] = ()


def split_ids(text: str) -> tuple[str, ...]:
    """Split pasted text at line ends and tabs. Commas and spaces may be part of an ID, so matching settles those."""
    return tuple(entry for part in re.split(r"[\r\n\t]", text) if (entry := tidy(part)))


def read_positives(
    path: Path,
    table: Table,
    specs: Sequence[ColumnSpec],
    options: ReadOptions = GUESS_ALL,
    progress: Progress = UNWATCHED,
) -> IdList | WholeRows:
    """Read a second file: whole rows if it has the columns that the methods use, and otherwise a list of IDs."""
    features = [spec.name for spec in specs if spec.role is Role.FEATURE]
    # A list of one ID is a table too, which it would not be if its only line were taken for a header.
    header_row = NO_HEADER if options.header_row is None else options.header_row
    bare = read_table(path, replace(options, header_row=header_row), progress.part(0, 0.4))
    second = read_table(path, options, progress.part(0.4, 0.8)) if len(bare) > 1 and len(bare.columns) > 1 else bare
    lined_up = aligned(second, table)
    absent = [name for name in features if name not in lined_up.names]
    if len(second.columns) > 1 and len(absent) < len(features) and len(absent) <= _may_be_absent(table, absent):
        return WholeRows(lined_up)
    if source := _as_id_list(bare, table, id_column_name(specs), progress.part(0.8, 1)):
        return replace(source, path=path)
    raise InputError(
        f"{second.name} is neither a list of IDs found in {table.name} nor a table with its columns: it lacks "
        f"{listed(absent)}. Add the ID column, or leave those columns out of the analysis (--ignore)."
    )


def match_labels(
    table: Table, specs: Sequence[ColumnSpec], source: LabelSource, progress: Progress = UNWATCHED
) -> Labels:
    if isinstance(source, ColumnValues):
        labels = _match_values(table, source, progress)
    elif isinstance(source, IdList):
        labels = _match_list(table, source.column or id_column_name(specs), source, progress)
    else:
        labels = _match_rows(table, specs, aligned(source.table, table), progress)
    if (both := labels.known & labels.negative).any():
        raise InputError(
            f"Row {int(both.argmax()) + 1:,} of {table.name} is given both as a known positive and as a confirmed "
            "negative. Take it out of one of the two."
        )
    return labels


def _may_be_absent(table: Table, names: Sequence[str]) -> int:
    """Count the columns that a file of positives may lack: those with one mark or none, such as an old label."""
    return sum(len(set(map(tidy, table.column(name).texts[:5])) - {""}) <= 1 for name in names)


def _as_id_list(bare: Table, table: Table, id_column: str | None, progress: Progress) -> IdList | None:
    """Find the column of a headerless table that holds the most IDs, and the column of `table` that it refers to."""
    if len(bare) == 1:
        bare = Table(bare.name, (TextColumn.from_cells("", (column.cell(0) for column in bare.columns)),))
    targets = [table.column(id_column)] if id_column else []
    targets += [
        column
        for column in table.columns
        if column.name != id_column and len(column.texts) > len(table) / 2 and _holds_words(column)
    ][:5]
    best, most = None, 0
    for target in progress.over(targets):
        present = set(map(folded, target.texts))
        for column in bare.columns:
            first, *others = map(tidy, column.cells())
            is_named = name_key(first) == name_key(target.name)
            hits = sum(folded(text) in present for text in column.texts)
            if len(bare.columns) > 1 and not is_named and not _holds_words(target) and column is not bare.columns[0]:
                continue  # any column of whole numbers would match numeric IDs
            if (merit := hits + (hits > 0 and is_named) * len(bare)) > most or (
                best is None and len(bare.columns) == 1
            ):
                is_header = folded(first) not in present and (is_named or _is_caption(first, others))
                ids = tuple(filter(None, others if is_header else [first, *others]))
                best, most = IdList(ids, column=None if target.name == id_column else target.name), merit
        if most:
            break
    return best


def _holds_words(column: TextColumn) -> bool:
    return any(re.search(r"[^\W\deE]", text) for text in column.texts[:50])


def _is_caption(first: str, others: Sequence[str]) -> bool:
    """Tell a header from an ID that matches nothing and has to be reported."""
    if not others or _CAPTION.fullmatch(first):
        return bool(others)
    return not _has_digit(first) and not first.isupper() and sum(map(_has_digit, others)) > 0.9 * len(others)


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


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
    return Labels(table, known, negative, unmatched, notes=tuple(notes))


def _near_misses(column: TextColumn, known: Mask, unlabeled: Mask) -> list[str]:
    """Return the values that differ from a positive one only by a closing mark, as "yes." does."""
    if len(column.texts) > _MOST_LABELS:
        return []
    taken, left = (column.texts[np.flatnonzero(np.bincount(column.codes[rows]))] for rows in (known, unlabeled))
    stems = {folded(text).rstrip(_CLOSING_MARKS) for text in taken} - {""}
    return [tidy(text) for text in left if folded(text).rstrip(_CLOSING_MARKS) in stems]


def _match_list(table: Table, name: str | None, source: IdList, progress: Progress) -> Labels:
    if name is None:
        raise InputError(f"{table.name} has no ID column to look the IDs up in. Choose one on the Data tab (--id).")
    column = table.column(name)
    positive, negative = (_Lookup(column, ids, progress) for ids in (source.ids, source.negative))
    unmatched, repeated = positive.unmatched + negative.unmatched, positive.repeated + negative.repeated
    notes = _id_notes(column, unmatched, repeated, positive.loose + negative.loose)
    if note := damage_note(TextColumn.from_cells(column.name, unmatched), progress):
        notes.append(note)
    return Labels(table, positive.rows, negative.rows, unmatched, repeated, notes=tuple(notes))


class _Lookup:
    """Finds IDs in a column: exactly, or else in another case, or else as several IDs in one entry."""

    def __init__(self, column: TextColumn, entries: Sequence[str], progress: Progress, may_split: bool = True) -> None:
        self._column, self._progress = column, progress
        given = Counter(filter(None, map(tidy, entries)))
        self.codes = self._find(list(given), tidy)
        pieces = {entry: _pieces(entry) for entry in given if may_split and entry not in self.codes}
        found = self._find([text for entry, parts in pieces.items() for text in (entry, *parts)], comparable)
        for entry, parts in pieces.items():
            if entry not in found and _is_several(entry, parts, sum(part in found for part in parts)):
                given.update(parts * given.pop(entry))
        self.codes |= self._find([entry for entry in given if entry in found], tidy)
        loose = self._find([entry for entry in given if entry not in self.codes], comparable)
        self.codes |= loose
        self.loose = tuple(loose)
        self.unmatched = tuple(entry for entry in given if entry not in self.codes)
        wanted = np.zeros(len(column.texts), dtype=bool)
        wanted[[code for codes in self.codes.values() for code in codes]] = True
        self.rows = wanted[column.codes]
        counts = np.bincount(column.codes[self.rows])
        self.repeated = tuple(
            entry for entry in given if given[entry] > 1 or sum(counts[code] for code in self.codes.get(entry, ())) > 1
        )

    def _find(self, entries: Sequence[str], key: Callable[[str], str]) -> dict[str, list[int]]:
        if not entries:
            return {}
        codes: dict[str, list[int]] = {key(entry): [] for entry in entries}
        for code in np.flatnonzero(texts_where(self._column.texts, lambda text: key(text) in codes, self._progress)):
            codes[key(self._column.texts[code])].append(int(code))
        return {entry: codes[key(entry)] for entry in entries if codes[key(entry)]}


def _pieces(entry: str) -> list[str]:
    parts = re.split(r"[,;|]" if re.search(r"[,;|]", entry) else r"\s", entry)
    return [piece for part in parts if (piece := part.strip(" \"'[]"))]


def _is_several(entry: str, parts: Sequence[str], found: int) -> bool:
    """Tell several IDs from one that is not in the table, such as "sample 7" beside the ID "7"."""
    return found > len(parts) / 2 or (found > 0 and (all(map(_has_digit, parts)) or bool(re.search(r"[,;|]", entry))))


def _id_notes(
    column: TextColumn, unmatched: Sequence[str], repeated: Sequence[str], loose: Sequence[str]
) -> list[Note]:
    where = f"column {quoted(column.name)}"
    kinds = (
        ("unmatched", unmatched, f"not found in {where}", True),
        ("repeated-ids", repeated, "given more than once or naming several rows, all of which are marked", False),
        ("loose-match", loose, f"found in {where} in another case or spelling", False),
    )
    return [
        Note(code, f"{counted(len(ids), 'ID')} {what}: {listed(ids)}.", warning)
        for code, ids, what, warning in kinds
        if ids
    ]


def _match_rows(table: Table, specs: Sequence[ColumnSpec], second: Table, progress: Progress) -> Labels:
    compared = [spec for spec in specs if spec.role is Role.FEATURE and spec.name in second.names]
    if not compared:
        raise InputError(f"{second.name} has none of the columns that are used from {table.name}. Choose another file.")
    check_formats(second, [spec for spec in compared if spec.kind in (Kind.NUMBER, Kind.DATE)])
    notes = [replace(note, message=f"{second.name}: {note.message}") for note in second.reading.warnings]
    name = id_column_name(specs)
    known = np.zeros(len(table), dtype=bool)
    repeated: tuple[str, ...] = ()
    by_id = name is not None and name in second.names
    if name is not None and by_id:
        ids, given = table.column(name), second.column(name)
        lookup = _Lookup(ids, given.cells().tolist(), progress, may_split=False)
        rows = _first_rows(ids, given, lookup)
        found = np.flatnonzero(rows >= 0)
        differing = found[~same_cells(table, rows[found], second, found, compared, progress)]
        # Two files that each count their own rows share numbers, but not records.
        by_id = not (len(differing) > len(found) / 2 and is_row_number(ids))
        if by_id:
            known, repeated = lookup.rows, lookup.repeated
            notes += _id_notes(ids, (), repeated, lookup.loose)
            if changed := [text for text in map(tidy, given.cells(differing)) if text not in repeated]:
                message = f"{second.name} has other cells for {listed(changed)}. Those in {table.name} are used."
                notes.append(Note("rows-differ", message, warning=True))
    if not by_id:
        rows = match_cells(table, second, compared, progress)
        known[rows[rows >= 0]] = True
    new = np.flatnonzero(rows < 0)
    if len(new):
        message = f"{counted(len(new), 'row')} of {second.name} not in {table.name}: added as known positives."
        notes.append(Note("appended-rows", message))
        table = appended(table, second, new, progress)
    known = np.concatenate([known, np.ones(len(new), dtype=bool)])
    return Labels(table, known, np.zeros_like(known), (), repeated, len(new), tuple(notes))


def _first_rows(ids: TextColumn, given: TextColumn, lookup: _Lookup) -> Ints:
    """Return, for each row of `given`, the first row that has its ID, or -1."""
    marked = np.flatnonzero(lookup.rows)[::-1]
    first = dict(zip(ids.codes[marked].tolist(), marked.tolist(), strict=True))
    rows = [first[codes[0]] if (codes := lookup.codes.get(tidy(text))) else -1 for text in given.texts]
    return np.array(rows)[given.codes]
