"""XLSX in which IDs and texts stay text, and numbers and dates are real ones.

The sheets' XML is written here, a block at a time. Libraries take a call for every cell and then pack the whole file
in one step, which for half a million rows means minutes that cannot be cancelled.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.export.delimited import looks_like_formula
from gpu_desktop.export.output import Cells, NumberOutput, Output, TextOutput, in_blocks, spelled_once
from gpu_desktop.export.spreadsheet_parts import SHEET_END, Style, package_parts, sheet_start
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.columns.values import distinct_numbers
from gpu_desktop.tables.table import TextColumn

MOST_ROWS = 1_048_575  # below the header
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
_LARGEST_SHEET = 2_000_000_000  # bytes; past this a zip needs extensions over which Excel stumbles
_DAY_OF_1970 = 25_569
_FIRST_SOUND_DAY = 61  # Excel counts a 29 February 1900
_EMPTY = "<c/>"
_ESCAPED = re.compile(r"[&<>\r\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_NOT_JUST_A_NUMBER = re.compile(r"^\s*[-+]?(0\d|\d{16})")  # a number would lose its zeros or last digits
_TIME_ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|UTC|GMT|[-+]\d)")


def write_spreadsheet(
    path: Path,
    names: Sequence[str],
    chunks: Iterable[Sequence[Output]],
    title: str,
    settings: Sequence[tuple[str, object]],
    progress: Progress,
) -> None:
    if len(names) > MOST_COLUMNS:
        raise _too_large(f"{MOST_COLUMNS:,} columns")
    sheets = {title: _sheet(names, chunks, progress)}
    if settings:
        columns = [TextColumn.from_cells("", (str(row[side])[:LONGEST_CELL] for row in settings)) for side in (0, 1)]
        sheets["Settings"] = _sheet(["setting", "value"], [[TextOutput("", cells) for cells in columns]], UNWATCHED)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in package_parts(list(sheets)).items():
            with archive.open(name, "w") as member:
                member.write(text.encode())
        for number, pieces in enumerate(sheets.values(), 1):
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w") as member:
                size = 0
                for piece in pieces:
                    data = piece.encode()
                    if (size := size + len(data)) > _LARGEST_SHEET:
                        raise _too_large("2 GB")
                    member.write(data)


def _too_large(limit: str) -> InputError:
    return InputError(f"A workbook's sheet holds at most {limit}. Save as CSV, or export only the top rows (--top).")


def _sheet(names: Sequence[str], chunks: Iterable[Sequence[Output]], progress: Progress) -> Iterator[str]:
    written = None
    for chunk in chunks:
        if written is None:
            written = 0
            yield sheet_start([_width(name, output) for name, output in zip(names, chunk, strict=True)])
            yield f'<row r="1">{"".join(_text_cell(name, name, Style.HEADER) for name in names)}</row>'
        if written + len(chunk[0]) > MOST_ROWS:
            raise _too_large(f"{MOST_ROWS:,} rows")
        columns = [_cells(output, progress) for output in chunk]
        yield from in_blocks(partial(_rows, columns, written + 2), len(chunk[0]), len(columns), progress)
        written += len(chunk[0])
    yield SHEET_END


def _rows(columns: Sequence[Cells], first_number: int, block: slice) -> str:
    rows = map("".join, zip(*(cells(block) for cells in columns), strict=True))
    return "".join([f'<row r="{number}">{row}</row>' for number, row in enumerate(rows, first_number + block.start)])


def _width(name: str, output: Output) -> int:
    first = slice(0, 100)
    texts = output.texts(first) if isinstance(output, NumberOutput) else output.column.texts[output.codes(first)]
    return min(max(8, len(name), *map(len, texts)) + 3, 60)


def _cells(output: Output, progress: Progress) -> Cells:
    if isinstance(output, NumberOutput):
        return lambda block: [f"<c><v>{text}</v></c>" if text else _EMPTY for text in output.texts(block)]
    values = _exact_values(output, progress)
    is_date = output.holds(Kind.DATE)
    style = Style.ID if output.is_id else Style.PLAIN

    def cell(text: str, value: float) -> str:
        if value != value or (_TIME_ZONE if is_date else _NOT_JUST_A_NUMBER).search(text):
            return _text_cell(text, output.name, style)
        if is_date:
            return f'<c s="{Style.DATE if value.is_integer() else Style.TIME}"><v>{value!r}</v></c>'
        return f"<c><v>{int(value) if value.is_integer() and abs(value) < 1e15 else value!r}</v></c>"

    def spell(codes: Ints) -> list[str]:
        return list(map(cell, output.column.texts[codes].tolist(), values[codes].tolist()))

    return spelled_once(output, spell)


def _exact_values(output: TextOutput, progress: Progress) -> Floats:
    """Return the number of each text that says no more than that number; NaN for the others, such as "<5" or "5 kg"."""
    if output.spec is None or not (output.holds(Kind.NUMBER) or output.holds(Kind.DATE)):
        return np.broadcast_to(np.nan, len(output.column.texts))
    scan = scan_column(output.column, output.spec.kind, progress)
    values = distinct_numbers(output.column, replace(output.spec, missing=()), progress)[0]
    if output.holds(Kind.DATE):
        return np.where(values + _DAY_OF_1970 >= _FIRST_SOUND_DAY, values + _DAY_OF_1970, np.nan)
    return np.where(scan.bounds if scan.units is None else scan.bounds | (scan.units != ""), np.nan, values)


def _text_cell(text: str, column: str, style: Style) -> str:
    if not text:
        return _EMPTY
    if len(text) > LONGEST_CELL // 2 and len(text.encode("utf-16-le", "replace")) > 2 * LONGEST_CELL:
        raise InputError(
            f"A cell in column {quoted(column)} is longer than the {LONGEST_CELL:,} characters that a workbook can "
            "hold. Save as CSV."
        )
    if style is Style.PLAIN and looks_like_formula(text):
        style = Style.GUARDED
    escaped = _ESCAPED.sub(lambda match: _ENTITIES.get(match[0]) or f"_x{ord(match[0]):04X}_", text)
    space = ' xml:space="preserve"' if text != text.strip() else ""
    styled = f' s="{style}"' if style else ""
    return f'<c t="inlineStr"{styled}><is><t{space}>{escaped}</t></is></c>'
