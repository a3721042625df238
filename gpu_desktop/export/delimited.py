"""CSV and TSV that both spreadsheets and programs read rightly.

Numbers and short, repeated texts are laid out in numpy as padded bytes, with no Python string for each cell. Other
cells leave a `%s` there, which one formatting call fills in for a whole block.
"""

import codecs
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.export.output import NumberOutput, Output, TextOutput, in_blocks, spelled_once
from gpu_desktop.tables.columns.numbers import is_plain_number
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import Kind

_FORMULA = re.compile(r"\s*[=+@-]\s*\S|[\t\r]")
# In cells joined by NULs. Passing over simple negative numbers spares most columns the slow reading of each cell.
_DOUBTFUL_START = re.compile(r"\0(?!-[0-9]+(?:[.,][0-9]+)?(?:e[-+]?[0-9]+)?(?:\0|\Z))[\s=+@-]")
_OTHER_MARKS = str.maketrans(".,", ",.")
_PAD = b"\xff"  # no part of any UTF-8
_LONGEST_PADDED = 60
_FEW_TEXTS = 10_000
# For a block of rows: a column's padded cells, each with the separator after it, and the texts for their `%s`.
_Field = Callable[[slice], tuple[np.ndarray, list[str]]]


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

        def write(data: bytes) -> None:
            nonlocal marked
            if not marked and not data.isascii():
                _prepend(file, codecs.BOM_UTF8, progress)
                marked = True
            file.write(data)

        header = _safe(list(names), separator)
        # Excel takes a file that starts with ID for another format.
        write(_encoded(separator.join(['"ID"' if header[0] == "ID" else header[0], *header[1:]]) + "\r\n"))
        ends = [*[separator] * (len(names) - 1), "\r\n"]
        for chunk in chunks:
            columns = [
                _field(output, separator, decimal, end, len(names) == 1, progress)
                for output, end in zip(chunk, ends, strict=True)
            ]
            for data in in_blocks(partial(_lines, columns), len(chunk[0]), len(columns), progress):
                write(data)


def _lines(columns: Sequence[_Field], block: slice) -> bytes:
    padded, later = zip(*(field(block) for field in columns), strict=True)
    lines = np.empty(block.stop - block.start, dtype=[("", cells.dtype) for cells in padded])
    for name, cells in zip(lines.dtype.names or (), padded, strict=True):
        lines[name] = cells
    template = lines.tobytes().translate(None, _PAD).decode()
    return _encoded(template % tuple(chain.from_iterable(zip(*filter(None, later), strict=True))))


def _field(output: Output, separator: str, decimal: str | None, end: str, is_alone: bool, progress: Progress) -> _Field:
    def safe(texts: list[str]) -> list[str]:
        return [text or '""' for text in _safe(texts, separator)] if is_alone else _safe(texts, separator)

    ending = end.replace("%", "%%")
    gap, mark = _padded([f"%s{ending}"]), decimal or "."
    if isinstance(output, NumberOutput):

        def numbers(block: slice) -> tuple[np.ndarray, list[str]]:
            if mark == separator or (places := output.fixed_point(block)) is None:
                return gap, safe([text.replace(".", mark) for text in output.texts(block)])
            places[places == ord(" ")], places[places == ord(".")] = _PAD[0], ord(mark)
            places = np.hstack([places, np.tile(np.frombuffer(ending.encode(), np.uint8), (len(places), 1))])
            return places.view(f"V{places.shape[1]}")[:, 0], []

        return numbers
    spell, texts = _speller(output, decimal, safe, progress), output.column.texts
    is_few = len(texts) <= max(len(output) / 2, min(2 * len(output), _FEW_TEXTS))
    if is_few and max(map(len, texts), default=0) <= _LONGEST_PADDED:
        table = _padded([text.replace("%", "%%") + ending for text in spell(np.arange(len(texts)))])
        return lambda block: (table.take(output.codes(block)), [])
    cells = spelled_once(output, spell)
    return lambda block: (gap, cells(block))


def _padded(texts: Sequence[str]) -> np.ndarray:
    joined = "".join(texts)
    lengths = np.fromiter(map(len, texts if joined.isascii() else map(_encoded, texts)), np.int64, len(texts))
    width = int(lengths.max(initial=1))
    cells = np.full((len(texts), width), _PAD[0], np.uint8)
    cells[np.arange(width) < lengths[:, None]] = np.frombuffer(_encoded(joined), np.uint8)
    return cells.view(f"V{width}")[:, 0]


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _speller(
    output: TextOutput, decimal: str | None, safe: Callable[[list[str]], list[str]], progress: Progress
) -> Callable[[Ints], list[str]]:
    swapped = np.zeros(len(output.column.texts), dtype=bool)
    if decimal and output.spec and output.holds(Kind.NUMBER):
        scan = scan_column(output.column, Kind.NUMBER, progress)
        other = decimal.translate(_OTHER_MARKS)
        swapped = scan.fits(other) if output.spec.decimal == other else scan.fits(other) & ~scan.fits(decimal)

    def spell(codes: Ints) -> list[str]:
        texts = output.column.texts[codes].tolist()
        for position in np.flatnonzero(swapped[codes]).tolist():
            texts[position] = texts[position].translate(_OTHER_MARKS)
        return safe(texts)

    return spell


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
