"""CSV, TSV and other text in which a sign separates the cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.block_splitting import split_block
from gpu_desktop.tables.formats.splitting import Splitter
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.layout.assembly import Assembly
from gpu_desktop.tables.layout.header import Layout, find_layout, sample_size
from gpu_desktop.tables.layout.rows import Batch, Row, Skip
from gpu_desktop.tables.options import SEPARATORS, Note, ReadOptions
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table

SMALLEST_FAST_BLOCK = 200_000  # below this, loading pandas costs more than it saves
_SAMPLE_CHARACTERS = 2_000_000
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.I)


def read_delimited(lines: Lines, source: Source) -> Iterator[Table]:
    options = source.options
    separator, layout = _find_structure(source.name, _head(lines, sample_size(options)), options, source.progress)
    if not source.streamed:
        limits.check_shape(source.name, lines.count - layout.first_line, layout.width)
    while lines.number < layout.first_line and lines.take():
        pass
    splitter = Splitter(separator, options.quotes, layout.width)
    used = replace(options, encoding=lines.reading.options.encoding, separator=separator, sheet=None)
    assembly = Assembly(source, replace(lines.reading, options=used), layout, lambda: _quote_notes(splitter))
    return assembly.tables(_batches(lines, splitter, assembly, layout.width))


def _batches(lines: Lines, splitter: Splitter, assembly: Assembly, width: int) -> Iterator[Batch]:
    size = 4 if width > 500 else 1  # a few rows at a time of so many columns would fall out of the processor's cache
    while block := lines.take_block(size):
        is_large = len(block) >= SMALLEST_FAST_BLOCK
        batch = is_large and split_block(block, splitter.separator, width, splitter.quotes is not False, lines.number)
        if batch and assembly.is_all_data(batch):
            lines.number += len(batch.lines)
            yield batch
        else:
            lines.queue(block)
            yield from assembly.batches(splitter.rows(lines, end=lines.number + len(lines.waiting)))


def _head(lines: Lines, count: int) -> list[str]:
    """Look at enough lines to guess by: `count` that are not comments, or fewer if they are long."""
    head: list[str] = []
    size = 0
    while count and (size < _SAMPLE_CHARACTERS or len(head) < 5) and (line := lines.take()):
        head.append(line)
        size += len(line)
        count -= not line.startswith("#") and bool(line.strip(" \t\r\n,;"))
    lines.give_back(head)
    return head


def _find_structure(name: str, head: list[str], options: ReadOptions, progress: Progress) -> tuple[str, Layout]:
    hint = _HINT.fullmatch(head[0]) if head else None

    def sample(separator: str, width: int | None = None) -> list[Row]:
        progress.check()
        rows = list(Splitter(separator, options.quotes, width).rows(Lines(["".join(head)])))
        return rows[1:] if hint else rows

    def layout_by(separator: str) -> Layout:
        # Stray quotes can be told from real ones only once the width is known.
        width = _usual_width(sample(separator))[0]
        limits.check_shape(name, 1, width)
        return find_layout(name, sample(separator, width), options)

    separator = options.separator if options.separator is not None or not hint else hint[1]
    if separator is None:
        text = "".join(head)
        separator = _best_separator({sign: sample(sign) for sign in SEPARATORS if sign and sign in text})
        if separator and options.header_row is None and _is_list(layout_by(separator), separator):
            separator = ""
    layout = layout_by(separator)
    _check_lengths(name, [row for row in sample(separator, layout.width) if row.line >= layout.first_line], layout)
    if hint:
        layout = replace(layout, above=((Row(1, [head[0].strip()]), Skip.SEPARATOR), *layout.above))
    return separator, layout


def _usual_width(rows: Sequence[Row]) -> tuple[int, float]:
    """Return the commonest number of cells, and how well the rows bear out that they are split: from 0 to 2."""
    rows = [row for row in rows if not row.is_blank]
    widths = Counter(len(row.cells) for row in [row for row in rows if not row.is_remark] or rows)
    split = [width for width in widths if width > 1]
    if not split or widths[1] > widths.total() * 2 / 3:
        return 1, 0.0
    width = max(split, key=lambda width: (widths[width], width))
    return width, (widths[width] + widths.total() - widths[1]) / widths.total()


def _best_separator(samples: dict[str, list[Row]]) -> str:
    spaced = {blanks: samples.pop(blanks, []) for blanks in (" ", "  ")}
    merits = {}
    for separator, rows in samples.items():
        width, support = _usual_width(rows)
        cells = [cell for row in islice(rows, 50) for cell in row.cells]
        torn = any(cell.count('"') % 2 for cell in cells)
        # A tab, or a semicolon between numbers, is there to separate; a comma may be a decimal mark.
        deliberate = separator == "\t" or (separator == ";" and any(re.fullmatch(r"-?[\d.,]+", cell) for cell in cells))
        if support:
            merits[separator] = (round(support - 0.05 * torn, 6), deliberate, width)
    supports = {blanks: _usual_width(rows)[1] for blanks, rows in spaced.items() if _is_spaced_table(rows)}
    # A sign that only some rows hold, as in "Perth, WA", yields to blanks that line up in all.
    if supports and all(merit[0] < 1.5 for merit in merits.values()):
        return max(supports, key=supports.__getitem__)
    return max(merits, key=merits.__getitem__, default="")


def _is_spaced_table(rows: Sequence[Row]) -> bool:
    """Tell columns set apart by blanks from one column of phrases."""
    width, support = _usual_width(rows)
    has_numbers = any(re.fullmatch(r"-?[\d.]+", cell) for row in rows for cell in row.cells)
    return support > 1.9 and (width > 2 or has_numbers) and len(rows) > 2


def _is_list(layout: Layout, separator: str) -> bool:
    """Tell whether a supposed title is really the header of one column, whose cells happen to hold the separator."""
    if separator == "\t":
        return False
    if layout.header:
        return len(layout.header.filled()) == 1 and layout.header.cells[0] != ""
    return [reason for _, reason in layout.above] == [Skip.ABOVE] and layout.width <= 3


def _check_lengths(name: str, rows: Sequence[Row], layout: Layout) -> None:
    """Refuse a file in which too many rows are too long for that to be a slip."""
    long = [row for row in rows if any(cell.strip() for cell in row.cells[layout.width :])]
    if len(long) > max(len(rows) / 5, 2):
        raise InputError(
            f"{name}, line {long[0].line}, has {len(long[0].cells)} cells where the table has {layout.width} columns, "
            "and many rows are like it. Choose another separator (--separator) or header line (--header), or put "
            "the cells that hold the separator in quotes."
        )


def _quote_notes(splitter: Splitter) -> Iterator[Note]:
    if splitter.stray_lines:
        message = f'A stray quote (") on {splitter.stray_lines} was kept as part of its cell. No rows were joined.'
        yield Note("stray-quote", message, warning=True)
    if splitter.wrapped_lines:
        message = f"A whole row stood in quotes, as if it were one cell, on {splitter.wrapped_lines}. It was split."
        yield Note("wrapped-rows", message)
    if splitter.doubtful_lines:
        message = (
            f"A quoted cell that starts on {splitter.doubtful_lines} runs over lines that could be rows of their "
            "own. If they are, read quotes as plain text (--quotes no)."
        )
        yield Note("joined-lines", message, warning=True)


FORMAT = Format[Lines]((".csv", ".tsv", ".tab", ".txt"), lambda _: True, read_delimited)
