"""Rows that are no records, although they stand among or below them: totals, headings, rules and notes."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.cells import is_figure, is_missing_word, is_rule, tidy
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.columns.values import texts_where
from gpu_desktop.tables.layout.contents import COLUMNS_JUDGED, Contents, contents_of, filled_rows
from gpu_desktop.tables.layout.rows import Row, Skip
from gpu_desktop.tables.table import TextColumn

FOOTER_ROWS = 12

_CAPTION_COLUMNS = 8
_MOST_BARE_TOTALS = 200
_SUM = r"(?:(?:grand|sub)[ -]?)?(?:totals?|totale|totaal|totalt)|(?:zwischen|gesamt)?summe"
_TOTAL = re.compile(
    rf"({_SUM}|sum|suma|somme|gesamt(ergebnis)?|average|mean|итого|合计|合計|总计)( général| general| ?\(.*\))?:?", re.I
)
_NAMED_TOTAL = re.compile(rf"({_SUM}):? .*|.* ({_SUM}):?|(opening|closing|beginning|ending) balance:?", re.I)
_STATISTIC = re.compile(r"(min(imum)?|max(imum)?|median|avg|count|n|sd|st(an)?d(ard)?\.? ?(dev(iation)?)?\.?):?", re.I)


def _is_note(row: Row, contents: Sequence[Contents], set_apart: bool) -> bool:
    """Tell whether a row's cells, such as "Checked by" and a name, are out of place in their columns."""
    fits = [
        column.fits(text) if (text := tidy(cell)) else "" for column, cell in zip(contents, row.cells, strict=False)
    ]
    is_thin = fits.count("") >= len(fits) / 2
    if len(fits) < 3 or fits[0] is True or (fits[0] is None and not set_apart) or not (is_thin or set_apart):
        return False
    return fits.count(False) > fits.count(True)


def find_footer(columns: Sequence[TextColumn], lines: Ints) -> dict[int, Skip]:
    """Return the totals and notes that end a table, each with why it is no record."""
    start = max(len(lines) - FOOTER_ROWS, 0)
    rows = [Row(int(lines[row]), [column.cell(row) for column in columns]) for row in range(start, len(lines))]
    earlier = [[tidy(column.cell(row)) for column in columns[:5]] for row in range(max(start - 50, 0), max(start, 1))]
    wordy = sum(" " in cells[0] for cells in earlier) > len(earlier) / 10
    contents = contents_of(columns, np.arange(start)) if start >= 10 else []
    footer: dict[int, Skip] = {}
    for index in range(len(rows) - 1, 0, -1):
        row = rows[index]
        caption, *others = [tidy(cell) for cell in row.filled()] or [""]
        set_apart = any(below.line > above.line + 1 for above, below in pairwise(rows[max(index - 6, 0) : index + 1]))
        is_sentence = " " in caption and len(row.cells) > 2 and tidy(row.cells[0]) and (set_apart or not wordy)
        repeats = any(caption in cells for cells in (*earlier, *(other.filled() for other in rows[:index])))
        # "Max" alone may be somebody's name.
        among_totals = set_apart or footer or _is_summary(rows[index - 1].filled()[0])
        is_total = _TOTAL.fullmatch(caption) or (_STATISTIC.fullmatch(caption) and among_totals)
        is_remark = caption.startswith("```") or is_rule(caption) or (is_sentence and not is_figure(caption))
        if others and is_total and not repeats and all(map(_is_figure_or_missing, others)):
            footer[start + index] = Skip.TOTALS
        elif (not others and is_remark) or _is_note(row, contents, set_apart):
            footer[start + index] = Skip.BELOW
        else:
            return footer
    return {}  # so many notes are more likely sparse rows


def find_subtotals(columns: Sequence[TextColumn], progress: Progress) -> dict[int, Skip]:
    """Return the subtotals and headings of a report. They show by leaving empty what nearly all records fill."""
    columns = columns[:COLUMNS_JUDGED]
    usual, (gaps, fill) = 0, np.zeros((2, len(columns[0])), dtype=np.int8)
    for column in progress.quiet().over(columns):
        filled = filled_rows(column)
        fill += filled
        if filled.mean() >= 2 / 3:
            usual, gaps = usual + 1, gaps + ~filled
    if usual < 3:
        return {}
    found: dict[int, Skip] = {}
    found |= dict.fromkeys(np.flatnonzero((gaps == usual) & (fill <= 2)).tolist(), Skip.HEADING)
    if (fill == 1).any():
        (first,) = contents_of(columns[:1], np.flatnonzero(gaps <= usual / 3))
        headings = _rows_where(columns[0], fill == 1, lambda text: bool(text) and first.fits(text) is False, progress)
        found |= dict.fromkeys(headings, Skip.HEADING)
    for column in columns[:_CAPTION_COLUMNS]:
        has_phrases = np.mean([" " in tidy(text) for text in column.cells(np.flatnonzero(fill > 1)[:500])]) > 0.05
        for row in _rows_where(column, fill == 1, is_rule if has_phrases else _is_heading, progress):
            found[row] = Skip.HEADING
        for row in _rows_where(column, (gaps > 0) & (fill > 1), lambda text: _is_total_caption(text, 2), progress):
            if _is_total_caption(column.cell(row), int(gaps[row])) and _count_words(columns, row) <= 1:
                found[row] = Skip.TOTALS
    found |= dict.fromkeys(_bare_totals(columns, gaps >= max(usual / 2, 2), progress), Skip.TOTALS)
    return found if len(found) <= len(gaps) / 3 else {}


def _rows_where(column: TextColumn, among: Mask, test: Callable[[str], bool], progress: Progress) -> list[int]:
    passes = np.zeros(len(column.texts), dtype=bool)
    passes[column.codes[among]] = True
    passes[passes] = texts_where(column.texts[passes], lambda text: len(text) < 200 and test(tidy(text)), progress)
    return np.flatnonzero(among & passes[column.codes]).tolist()


def _bare_totals(columns: Sequence[TextColumn], thin: Mask, progress: Progress) -> list[int]:
    """Return the rows of mere figures that add up those above them, or that alone end a column of IDs or dates."""
    nameless = ~filled_rows(columns[0])
    rows = np.flatnonzero(thin & nameless).tolist()
    totals: list[int] = []
    for row in progress.quiet().over(rows if len(rows) <= _MOST_BARE_TOTALS else []):
        start = totals[-1] + 1 if totals else 0
        ends_table = row == len(thin) - 1 and nameless.sum() == len(totals) + 1
        if not _count_words(columns, row) and (ends_table or any(_adds_up(column, start, row) for column in columns)):
            totals.append(row)
    return totals


def _count_words(columns: Sequence[TextColumn], row: int) -> int:
    """Count a row's cells that are no figures, leaving out what every row says, such as a currency."""
    cells = [tidy(column.cell(row)) for column in columns if len(column.texts) > 2]
    return sum(not _is_figure_or_missing(text) for text in cells if text)


def _is_heading(text: str) -> bool:
    return is_rule(text) or (" " in text and not is_figure(text))


def _is_total_caption(text: str, gaps: int) -> bool:
    """A longer caption needs an emptier row, as "Total protein" may be a record that just lacks a cell."""
    return bool(_TOTAL.fullmatch(text.strip()) or (gaps >= 2 and _NAMED_TOTAL.fullmatch(text.strip())))


def _adds_up(column: TextColumn, start: int, row: int) -> bool:
    """Tell whether a cell is the sum of those above it, back to `start`. Small counts can be so by chance."""
    if not 3 <= row - start <= 10_000 or not is_figure(column.cell(row)):
        return False
    for reading in scan_column(column, Kind.NUMBER).readings.values():
        parts, total = np.nan_to_num(reading[column.codes[start:row]]), reading[column.codes[row]]
        if np.count_nonzero(parts) >= 3 and abs(total) >= 20 and abs(parts.sum() - total) < 0.011:
            return True
    return False


def _is_summary(caption: str) -> bool:
    return bool(_TOTAL.fullmatch(caption) or _STATISTIC.fullmatch(caption))


def _is_figure_or_missing(text: str) -> bool:
    return is_figure(text) or is_missing_word(text)
