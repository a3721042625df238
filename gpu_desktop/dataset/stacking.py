"""Several tables as one, such as the exports of several databases, and the records that they repeat."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import InputError, counted, listed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.matching.identifiers import bare_id
from gpu_desktop.tables.cells import is_missing_word, name_key
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn, code_type

SOURCE_COLUMN = "source file"
REPEATED = "repeated-records"
_IDENTIFIERS = (("doi",), ("pmid", "pubmedid"))
_TITLES = ("title", "articletitle", "documenttitle")
_YEARS = ("year", "publicationyear")
_SHORTEST_TITLE = 20  # letters; many different papers are called "Editorial" or "Reply"


@dataclass(frozen=True)
class Stack:
    """The tables that a dataset's own was made of."""

    tables: tuple[Table, ...]
    merges_repeats: bool = False
    merged_rows: int = 0


def stack_tables(tables: Sequence[Table], progress: Progress = UNWATCHED) -> Table:
    """Put tables one below the other, by their columns' names, with empty cells where one lacks a column."""
    names = list(tables[0].names)
    parts = [{column.name: column for column in tables[0].columns}]
    for table in tables[1:]:
        known = {name_key(name): name for name in names}
        parts.append({})
        for column in table.columns:
            name = column.name if column.name in names else known.get(name_key(column.name), column.name)
            name = column.name if name != column.name and name in table.names else name
            parts[-1][name] = column
            names += [name] * (name not in names)
    columns = []
    for name in progress.over(names):
        pieces = [part.get(name) or _constant(name, "", len(table)) for part, table in zip(parts, tables, strict=True)]
        codes, texts = pd.factorize(np.concatenate([piece.texts for piece in pieces]))
        recoded = np.split(codes, np.cumsum([len(piece.texts) for piece in pieces]))
        cells = np.concatenate([new[piece.codes] for new, piece in zip(recoded, pieces, strict=False)])
        columns.append(TextColumn(name, cells.astype(code_type(len(texts))), texts))
    return replace(tables[0], columns=tuple(columns))


def combine(tables: Sequence[Table], merge: bool, progress: Progress = UNWATCHED) -> tuple[Table, Stack | None]:
    """Return the one table to work on. Its notes tell of each file, and of repeated records."""
    table, first = tables[0], tables[0]
    if len(tables) == 1 and not merge:
        return table, None
    notes = list(first.reading.notes)
    if len(tables) > 1:
        for place, other in enumerate(tables[1:], 1):
            if other.reading.sha256 and other.reading.sha256 in [each.reading.sha256 for each in tables[:place]]:
                message = f"{other.name} is the very same as a file before it, so its rows are in the table twice."
                notes.append(Note("same-file", message, warning=True))
            notes += [replace(note, message=f"{other.name}: {note.message}") for note in other.reading.notes]
            if not set(map(name_key, first.names)) & set(map(name_key, other.names)):
                raise InputError(
                    f"{other.name} has none of the columns of {first.name}, so its rows cannot be added: it has "
                    f"{listed(other.names)}. To add its columns instead, join it (--join)."
                )
        table = stack_tables([_with_source(each) for each in tables], progress.part(0, 0.5))
        table = replace(table, name=f"{first.name} and {counted(len(tables) - 1, 'more file')}")
        sizes = ", ".join(f"{len(each):,} of {each.name}" for each in tables)
        notes.append(Note("stacked", f"The rows of several files were put together: {sizes}."))
        if partial := [
            name for name in table.names if name != SOURCE_COLUMN and any(each.find(name) is None for each in tables)
        ]:
            notes.append(Note("partial-columns", f"Not every file has {listed(partial)}; those cells are empty."))
    count = len(table)
    if merge:
        if not has_references(table):
            raise InputError(f"{table.name} has no column of DOIs, PMIDs or titles by which to merge repeated records.")
        table = _merged(table, first_of_repeats(table, progress.part(0.5, 0.9)))
        notes.append(Note("merged", f"{counted(count - len(table), 'row')} merged with an earlier row of the record."))
    reading = replace(first.reading, notes=tuple(notes))
    return replace(table, reading=reading), Stack(tuple(tables), merge, count - len(table))


def has_references(table: Table) -> bool:
    return bool(naming_columns(table))


def naming_columns(table: Table) -> list[TextColumn]:
    """Return those of DOI, PMID and title that the table has."""
    return [column for names in (*_IDENTIFIERS, _TITLES) if (column := _column(table, names))]


def repeats_note(firsts: Ints) -> Note | None:
    if not (count := int((firsts != np.arange(len(firsts))).sum())):
        return None
    message = (
        f"{counted(count, 'row repeats', 'rows repeat')} an earlier record, by DOI, PMID or title. Merge them "
        "(--merge-repeats), or the same record may be both known and on the list."
    )
    return Note(REPEATED, message, warning=True)


def first_of_repeats(table: Table, progress: Progress = UNWATCHED) -> Ints:
    """Return for each row the first row of the same record, by DOI, PMID or title.

    Rows are not merged if that would give a record two DOIs or two PMIDs, nor by title if their years are far apart.
    """
    parents = np.arange(len(table))
    ids = [_codes(column, bare_id) for names in _IDENTIFIERS if (column := _column(table, names))]
    titles = [_codes(column, _title_key)] if (column := _column(table, _TITLES)) else []
    years = np.full(len(table), np.nan)
    if column := _column(table, _YEARS):
        years = pd.to_numeric(pd.Series(column.texts), errors="coerce").to_numpy(dtype=float)[column.codes]
    held = np.array(ids).reshape(len(ids), len(table))  # the identifiers of each record, at its first row

    def first(row: int) -> int:
        while parents[row] != row:
            row = parents[row]
        return row

    for place, codes in enumerate(progress.over([*ids, *titles])):
        last: dict[int, list[int]] = {}
        for row in np.flatnonzero((codes > 0) & (np.bincount(codes)[codes] > 1)).tolist():
            progress.check()
            for other in last.setdefault(codes[row], [])[-10:]:
                early, late = sorted((first(other), first(row)))
                differ = ((held[:, early] != held[:, late]) & (held[:, early] * held[:, late] > 0)).any()
                if not differ and not (place >= len(ids) and abs(years[row] - years[other]) > 1):
                    parents[late], held[:, early] = early, np.maximum(held[:, early], held[:, late])
                    break
            else:
                last[codes[row]].append(row)
    while (parents[parents] != parents).any():
        parents = parents[parents]
    return parents


def _merged(table: Table, firsts: Ints) -> Table:
    """Keep the first row of each record, and fill its empty cells from the later ones."""
    is_first = firsts == np.arange(len(table))
    later = np.flatnonzero(~is_first)[::-1]
    columns = []
    for column in table.columns:
        codes, is_empty = column.codes.copy(), (column.texts == "")[column.codes]
        donors = later[~is_empty[later] & is_empty[firsts[later]]]
        codes[firsts[donors]] = codes[donors]
        columns.append(replace(column, codes=codes).only(is_first))
    return replace(table, columns=tuple(columns))


def _column(table: Table, names: Sequence[str]) -> TextColumn | None:
    """Return the column of one of these names, unless it is a category, as a person's title is."""
    found = (column for column in table.columns if name_key(column.name) in names)
    return next((each for each in found if names is not _TITLES or len(each.texts) > len(table) / 5), None)


def _codes(column: TextColumn, spell: Callable[[str], str]) -> Ints:
    keys = ["", *("" if is_missing_word(text) else spell(text) for text in column.texts)]
    return pd.factorize(np.array(keys, dtype=object))[0][1:][column.codes]


def _title_key(title: str) -> str:
    letters = re.sub(r"</?\w+>|[\W_]", "", normalize("NFKD", title).casefold())
    return letters if len(letters) >= _SHORTEST_TITLE else ""


def _constant(name: str, text: str, count: int) -> TextColumn:
    return TextColumn(name, np.zeros(count, dtype=np.int8), np.array([text], dtype=object))


def _with_source(table: Table) -> Table:
    if table.find(SOURCE_COLUMN) is not None:
        return table
    return replace(table, columns=(*table.columns, _constant(SOURCE_COLUMN, table.name, len(table))))
