"""XLSX, XLS and ODS workbooks.

The library reads a whole sheet in one call, which cannot be cancelled and aborts its process when a stray far-off
cell makes the sheet too large for memory. So it runs in a child process, which can be ended.
"""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.packed import ZIP, head
from gpu_desktop.tables.formats.workbook_process import Merge, send_sheet
from gpu_desktop.tables.layout.assembly import Assembly
from gpu_desktop.tables.layout.header import find_layout, sample_size
from gpu_desktop.tables.layout.rows import Row
from gpu_desktop.tables.options import Note, Reading
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table

_SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")


def read_workbook(path: Path, source: Source) -> Iterator[Table]:
    options, progress = source.options, source.progress
    with _child(path, options.sheet, progress) as receive:
        sheets, sheet, height, merges, notes = receive()
        rows = _rows(receive, height, progress)
        sample = _sample(rows, sample_size(options))
        layout = find_layout(path.name, sample, options)
        if merges := [merge for merge in merges if merge.first_line >= layout.first_line]:
            message = f"Repeated the value of {counted(len(merges), 'merged cell')} in each row that it spans."
            notes.append(Note("merged-cells", message))
        if not options.sheet and len(sheets) > 1:
            others = listed(other for other in sheets if other != sheet)
            notes.append(Note("sheet", f"Read the sheet {quoted(sheet)}. The workbook also has {others} (--sheet)."))
        used = replace(options, encoding=None, separator=None, quotes=None, sheet=sheet)
        assembly = Assembly(source, Reading("workbook", used, sheets, notes=tuple(notes)), layout)
        data = (row for row in chain(sample, rows) if row.line >= layout.first_line)
        yield from assembly.tables(assembly.batches(_unmerged(data, merges)))


def _sample(rows: Iterator[Row], size: int) -> list[Row]:
    """Take rows until `size` of them hold something: a table may start far down."""
    sample = []
    while size and (row := next(rows, None)):
        sample.append(row)
        size -= bool(row.cells)
    return sample


def _unmerged(rows: Iterable[Row], merges: Iterable[Merge]) -> Iterator[Row]:
    """Give each row the values that it shows. A workbook holds those of a merged cell in its first row only."""
    waiting = sorted(merges, key=lambda merge: -merge.first_line)
    spanning: list[tuple[Merge, str]] = []
    for row in rows:
        while waiting and waiting[-1].first_line <= row.line:
            merge = waiting.pop()
            if row.cells:
                spanning.append((merge, row.cells[merge.column]))
        spanning = [(merge, text) for merge, text in spanning if merge.last_line >= row.line]
        if spanning and not row.is_blank:
            for merge, text in spanning:
                row.cells[merge.column] = text
        yield row


def _rows(receive: Callable[[], Any], height: int, progress: Progress) -> Iterator[Row]:
    numbers = count(1)
    for some in iter(receive, None):
        rows = [Row(next(numbers), cells) for cells in some]
        progress.update(rows[-1].line / height)
        yield from rows


@contextmanager
def _child(path: Path, sheet: str | None, progress: Progress) -> Iterator[Callable[[], Any]]:
    """Start the child, and yield a function that waits for its next message."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=send_sheet, args=(theirs, path, sheet, limits.WORKBOOK_BYTES), daemon=True)

    def receive() -> Any:
        try:
            while not ours.poll(0.05):
                progress.check()
            message = ours.recv()
        except (EOFError, OSError) as error:
            raise InputError(
                f"{path.name} is damaged, or too large for this computer's memory; one stray cell far from the table "
                "can make it so. Save the sheet as CSV."
            ) from error
        if isinstance(message, InputError):
            raise message
        return message

    with ours:
        with theirs:
            child.start()
        try:
            yield receive
        finally:
            child.kill()
            child.join()


FORMAT = Format[Path](
    (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), lambda path: head(path).startswith(_SIGNATURES), read_workbook
)
