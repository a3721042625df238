"""Reading a second file of known positives: whole rows, places, or a list of IDs in one of its columns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.axes import own_places
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.id_lists import MOST_TRIED, Lookup, example, has_digit
from gpu_desktop.dataset.locations import with_our_coordinates
from gpu_desktop.dataset.matching import match_records
from gpu_desktop.dataset.matching.cells import aligned
from gpu_desktop.dataset.matching.identifiers import find_texts, is_counter, is_index, naming_columns
from gpu_desktop.dataset.sources import IdList, Locations, Origin, Where, WholeRows
from gpu_desktop.tables.cells import comparable, name_key, tidy
from gpu_desktop.tables.columns.spec import ColumnSpec, id_column_name
from gpu_desktop.tables.columns.values import value_mask
from gpu_desktop.tables.options import GUESS_ALL, NO_HEADER, Note, ReadOptions
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import Table, TextColumn

FileSource = IdList | WholeRows | Locations

_CAPTION = re.compile(r"(\D*[ _])?(id|name|gene|symbol|protein|sample|entry|accession|positive|known|x)s?|0|v1", re.I)
_AFTER_ROW_NAME = re.compile(r'"\d+" \S.*')  # a line of R's write.table
_ANSWER_NAME = re.compile(r"label|class|known|positive|status|confirm|outcome|result|decision|verdict|includ", re.I)
YES = {"yes", "y", "true", "1", "x", "confirmed", "positive", "included", "include", "relevant", "ja", "oui", "si"}
_NO = {"no", "n", "false", "0", "rejected", "negative", "excluded", "exclude", "irrelevant", "nein", "non"}
_SPECIES_NAMES = ("species", "speciesname", "spid", "scientificname", "taxon", "taxonname")
_SAMPLE = 200


def read_positives(
    path: Path,
    dataset: Dataset,
    options: ReadOptions = GUESS_ALL,
    progress: Progress = UNWATCHED,
    where: Where = (),
    lookup: str | None = None,
) -> FileSource:
    """`lookup` is the dataset's column that the file's IDs refer to, if the user has said."""
    second = read_second_table(path, options, progress.part(0, 0.6))
    return positives_in(second, dataset, where, lookup, progress.part(0.6, 1))


def read_second_table(path: Path, options: ReadOptions, progress: Progress) -> Table:
    """A bare list comes with its first line among the cells, as that may be an ID as well as a header."""
    header_row = NO_HEADER if options.header_row is None else options.header_row
    bare = read_table(path, replace(options, header_row=header_row), progress.part(0, 0.5))
    if bare.reading.options.header_row is None:  # its format names the columns
        return bare
    if len(bare) > 1 and len(bare.columns) > 1:
        return read_table(path, options, progress.part(0.5, 1))
    cells = bare.columns[0].cells().tolist() if len(bare) > 1 else [column.cell(0) for column in bare.columns]
    if len(bare) > 2 and all(map(_AFTER_ROW_NAME.fullmatch, cells[1:])):
        return read_table(path, replace(options, separator=" "), progress.part(0.5, 1))
    return replace(bare, columns=(TextColumn.from_cells(bare.names[0], cells),))


def positives_in(second: Table, dataset: Dataset, where: Where, lookup: str | None, progress: Progress) -> FileSource:
    table, specs = dataset.table, dataset.columns
    reading, chosen = second.reading, _narrowed(second, where)
    notes = [replace(note, message=f"{second.name}: {note.message}") for note in reading.warnings]
    if not where and (answers := dividing_column(second, table, specs)):
        notes.append(_answers_note(second, answers))
    origin = Origin(reading.options.sheet, where, len(second), reading.sha256, tuple(notes))
    shared = aligned(chosen, dataset.own_table)
    features = [spec.name for spec in dataset.features if spec.name not in dataset.added_names]
    absent = [name for name in features if name not in shared.names]
    has_rows = lookup is None and len(second.columns) > 1
    is_complete = has_rows and len(absent) < len(features) and len(absent) <= _may_be_absent(table, absent)
    has_places = has_rows and dataset.has_places and own_places(chosen) is not None
    # A GIS file has its own system, and a raster takes no new rows.
    if is_complete and not (has_places and (reading.georeference or table.reading.georeference)):
        return WholeRows(shared, origin)
    ids = _as_id_list(chosen, table, specs, lookup, progress.part(0, 0.5))
    if has_places and not (ids and _names_records(ids, dataset, progress.quiet())):
        if is_complete and not (table.reading.georeference and table.reading.georeference.grid):
            return WholeRows(with_our_coordinates(shared, chosen, dataset.columns, dataset.places(table)), origin)
        return Locations(chosen, origin)
    if has_rows and len(shared.columns) > 1 and _cells_say_more(shared, ids, table, specs, progress.part(0.5, 1)):
        return WholeRows(shared, origin, is_complete=False)
    if ids is None:
        name = lookup or id_column_name(specs)
        ours = f", and the column {quoted(name)} has {example(table.column(name))}" if name else ""
        raise InputError(
            f"{second.name} is neither a list of IDs found in {table.name} nor a table with its columns: it lacks "
            f"{listed(absent)}. Its first row has {listed(column.cell(0) for column in chosen.columns)}{ours}. Add "
            "the IDs, choose the column to look them up in (--lookup), or leave those columns out (--ignore)."
        )
    return replace(ids, path=second.path, origin=origin)


def searched_in(second: Table, dataset: Dataset, progress: Progress) -> FileSource:
    """All of its rows count, whatever was found there."""
    source = positives_in(second, dataset, (), None, progress)
    return replace(source, origin=replace(source.origin, notes=()))


def dividing_column(second: Table, table: Table, specs: Sequence[ColumnSpec]) -> TextColumn | None:
    """Find a column by which the file may have to be narrowed, as not all of its rows are of one kind."""
    return species_column(second) or answer_column(second, table, specs) or _topic_column(second, table)


def _topic_column(second: Table, table: Table) -> TextColumn | None:
    """In a list of all genes with all their diseases, the IDs repeat, each time with another disease."""
    if second.reading.georeference is not None:  # each shape is a record of its own
        return None
    fitting = (
        each for each in second.columns if table.find(each.name) is None and 1 < len(each.texts) < len(second) / 4
    )
    topic = min(fitting, key=lambda each: len(each.texts), default=None)
    if topic is None or any(len(each.texts) > 0.95 * len(second) for each in second.columns):
        return None
    return topic


def answer_column(second: Table, table: Table, specs: Sequence[ColumnSpec]) -> TextColumn | None:
    """Find a column that seems to say which of the file's rows are positive, as one of yes and no does."""
    features = {name_key(spec.name) for spec in specs if spec.is_feature}
    found = {}
    for column in second.columns:
        if len(column.texts) > 12 or not 1 < len(values := set(map(comparable, column.texts))) < len(second):
            continue
        is_named, has_words = bool(_ANSWER_NAME.search(column.name)), bool(values & (YES | _NO))
        if name_key(column.name) in features:
            if is_named and has_words and len(values) <= 3:
                found[column] = 0
        elif is_named or (not _holds_amounts(values) and len(values) <= (4 if has_words else 2)):
            found[column] = 1 + is_named + has_words
    return max(found, key=found.__getitem__, default=None)


def species_column(second: Table) -> TextColumn | None:
    """Find the column of a file that holds the records of several species."""
    named = (column for column in second.columns if name_key(column.name) in _SPECIES_NAMES)
    return next((column for column in named if 1 < len(column.texts) < len(second) / 2), None)


def _holds_amounts(values: set[str]) -> bool:
    """Among 225 and 270, 0 is no answer."""
    return any(value.isdecimal() and len(value) > 1 for value in values)


def positive_value(column: TextColumn) -> str | None:
    return next((tidy(text) for text in column.texts if comparable(text) in YES), None)


def _answers_note(second: Table, column: TextColumn) -> Note:
    counts = ", ".join(f"{count:,} {quoted(text)}" for text, count in zip(column.texts, column.counts(), strict=True))
    counts = counts if len(column.texts) <= 12 else f"{len(column.texts):,} different values"
    flag = quoted(f"{column.name}={positive_value(column) or 'VALUE'}")
    message = (
        f"All {len(second):,} rows of {second.name} are taken as known positives, though its column "
        f"{quoted(column.name)} has {counts}. If only some are positive, keep just those (--where {flag})."
    )
    return Note("mixed-positives", message, warning=True)


def _narrowed(second: Table, where: Where) -> Table:
    kept = np.ones(len(second), dtype=bool)
    for name in dict(where):
        column, values = second.column(name), [value for other, value in where if other == name]
        for value in values:
            if not value_mask(column, [value]).any():
                commonest = column.texts[np.argsort(-column.counts(), kind="stable")]
                raise InputError(
                    f"No row of {second.name} has {quoted(value)} in the column {quoted(column.name)}. "
                    f"Choose one of its values (--where): {listed(commonest, 8)}."
                )
        kept &= value_mask(column, values)
    if not kept.any():
        raise InputError(f"No row of {second.name} meets all the conditions at once. Drop one of them (--where).")
    return replace(second, columns=tuple(column.only(kept) for column in second.columns)) if where else second


def _names_records(ids: IdList, dataset: Dataset, progress: Progress) -> bool:
    column = dataset.table.column(ids.column or dataset.id_column or "")
    return not is_counter(column) and len(Lookup(column, ids.ids, progress).codes) > len(set(ids.ids)) / 2


def _may_be_absent(table: Table, names: Sequence[str]) -> int:
    """Count the columns that a file of positives may lack: those with one mark or none, such as an old label."""
    return sum(len(set(map(tidy, table.column(name).texts[:5])) - {""}) <= 1 for name in names)


def _cells_say_more(
    shared: Table, ids: IdList | None, table: Table, specs: Sequence[ColumnSpec], progress: Progress
) -> bool:
    """Tell whether the file's other cells find records that its IDs miss, or show a counter to have moved on."""
    matches = match_records(shared, table, specs, progress=progress)
    rows = matches.rows[matches.rows >= 0]
    if ids is None:
        return bool(len(rows))
    column = table.column(ids.column or id_column_name(specs) or "")
    named = Lookup(column, ids.ids, progress).rows
    if is_counter(column):
        return bool(len(rows) < named.sum() or not named[rows].all())
    return not named[rows].all()


def _as_id_list(
    second: Table, table: Table, specs: Sequence[ColumnSpec], lookup: str | None, progress: Progress
) -> IdList | None:
    """Find the column of the file that holds the most IDs, and the column of `table` that it refers to."""
    id_column, is_list = id_column_name(specs), len(second.columns) == 1
    targets = [table.column(name) for name in ([lookup] if lookup else naming_columns(table, specs)[:MOST_TRIED])]
    # Row names, as R and pandas write them before the IDs, would match any table whose IDs are small numbers.
    columns = [column for column in second.columns if is_list or not is_index(column)]
    samples = {column: column.texts[:: len(column.texts) // _SAMPLE + 1].tolist() for column in columns}
    best, most = ((columns[0], targets[0] if targets else None) if is_list else None), 0.0
    for target in progress.over(targets):
        found, _ = find_texts(target, [text for sample in samples.values() for text in sample], progress.quiet())
        for place, (column, sample) in enumerate(samples.items()):
            is_named = name_key(column.name) == name_key(target.name)
            merit = sum(text in found for text in sample) / len(sample) * len(column.texts) / len(second)
            if not is_list and _counts_up(column):
                merit *= 0.2 * is_named
            elif place and not is_named and not _holds_words(target) and not _counts_up(columns[0]):
                merit *= 0.5 * (not is_counter(target))  # any column of whole numbers would match a counter
            if (merit := merit * (4 if is_named else 1)) > most:
                best, most = (column, target), merit
        if most > 0.9:
            break
    if best is None:
        return None
    name = best[1].name if best[1] else None
    return IdList(_ids_of(second, *best), column=None if name == id_column and not lookup else name)


def _ids_of(second: Table, column: TextColumn, target: TextColumn | None) -> tuple[str, ...]:
    """Return the column's cells. Its first line counts as one of them unless it is a caption."""
    cells = list(map(tidy, column.cells()))
    has_header = len(second.columns) > 1 and second.reading.options.header_row != NO_HEADER
    first, others = (column.name, cells) if has_header else (cells[0], cells[1:])
    if target is not None and find_texts(target, [first])[0] and not (has_header and _CAPTION.fullmatch(first)):
        is_caption = False
    else:
        is_named = target is not None and name_key(first) == name_key(target.name)
        is_caption = has_header or is_named or _is_caption(first, others)
    return tuple(filter(None, others if is_caption else [first, *others]))


def _counts_up(column: TextColumn) -> bool:
    cells = [cell for cell in map(tidy, column.cells(slice(_SAMPLE))) if cell]
    return len(cells) > 1 and any(cells == [str(start + step) for step in range(len(cells))] for start in (0, 1))


def _holds_words(column: TextColumn) -> bool:
    return any(re.search(r"[^\W\deE]", text) for text in column.texts[:50])


def _is_caption(first: str, others: Sequence[str]) -> bool:
    """Tell a header from an ID that matches nothing and has to be reported."""
    if not others or _CAPTION.fullmatch(first):
        return bool(others)
    return (
        not has_digit(first)
        and sum(map(has_digit, others)) > 0.9 * len(others)
        and not (first.isupper() and any(map(str.isalpha, others[0])))
    )
