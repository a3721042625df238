"""The one way in for every table. A file is known by its content, whatever its suffix."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.formats.packed import check_is_file
from gpu_desktop.tables.formats.registry import FILE_FORMATS, TEXT_FORMATS
from gpu_desktop.tables.formats.text_file import BLOCK_BYTES, Lines, open_text
from gpu_desktop.tables.options import GUESS_ALL, Reading, ReadOptions
from gpu_desktop.tables.source import Source
from gpu_desktop.tables.table import Table

PASTED = "The pasted table"


def read_table(path: Path, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED) -> Table:
    (table,) = _read_file(Path(path), options, progress, streamed=False)
    return replace(table, reading=replace(table.reading, sha256=checksum(Path(path), progress)))


def read_chunks(path: Path, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED) -> Iterator[Table]:
    """Yield a file as tables of bounded size with the same columns.

    Each chunk's `reading` covers the file so far, so the last one has all the notes.
    """
    return _read_file(Path(path), options, progress, streamed=True)


def read_pasted(text: str, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED) -> Table:
    if not text or text.isspace():
        raise InputError("There is no table to paste. Copy its cells first, with their header.")
    pieces = (text[block] for block in progress.over(blocks(len(text), BLOCK_BYTES)))
    return next(_read_text(Source(PASTED, None, options, progress), Lines(pieces, text.count("\n"), Reading("pasted"))))


def _read_file(path: Path, options: ReadOptions, progress: Progress, streamed: bool) -> Iterator[Table]:
    source = Source(path.name, path, options, progress, streamed)
    check_is_file(path)
    format = next((format for format in FILE_FORMATS if format.recognises(path)), None)
    yield from format.read(path, source) if format else _read_text(source, open_text(path, source))


def _read_text(source: Source, lines: Lines) -> Iterator[Table]:
    return next(format for format in TEXT_FORMATS if format.recognises(lines)).read(lines, source)


def checksum(path: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while data := file.read(BLOCK_BYTES):
            progress.check()
            digest.update(data)
    return digest.hexdigest()
