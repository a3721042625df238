"""A dataset as the flags that would make it again."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.dataset.additions import Derived, Join, Layer
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.opening import dataset_of
from gpu_desktop.dataset.sources import ColumnValues, IdList, LabelSource, PickedRows
from gpu_desktop.tables.columns.spec import MEASURED_ROLES, ColumnSpec, Kind, Role
from gpu_desktop.tables.options import GUESS_ALL, NO_HEADER, SEPARATORS, ReadOptions

Flag = tuple[str, object]  # True for one without a value; None and False leave it out
Spelling = Callable[[Path], str]
PASTED_TABLE, PASTED_IDS = Path("table.tsv"), Path("known.txt")  # stand-ins, for the user to save them under
_SHEET = "::"


def split_sheet(given: Path) -> tuple[Path, str | None]:
    path, mark, sheet = str(given).partition(_SHEET)
    return (Path(path), sheet) if mark and not given.exists() else (given, None)


def split_assignment(entry: str, columns: Sequence[str], usage: str) -> tuple[str, str]:
    """Split COL=VALUE, in which either side may have a "=" of its own."""
    name = next((name for name in columns if entry.startswith(f"{name}=")), entry.partition("=")[0])
    if name == entry:
        raise InputError(f"{usage}, and not {quoted(entry)}.")
    return name, entry[len(name) + 1 :]


def dataset_flags(dataset: Dataset, spelled: Spelling = str) -> list[str]:
    """Return the arguments, tables first."""
    tables = dataset.stack.tables if dataset.stack else [dataset.table]
    flags = [
        *_positives_flags(dataset, spelled),
        *_addition_flags(dataset, spelled),
        *_column_flags(dataset),
        *_reading_flags([table.reading.options for table in tables]),
        ("merge-repeats", dataset.stack is not None and dataset.stack.merges_repeats),
    ]
    words = [spelled(table.path) if table.path else str(PASTED_TABLE) for table in tables]
    for name, value in flags:
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words += [f"--{name}={value}"] if str(value)[:1] in ("-", "") else [f"--{name}", str(value)]
    return words


def _positives_flags(dataset: Dataset, spelled: Spelling) -> Iterator[Flag]:
    source = dataset.positives
    if isinstance(source, ColumnValues):
        yield "label", source.column
        yield from (("positive", value) for value in source.positive)
    elif isinstance(source, PickedRows):
        yield "positive-rows", ",".join(str(row + 1) for row in source.rows)
        yield from (("negative", row + 1) for row in source.negative)
    elif source is not None:
        yield "positives", _file_of(source, spelled)
        yield from (("where", f"{name}={value}") for name, value in source.origin.where)
        yield "lookup", isinstance(source, IdList) and (source.column or dataset.id_column)
    if isinstance(source, ColumnValues | IdList):
        yield from (("negative", value) for value in source.negative)
    yield "repeats-are-known", dataset.duplicates_are_known
    yield "searched", dataset.searched and _file_of(dataset.searched, spelled)


def _file_of(source: LabelSource, spelled: Spelling) -> str:
    assert not isinstance(source, ColumnValues | PickedRows)
    path = source.path if isinstance(source, IdList) else source.table.path
    return _with_sheet(path, source.origin.sheet, spelled) if path else str(PASTED_IDS)


def _with_sheet(path: Path, sheet: str | None, spelled: Spelling) -> str:
    return spelled(path) + (f"{_SHEET}{sheet}" if sheet else "")


def _addition_flags(dataset: Dataset, spelled: Spelling) -> Iterator[Flag]:
    has_summaries = any(isinstance(each, Join) and each.summary for each in dataset.additions)
    for each in dataset.additions:
        if isinstance(each, Join):
            yield "join", _with_sheet(each.table.path or PASTED_TABLE, each.table.reading.options.sheet, spelled)
            yield "on", each.on if each.key == each.on else f"{each.on}={each.key}"
            yield "repeats", has_summaries and (each.summary or "ask")
        elif isinstance(each, Layer):
            yield "layer", _with_sheet(each.path, each.sheet, spelled)
        elif isinstance(each, Derived):
            yield "derive", f"{each.name}={each.formula}"
    yield "crs", dataset.crs if dataset.crs and len(dataset.crs) < 20 else None  # a layer's own comes with it again


def _column_flags(dataset: Dataset) -> Iterator[Flag]:
    """Name only what the user changed: the same file gives the same guesses."""
    tables = dataset.stack.tables if dataset.stack else [dataset.own_table]
    guesses = {
        spec.name: spec for spec in dataset_of(tables, bool(dataset.stack and dataset.stack.merges_repeats)).columns
    }
    guesses |= {spec.name: spec for each in dataset.additions if isinstance(each, Join) for spec in each.added_specs}
    yield "truth", dataset.truth_column
    for role in (Role.ID, Role.GROUP, *MEASURED_ROLES):
        yield role.value, dataset.column_for(role)
    yield from (("trait", name) for name in dataset.traits)
    for spec in dataset.columns:
        guess = guesses.get(spec.name) or ColumnSpec(spec.name, Kind.NUMBER, decimal=".")
        if spec.name == dataset.label_column:
            continue
        is_used = spec.is_feature or spec.role in MEASURED_ROLES
        is_asked = spec.is_feature and (not guess.is_feature or (spec.learned and spec.role is not Role.AMOUNT))
        is_changed = spec.kind is not guess.kind and (
            is_used or any(spec.name in each.needs for each in dataset.additions)
        )
        yield "kind", (is_asked or is_changed) and f"{spec.name}={spec.kind}"
        was_used = guess.role is not Role.CARRIED or is_changed
        if not spec.is_feature and (is_changed or (spec.role in (Role.CARRIED, Role.AMOUNT) and was_used)):
            yield "ignore", spec.name
        if spec.decimal and spec.kind is Kind.NUMBER and (spec.decimal != guess.decimal or guess.question):
            yield "decimal", f"{spec.name}={'comma' if spec.decimal == ',' else 'point'}"
        if spec.date_order and (spec.date_order != guess.date_order or guess.question):
            yield "date-order", f"{spec.name}={spec.date_order}"
        yield from (("missing", f"{spec.name}={text}") for text in spec.missing if text not in guess.missing)


def _reading_flags(each: Sequence[ReadOptions]) -> Iterator[Flag]:
    options = each[0] if len(set(each)) == 1 else GUESS_ALL  # several tables are each guessed at
    yield "sheet", options.sheet
    yield "encoding", options.encoding
    yield "separator", None if options.separator is None else SEPARATORS.get(options.separator, options.separator)
    yield "quotes", "no" if options.quotes is False else None
    yield "header", "none" if options.header_row == NO_HEADER else options.header_row
    yield "first-row", options.first_row
    yield "footer", options.footer_rows
    yield "keep-rows", options.keep_rows
