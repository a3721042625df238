"""CSV and TSV that both spreadsheets and programs read rightly."""

import codecs
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.export.output import Cells, NumberOutput, Output, joined_rows, spelled_once
from gpu_desktop.tables.columns.numbers import is_plain_number
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import Kind

_FORMULA = re.compile(r"\s*[=+@-]\s*\S|[\t\r]")
# In cells joined by NULs. Passing over simple negative numbers spares most columns the slow reading of each cell.
_DOUBTFUL_START = re.compile(r"\0(?!-[0-9]+(?:[.,][0-9]+)?(?:e[-+]?[0-9]+)?(?:\0|\Z))[\s=+@-]")
_OTHER_MARKS = str.maketrans(".,", ",.")


def looks_like_formula(text: str) -> bool:
    """Tell whether a spreadsheet would run a cell. It does not run a number or a lone sign."""
    return bool(_FORMULA.match(text)) and not is_plain_number(text.strip(" "))


def write_delimited(
    path: Path,
    names: Sequence[str],
    chunks: Iterable[Sequence[Output]],
    separator: str,
    decimal: str | None,
    progress: Progress,
) -> None:
    """Write UTF-8, with a byte-order mark only if some letter needs it: Excel wants one, and many programs do not."""
    with path.open("wb+") as file:
        marked = False

        def write(rows: list[str]) -> None:
            nonlocal marked
            text = "\r\n".join(rows if len(names) > 1 else [row or '""' for row in rows]) + "\r\n"
            if not marked and not text.isascii():
                _prepend(file, codecs.BOM_UTF8, progress)
                marked = True
            file.write(text.encode(errors="replace"))

        header = _safe(list(names), separator)
        # Excel takes a file that starts with ID for another format.
        write([separator.join(['"ID"' if header[0] == "ID" else header[0], *header[1:]])])
        for chunk in chunks:
            columns = [_cells(output, separator, decimal, progress) for output in chunk]
            for _, rows in joined_rows(columns, len(chunk[0]), separator, progress):
                write(rows)


def _cells(output: Output, separator: str, decimal: str | None, progress: Progress) -> Cells:
    if isinstance(output, NumberOutput):
        if decimal != ",":
            return output.texts
        return lambda block: _safe([text.replace(".", ",") for text in output.texts(block)], separator)
    swapped = np.zeros(len(output.column.texts), dtype=bool)
    if decimal and output.spec and output.holds(Kind.NUMBER):
        scan = scan_column(output.column, Kind.NUMBER, progress)
        other = decimal.translate(_OTHER_MARKS)
        swapped = scan.fits(other) if output.spec.decimal == other else scan.fits(other) & ~scan.fits(decimal)

    def spell(codes: Ints) -> list[str]:
        texts = output.column.texts[codes].tolist()
        for position in np.flatnonzero(swapped[codes]).tolist():
            texts[position] = texts[position].translate(_OTHER_MARKS)
        return _safe(texts, separator)

    return spelled_once(output, spell)


def _safe(texts: list[str], separator: str) -> list[str]:
    """Guard and quote the texts that need it."""
    joined = "\0" + "\0".join(texts)
    # Semicolons and tabs are quoted too: a spreadsheet may split on them, and find a formula in the rest of the cell.
    special = re.compile(f'["\r\n\t;{re.escape(separator)}]')
    if _DOUBTFUL_START.search(joined) or joined.count("\0") > len(texts):
        texts = ["'" + text if looks_like_formula(text) else text for text in texts]
    if any(sign in joined for sign in '"\r\n\t;' + separator):
        texts = ['"' + text.replace('"', '""') + '"' if special.search(text) else text for text in texts]
    return texts


def _prepend(file: BinaryIO, mark: bytes, progress: Progress) -> None:
    """Move what is written so far along, last block first, to make room at the start."""
    for block in reversed(blocks(file.tell(), 1 << 22)):
        progress.check()
        file.seek(block.start)
        data = file.read(block.stop - block.start)
        file.seek(block.start + len(mark))
        file.write(data)
    file.seek(0)
    file.write(mark)
    file.seek(0, 2)
