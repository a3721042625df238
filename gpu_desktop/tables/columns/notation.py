"""Settling a column's decimal mark or date order from all its cells, or asking where they leave it open."""

from collections import Counter
from dataclasses import replace

import numpy as np

from gpu_desktop.base.errors import quoted
from gpu_desktop.tables.columns.dates import date_text
from gpu_desktop.tables.columns.scans import Scan
from gpu_desktop.tables.columns.spec import Answer, ColumnSpec, Kind, Question
from gpu_desktop.tables.options import DATE_ORDERS, NOTATIONS
from gpu_desktop.tables.table import TextColumn

FLAGS = {Kind.NUMBER: "--decimal point or --decimal comma", Kind.DATE: "--date-order dmy, mdy or ymd"}
_SLIPS = 0.05  # up to this share of the cells that fit one format only may be in another


def format_of(spec: ColumnSpec) -> str | None:
    return spec.date_order if spec.kind is Kind.DATE else spec.decimal


def possible_formats(scan: Scan) -> list[str]:
    """Return the formats that the cells bear out: one if they settle the matter."""
    formats = [format for format in scan.readings if format != "ymd" or _may_start_with_year(scan)]
    fits_all = np.logical_and.reduce([scan.fits(format) for format in formats])
    votes = {format: int((scan.fits(format) & ~fits_all).sum()) for format in formats}
    return sorted((f for f in formats if votes[f] >= _SLIPS * max(votes.values())), key=lambda f: -votes[f])


def with_format(
    spec: ColumnSpec, column: TextColumn, scan: Scan, chosen: str | None, usual: str | None = None
) -> ColumnSpec:
    """Fill in a spec's format and unit. `chosen` is the user's word; `usual` is what the rest of the file suggests."""
    spec = replace(spec, unit=_usual_unit(scan), decimal=None, date_order=None, question=None)
    formats = possible_formats(scan)
    if chosen and (chosen in formats or len(formats) > 1 or open_question(column, scan, list(scan.readings))):
        return spec.answered(chosen)
    question = open_question(column, scan, formats)
    in_conflict = any((scan.fits(formats[0]) != scan.fits(other)).any() for other in formats[1:])
    if len(formats) == 1 or (in_conflict and not question):
        return spec.answered(formats[0])
    if usual in formats and not in_conflict:
        return spec.answered(usual)
    return replace(spec, question=question)


def open_question(column: TextColumn, scan: Scan, formats: list[str]) -> Question | None:
    """Return the question to ask if some cell reads differently by these formats."""
    doubtful = np.zeros(len(column.texts), dtype=bool)
    for other in formats[1:]:
        doubtful |= scan.differ(formats[0], other)
    if not doubtful.any():
        return None
    example = int(doubtful.argmax())
    is_date = formats[0] in DATE_ORDERS
    values = {
        format: date_text(value) if is_date else f"{value:.15g}"
        for format, reading in scan.readings.items()
        if format in formats and not np.isnan(value := reading[example])
    }
    return Question(
        "date-order" if is_date else "decimal-mark",
        f"In column {quoted(column.name)}, does {quoted(column.texts[example])} mean {' or '.join(values.values())}?",
        tuple(Answer(format, f"{NOTATIONS[format]}: {value}") for format, value in values.items()),
    )


def _may_start_with_year(scan: Scan) -> bool:
    """Tell whether "24/01/31" may be in 2024. Days mistaken for years scatter the dates over three decades."""
    others = max(("dmy", "mdy"), key=lambda format: scan.fits(format).sum())
    gain = scan.fits("ymd").sum() - scan.fits(others).sum()
    if gain or not scan.differ("ymd", others).any():
        return gain > 0
    spans = [np.nanmax(scan.readings[format]) - np.nanmin(scan.readings[format]) for format in ("ymd", others)]
    return bool(spans[0] < spans[1])


def _usual_unit(scan: Scan) -> str:
    units = Counter(filter(None, scan.units if scan.units is not None else ()))
    unit, count = units.most_common(1)[0] if units else ("", 0)
    # A word after a number or two, as in "12 approx", is a remark and not the column's unit.
    return unit if count > scan.readable().sum() / 2 or not unit.isalpha() else ""
