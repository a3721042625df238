"""A first spec for every column: its kind, its format and its role."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.cells import NO_DATA, is_missing_word, tidy
from gpu_desktop.tables.columns.coordinates import with_coordinates
from gpu_desktop.tables.columns.notation import format_of, possible_formats, with_format
from gpu_desktop.tables.columns.references import reference_specs
from gpu_desktop.tables.columns.roles import is_id_name, with_roles
from gpu_desktop.tables.columns.scans import scan_column, scan_texts
from gpu_desktop.tables.columns.spec import MEASURED_ROLES, ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.text_kinds import guess_text_spec, likeliest_separator, sample_texts
from gpu_desktop.tables.columns.values import distinct_numbers
from gpu_desktop.tables.options import GUESS_ALL, ReadOptions
from gpu_desktop.tables.table import Table, TextColumn

_MEASURED = (Kind.NUMBER, Kind.DATE)
_STRAY_SHARE = 0.1  # of the filled cells may be unreadable in a column of numbers or dates
_DATE_NAME = re.compile(r"date|datum|fecha|day|time", re.I)
_CODE_NAME = re.compile(r"(^|[\W_])((zip|postal)[\W_]?(code)?|post[\W_]?code|chr|chrom|chromosome)$", re.I)
_NUMBERED_NAME = re.compile(r"(^|[\W_])(no|nr|number|code|account|acct|konto|cent(er|re))\.?$", re.I)
_CODE = re.compile(r"0\d+|\d{16,}")  # a leading zero, or more digits than a number keeps


def guess_columns(
    table: Table, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED
) -> tuple[ColumnSpec, ...]:
    declared = {spec.name: spec for spec in table.reading.declared}
    settled = {name: spec for name, spec in declared.items() if spec.role is not Role.FEATURE}
    settled |= {spec.name: spec for spec in reference_specs(table)}
    specs = [
        settled.get(column.name) or _guess_kind(column, declared.get(column.name), progress)
        for column in progress.part(0, 0.8).over(table.columns)
    ]
    usual = {kind: _usual_format(table, specs, kind) for kind in _MEASURED}
    for index, column in enumerate(progress.part(0.8, 0.9).over(table.columns)):
        if (kind := specs[index].kind) in _MEASURED:
            chosen = _chosen_format(kind, options) or _chosen_format(kind, table.reading.options)
            chosen = format_of(declared[column.name]) or chosen if column.name in declared else chosen
            suggested = usual[kind] or (_conventional_mark(table, column) if kind is Kind.NUMBER else None)
            spec = with_format(specs[index], column, scan_column(column, kind), chosen, suggested)
            specs[index] = replace(spec, missing=(*spec.missing, *_no_data_codes(column, kind)))
    return with_coordinates(table, with_roles(table, specs, settled, progress.part(0.9, 1)))


def with_kind(
    column: TextColumn, spec: ColumnSpec, kind: Kind, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED
) -> ColumnSpec:
    """Return the spec with another kind, and with the format that the cells then suggest."""
    if kind is spec.kind:
        return spec
    spec = ColumnSpec(spec.name, kind, spec.role, spec.missing, learned=spec.learned)
    if spec.role in MEASURED_ROLES and kind not in _MEASURED:
        spec = spec.with_role(Role.FEATURE)
    if kind is Kind.VALUES:
        return replace(spec, separator=likeliest_separator(column))
    if kind in _MEASURED:
        return with_format(spec, column, scan_column(column, kind, progress), _chosen_format(kind, options))
    return spec


def _chosen_format(kind: Kind, options: ReadOptions) -> str | None:
    return options.date_order if kind is Kind.DATE else options.decimal


def _guess_kind(column: TextColumn, declared: ColumnSpec | None, progress: Progress) -> ColumnSpec:
    if declared:
        return guess_text_spec(column) if declared.kind is Kind.TEXT else declared
    texts = [text for text in sample_texts(column, 40) if not is_missing_word(text)]
    sample = np.array(texts, dtype=object)
    kinds: tuple[Kind, ...] = (Kind.DATE, Kind.NUMBER) if _DATE_NAME.search(column.name) else _MEASURED
    if all(len(text) <= 4 for text in texts):
        kinds = (Kind.NUMBER,)  # a year counts as a date only among fuller ones
    for kind in () if _CODE_NAME.search(column.name) else kinds:
        if texts and scan_texts(sample, kind).readable().mean() >= 0.5 and (spec := _measured(column, kind, progress)):
            return ColumnSpec(column.name, Kind.CATEGORY) if kind is Kind.NUMBER and _holds_codes(column) else spec
    return guess_text_spec(column)


def _measured(column: TextColumn, kind: Kind, progress: Progress) -> ColumnSpec | None:
    """Return a spec of this kind if nearly all cells bear it out."""
    spec = with_format(ColumnSpec(column.name, kind), column, scan_column(column, kind, progress), None)
    values, unreadable = distinct_numbers(column, spec, progress)
    if not unreadable.any():
        return spec
    counts, readable = column.counts(), ~np.isnan(values)
    strays, distinct = int(unreadable.sum()), int(readable.sum())
    # Among a few numbers, as in "1", "2", "3", "more", a word is one more category.
    few_rows = counts[unreadable].sum() <= max(_STRAY_SHARE * counts[readable].sum(), 1)
    if few_rows and (distinct >= 5 * strays or counts[unreadable].sum() == 1 < distinct):
        return spec
    # A few words in many rows, such as "BDL" or "not measured", among many different numbers.
    if strays > 8 or distinct < max(15, 4 * strays):
        return None
    words = tuple(dict.fromkeys(map(tidy, column.texts[unreadable])))
    return None if any(re.search(r"\d", word) for word in words) else replace(spec, missing=words)


def _no_data_codes(column: TextColumn, kind: Kind) -> list[str]:
    if kind is not Kind.NUMBER:
        return []
    huge = np.abs(scan_column(column, kind).values(".")) > 1e36
    return [text for text in map(tidy, column.texts[huge][:100]) if NO_DATA.fullmatch(text)]


def _holds_codes(column: TextColumn) -> bool:
    texts = sample_texts(column, 200)
    if is_id_name(column.name):
        return all(re.fullmatch(r"\d+(\.0)?|[\d.]+E\+\d+", text) or is_missing_word(text) for text in texts)
    if _NUMBERED_NAME.search(column.name) and all(map(str.isdecimal, texts)):
        lengths = set(map(len, texts))
        if len(lengths) == 1 and lengths.pop() >= 3:
            return True  # account numbers are all as long as each other; copy numbers are not
    return any(map(_CODE.fullmatch, texts)) and not any("." in text or "," in text for text in texts)


def _usual_format(table: Table, specs: Sequence[ColumnSpec], kind: Kind) -> str | None:
    """Return the format of the columns whose cells settle it, if they all agree."""
    possible = [
        possible_formats(scan_column(column, kind))
        for column, spec in zip(table.columns, specs, strict=True)
        if spec.kind is kind
    ]
    settled = {formats[0] for formats in possible if len(formats) == 1}
    return settled.pop() if len(settled) == 1 else None


def _conventional_mark(table: Table, column: TextColumn) -> str | None:
    """Return the decimal mark that custom leaves no doubt about, for cells such as "1.234" and "$1,200"."""
    scan = scan_column(column, Kind.NUMBER)
    doubtful = scan.differ(".", ",")
    if not doubtful.any():
        return None
    example = int(doubtful.argmax())
    has_comma = "," in column.texts[example]
    if scan.units is not None and re.search("[$£¥₠-₿]|^R[spM]$", scan.units[example]):
        return "." if has_comma else ","  # money does not have three decimals
    separator = table.reading.options.separator
    all_alike = (doubtful == scan.readable()).all()
    return "." if not has_comma and (separator in (",", None) or (separator != ";" and all_alike)) else None
