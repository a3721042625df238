"""The child process that opens a workbook. It imports little, so it starts fast.

It sends the sheets' names with the chosen one's name, height, merges and notes; then lists of rows; then None.
At any point it may send an InputError.
"""

import io
import os
import sys
import zlib
from datetime import datetime, time, timedelta
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.packed import ZIP, unpacked
from gpu_desktop.tables.formats.unsupported import not_a_workbook
from gpu_desktop.tables.formats.workbook_errors import error_notes

_CELLS_SENT = 20_000


class Merge(NamedTuple):
    """A cell that spans several rows. Lines are counted from 1, as on screen."""

    column: int
    first_line: int
    last_line: int


def send_sheet(pipe: Connection, path: Path, wanted: str | None, most_bytes: int) -> None:
    _confine()
    name, data = path.name, b""
    try:
        data = _content(path, most_bytes)
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except CalamineError:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data := _second_attempt(path, data)))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetType.WorkSheet]
        sheet = _chosen_sheet(workbook, name, names, wanted) if wanted else _likeliest_sheet(workbook, name, names)
        if sheet.start is None or sheet.end is None:
            raise InputError(f"Sheet {quoted(sheet.name)} of {name} is empty. Choose another sheet (--sheet) or file.")
        if sheet.height * sheet.width > limits.WORKBOOK_CELLS:
            raise InputError(
                f"Sheet {quoted(sheet.name)} of {name} spans more than {limits.WORKBOOK_CELLS:,} cells, which is the "
                "limit for workbooks. Save it as CSV."
            )
        merges = [
            Merge(left - sheet.start[1], top + 1, bottom + 1)
            for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
            if bottom > top and sheet.start[1] <= left <= sheet.end[1]
        ]
        pipe.send((tuple(names), sheet.name, sheet.end[0] + 1, merges, error_notes(data, sheet.name)))
        rows = sheet.iter_rows()
        while some := list(islice(rows, _CELLS_SENT // sheet.width + 1)):
            pipe.send([list(map(cell_text, row)) if row.count("") < len(row) else [] for row in some])
        pipe.send(None)
    except InputError as error:
        pipe.send(error)
    except PasswordError:
        pipe.send(InputError(f"{name} is protected by a password. Save a copy without one."))
    except (CalamineError, BadZipFile, zlib.error) as error:
        if "limit exceeded" in str(error):  # the library has no class for this
            pipe.send(InputError(f"{name} spans too many cells; one stray cell far away can do that. Save it as CSV."))
        else:
            pipe.send(not_a_workbook(name, data))


def _content(path: Path, most_bytes: int) -> bytes:
    """As bytes, a workbook is known by its content and not by its suffix."""
    limits.check_bytes(path.name, path.stat().st_size, most_bytes)
    with unpacked(path) as (content, _):
        data = content.read(most_bytes + 1)
        parts = ZipFile(io.BytesIO(data)).infolist() if data.startswith(ZIP) else []
    limits.check_bytes(path.name, max(len(data), sum(part.file_size for part in parts)), most_bytes)
    return data


def _second_attempt(path: Path, data: bytes) -> bytes:
    """Zip the parts anew: the library refuses slips in a zip's headers that spreadsheet programs pass over."""
    if not data.startswith(ZIP):
        CalamineWorkbook.from_path(path)  # only given a path does it tell a password from damage
        return data
    repacked = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(repacked, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            new.writestr(name.replace("\\", "/"), old.read(name))
    return repacked.getvalue()


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # Past 2**53 a number has lost digits. It keeps its exponent, so that it never passes for an exact ID.
        if abs(value) >= 2**53:
            return f"{value:.14E}"
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _confine() -> None:
    """Keep a crash quiet, as the parent words it, and make it come before the memory is full."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    if sys.platform == "linux":
        import resource

        most = resource.getrlimit(resource.RLIMIT_DATA)[0]
        if most == resource.RLIM_INFINITY or most > limits.WORKBOOK_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKBOOK_MEMORY, limits.WORKBOOK_MEMORY))


def _chosen_sheet(workbook: CalamineWorkbook, name: str, names: list[str], wanted: str) -> CalamineSheet:
    for sheet in names:
        if sheet.strip().casefold() == wanted.strip().casefold():
            return workbook.get_sheet_by_name(sheet)
    raise InputError(f"{name} has no sheet {quoted(wanted)}. Its sheets are {listed(names, 12)}.")


def _likeliest_sheet(workbook: CalamineWorkbook, name: str, names: list[str]) -> CalamineSheet:
    """Return the first visible sheet that is plainly a table rather than a cover note, or else the fullest."""
    hidden = {sheet.name for sheet in workbook.sheets_metadata if sheet.visible != Visibility.Visible}
    sheets = []
    for visible in [sheet for sheet in names if sheet not in hidden] or names:
        sheets.append(workbook.get_sheet_by_name(visible))
        if sheets[-1].width > 1 and sheets[-1].height > 30:
            return sheets[-1]
    if not sheets:
        raise InputError(f"{name} has no sheet of cells. Choose a file that holds a table.")
    return max(sheets, key=lambda sheet: sheet.height * sheet.width)
