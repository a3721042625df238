"""The cells of an XLSX sheet that show an error such as #N/A, which the workbook library hands over as empty."""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from gpu_desktop.base.errors import counted, listed
from gpu_desktop.tables.options import Note

_MARK = re.compile(rb' t="e"')
_CELL = re.compile(rb'<(?:\w+:)?c\b(?:[^>]*? r="(\w+)")?[^>]*>(?:(?!</(?:\w+:)?c>).)*?<(?:\w+:)?v>(#[^<]*)', re.S)


def error_notes(data: bytes, sheet: str) -> list[Note]:
    count, first = 0, ""
    errors: dict[str, None] = {}
    for address, error in _error_cells(data, sheet):
        count, first, errors[error] = count + 1, first or address, None
    if not count:
        return []
    message = (
        f"The sheet shows an error ({listed(errors)}) in {counted(count, 'cell')}{first and f', first in {first}'}. "
        "Such cells count as missing. If they should have values, mend their formulas."
    )
    return [Note("error-cells", message, warning=True)]


def _error_cells(data: bytes, sheet: str) -> Iterator[tuple[str, str]]:
    if not data.startswith(b"PK"):
        return
    with ZipFile(io.BytesIO(data)) as archive:
        if not (part := _sheet_part(archive, sheet)):
            return
        with archive.open(part) as file:
            rest = b""
            while piece := file.read(1 << 20):
                # Searched as bytes, whole rows at a time: parsing the XML again would take longer than reading it.
                rows, _, rest = (rest + piece).rpartition(b"row>")
                for mark in _MARK.finditer(rows):
                    if cell := _CELL.match(rows, rows.rfind(b"<", 0, mark.start())):
                        yield (cell[1] or b"").decode(), cell[2].decode(errors="replace")


def _sheet_part(archive: ZipFile, sheet: str) -> str | None:
    lists = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    if not set(lists) <= set(archive.namelist()):
        return None
    book, links = (ElementTree.fromstring(archive.read(name)) for name in lists)
    entries = [entry.attrib for entry in book.iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet]
    keys = [value for entry in entries for name, value in entry.items() if name.endswith("}id")]
    targets = ["xl/" + link.get("Target", "").removeprefix("/xl/") for link in links if link.get("Id") in keys]
    return next((target for target in targets if target in archive.namelist()), None)
