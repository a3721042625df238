"""The one way in for every table. A file is known by its content, whatever its suffix."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.formats.arff import is_arff, read_arff
from gpu_desktop.tables.formats.delimited import read_delimited
from gpu_desktop.tables.formats.splitting import Lines
from gpu_desktop.tables.formats.text_file import BLOCK_BYTES, survey, whole_lines
from gpu_desktop.tables.formats.workbook import is_workbook, read_workbook
from gpu_desktop.tables.options import GUESS_ALL, Reading, ReadOptions
from gpu_desktop.tables.table import Table

PASTED = "The pasted table"


def read_table(path: Path, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED) -> Table:
    (table,) = _read_file(Path(path), options, progress, streamed=False)
    return table


def read_chunks(path: Path, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED) -> Iterator[Table]:
    """Yield a text file of any size as tables of bounded size with the same columns. A workbook comes whole.

    Each chunk's `reading` covers the file so far, so the last one has all the notes.
    """
    return _read_file(Path(path), options, progress, streamed=True)


def read_pasted(text: str, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED) -> Table:
    if not text or text.isspace():
        raise InputError("There is no table to paste. Copy its cells first, with their header.")
    pieces = (text[block] for block in progress.over(blocks(len(text), BLOCK_BYTES)))
    reading = Reading("pasted", replace(options, encoding=None))
    (table,) = _read_text(PASTED, None, whole_lines(pieces), text.count("\n"), reading, progress, streamed=False)
    return table


def _read_file(path: Path, options: ReadOptions, progress: Progress, streamed: bool) -> Iterator[Table]:
    if is_workbook(path):
        yield read_workbook(path, options, progress)
        return
    file = survey(path, options.encoding, progress.part(0, 0.05), streamed)
    reading = Reading("text", replace(options, encoding=file.encoding), notes=file.notes)
    yield from _read_text(path.name, path, file.blocks(progress.part(0.05, 1)), file.lines, reading, progress, streamed)


def _read_text(
    name: str,
    path: Path | None,
    text: Iterator[str],
    line_count: int,
    reading: Reading,
    progress: Progress,
    streamed: bool,
) -> Iterator[Table]:
    head = next(text, "")
    lines = Lines(chain([head], text))
    if is_arff(head):
        return read_arff(name, path, lines, reading, progress, streamed)
    return read_delimited(name, path, lines, line_count, reading, progress, streamed)
