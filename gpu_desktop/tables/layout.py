"""Where the table is among a file's rows: its header, and the titles, units, totals and notes around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.cells import is_missing_word, tidy
from gpu_desktop.tables.options import NO_HEADER
from gpu_desktop.tables.rows import Row

SAMPLE_ROWS = 300
_COLUMNS_JUDGED = 100
_FIGURE = re.compile(r"[-+−(<>=≤≥$€£¥ ]*[.,]?\d[\d.,:/ '+TZeE-]*(\)| ?[%$€£]| [^\W\d]{1,3})?|\d\d?[ -]\w{3,9}[ -]\d+")
_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|totaal|totalt|sum|summe|suma|somme|gesamt(summe|ergebnis)?|average|mean|итого"
    r"|合计|合計|总计)( général| general| ?\(.*\))?:?",
    re.I,
)
_USUAL_NAME = re.compile(r"(.*[ _])?(id|name|gene|protein|sample|entry|accession|class|label|country)", re.I)
_UNITS_CAPTION = re.compile(r"units?|[(\[].*[)\]]|-+", re.I)
_RULE = re.compile(r"[:+]?[-=]{3,}[-=:+]*")


@dataclass(frozen=True)
class Layout:
    width: int
    header: Row | None
    first_line: int  # where the data starts
    above: tuple[tuple[Row, str], ...] = ()  # the other rows before it, each with why it is skipped


def find_layout(name: str, sample: Sequence[Row], header_row: int | None) -> Layout:
    """Find the header in a file's first rows, unless `header_row` says where it is."""
    rows = [row for row in sample if not row.is_blank]
    if not rows:
        raise InputError(f"{name} is empty. Choose a file that holds a table.")
    if header_row:
        rows = [row for row in rows if row.line >= header_row]
        if not rows or rows[0].line != header_row:
            raise InputError(f"{name} has no column names on line {header_row:,}. Choose another line (--header).")
    body = _Body(rows)
    top = 0 if header_row else _find_top(rows, body)
    has_header = header_row != NO_HEADER and bool(header_row or body.is_header(rows[top]))
    header = rows[top] if has_header else None
    units = header is not None and top + 2 < len(rows) and body.is_units(rows[top + 1])
    after = top + has_header + units
    first_line = rows[after].line if after < len(rows) else sample[-1].line + 1_000_000
    above = tuple((row, _reason(row, rows[top].line)) for row in sample if row.line < first_line and row is not header)
    if header is None:
        return Layout(max(body.width, len(rows[top].cells)), None, first_line, above)
    header = _completed(header, rows[top - 1] if top else None, rows[after:], body.width)
    return Layout(len(header.cells), header, first_line, above)


def find_footer(rows: Sequence[Row], earlier: Sequence[Row]) -> list[tuple[Row, str]]:
    """Return the totals and notes among a table's last `rows`, judged against some `earlier` ones."""
    first_cells = [tidy(row.cells[0]) for row in earlier]
    wordy = sum(" " in cell for cell in first_cells) > len(first_cells) / 10
    footer: list[tuple[Row, str]] = []
    for index in range(len(rows) - 1, 0, -1):
        row = rows[index]
        caption, *others = [tidy(cell) for cell in row.filled()] or [""]
        set_apart = any(below.line > above.line + 1 for above, below in pairwise(rows[max(index - 3, 0) : index + 1]))
        is_sentence = " " in caption and len(row.cells) > 2 and tidy(row.cells[0]) and (set_apart or not wordy)
        repeats = any(caption in other.filled() for other in (*earlier, *rows[:index]) if other.line < row.line)
        if others and _TOTAL.fullmatch(caption) and not repeats and all(map(_is_figure_or_missing, others)):
            footer.append((row, "totals"))
        elif not others and (caption.startswith("```") or (is_sentence and not _FIGURE.fullmatch(caption))):
            footer.append((row, "note below the table"))
        else:
            return footer[::-1]
    return []  # so many notes are more likely sparse rows


class _Body:
    """What the data looks like, column by column, so that a row can be told to be unlike it."""

    def __init__(self, rows: Sequence[Row]) -> None:
        plain = [row for row in rows if not row.is_remark] or rows
        later = plain[min(len(plain) // 3 + 1, 30) :] or plain
        lengths = Counter(len(row.cells) for row in later)
        self.width = max(lengths, key=lambda length: (lengths[length], length))
        self.usual_fill = median_high(len(row.filled()) for row in later[:50])
        self.alone = len(plain) == 1
        self.seen: list[Counter[str]] = []
        self.figures: list[bool] = []
        for column in range(min(self.width, _COLUMNS_JUDGED)):
            self.seen.append(Counter(tidy(row.cells[column]) for row in rows if column < len(row.cells)))
            cells = [tidy(row.cells[column]) for row in later if column < len(row.cells)]
            cells = [cell for cell in cells if cell and not is_missing_word(cell)]
            self.figures.append(sum(bool(_FIGURE.fullmatch(cell)) for cell in cells) > 0.7 * len(cells))

    def strangeness(self, row: Row) -> float:
        """Return above 0 for a row that is unlike the data, and below 0 for one that is like it."""
        score = 0.0
        for cell, seen, figures in zip(map(tidy, row.cells), self.seen, self.figures, strict=False):
            if not cell or is_missing_word(cell):
                continue
            if figures:
                score += -1 if _FIGURE.fullmatch(cell) else 1
            elif len(seen) <= seen.total() / 2:
                score += -1 if seen[cell] > max(1, seen.total() / 50) else 0.5
        return score

    def is_header(self, row: Row) -> bool:
        cells = [tidy(cell) for cell in row.cells]
        if self.alone or self.strangeness(row) > 0:
            return True
        numbers = [cell for cell, figures in zip(cells, self.figures, strict=False) if figures and cell]
        words = [(cell, seen) for cell, seen in zip(cells, self.seen, strict=False) if cell and seen[cell] == 1]
        if _is_series([cell for cell in numbers if _FIGURE.fullmatch(cell)]):
            return True
        if any(_USUAL_NAME.fullmatch(cell) and not _is_like(cell, seen) for cell, seen in words):
            return True
        if self.strangeness(row) < 0:
            # Columns named by numbers, such as doses or wavelengths, beside one that is named by a word.
            odd = [cell for cell in numbers if not _FIGURE.fullmatch(cell) and not is_missing_word(cell)]
            return len(set(cells)) == len(cells) and any(not re.search(r"\d", cell) for cell in odd)
        return not (words and all(_is_like(cell, seen) for cell, seen in words))

    def is_units(self, row: Row) -> bool:
        cells = [tidy(cell) for cell in row.cells]
        if all(_RULE.fullmatch(cell) for cell in cells if cell):
            return True
        pairs = [(cell, figures) for cell, figures in zip(cells, self.figures, strict=False) if cell]
        units = [cell for cell, figures in pairs if figures]
        return (
            any(cell == "-" or not is_missing_word(cell) for cell in units)
            and all(len(cell) <= 20 and not _FIGURE.fullmatch(cell) for cell in units)
            and all(_UNITS_CAPTION.fullmatch(cell) for cell, figures in pairs if not figures)
        )


def _find_top(rows: Sequence[Row], body: _Body) -> int:
    """Return the position of the table's first row, be it the header or data."""
    top = None
    for index, row in enumerate(rows[:-1] or rows):
        fill, strangeness = len(row.filled()), body.strangeness(row)
        is_index_header = fill == 1 and body.width == 2 and not tidy(row.cells[0])
        if row.is_remark and _is_comment(row, rows[index + 1 :], body):
            continue
        if fill < min(2, body.usual_fill) and not is_index_header and (strangeness >= 0 or len(row.cells) < body.width):
            continue
        is_full = 2 * fill > body.usual_fill and len(row.cells) >= body.width - 1
        if top is None:
            top = index
        elif strangeness > 0 and not body.is_units(row):
            gain = fill - len(rows[top].filled())
            set_apart = row.line > rows[index - 1].line + 1 and strangeness >= fill / 2
            if gain > (not tidy(rows[top].cells[0])) or (gain >= 0 and set_apart):
                top = index
        elif is_full and len(rows[top].cells) < body.width - 1 and body.is_header(row):
            top = index
        if (is_full and strangeness <= 0 and index > top) or index > top + 40:
            break
    return top or 0


def _is_comment(row: Row, below: Sequence[Row], body: _Body) -> bool:
    """Tell a comment from a header such as "#chrom" and from data such as "#17"."""
    if row.cells[0].startswith("```") or len(row.cells) < body.width or len(row.filled()) < min(2, body.usual_fill):
        return True
    if not below or re.match(r"#\w*\d", row.cells[0]):
        return False
    return (below[0].is_remark and not re.match(r"#\w*\d", below[0].cells[0])) or body.strangeness(below[0]) > 0


def _completed(header: Row, above: Row | None, data: Sequence[Row], width: int) -> Row:
    """Return the header with a cell for each column."""
    cells = list(header.cells)
    longer = [row for row in data if len(row.cells) == len(cells) + 1 and tidy(row.cells[-1])]
    if len(longer) > len(data) / 2 and len({row.cells[0] for row in data}) == len(data):
        cells.insert(0, "")  # R writes no name over its row names
    elif len(data) > 2 or not longer:
        cells += [""] * (width - len(cells))
    if above and above.line == header.line - 1 and len(above.filled()) > 1 and len(above.cells) == len(cells):
        cells = [cell if tidy(cell) else upper for cell, upper in zip(cells, above.cells, strict=True)]
    return Row(header.line, cells)


def _reason(row: Row, top_line: int) -> str:
    if row.is_blank:
        return "empty"
    if row.line > top_line:
        return "units"
    return "comment" if row.is_remark else "above the table"


def _is_figure_or_missing(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) or is_missing_word(text)


def _is_series(cells: Sequence[str]) -> bool:
    """Tell whether cells are rising years, or count 0, 1, 2 as the names of numbered columns do."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    are_years = 1900 <= numbers[0] < numbers[-1] <= 2100 and steps in ({1}, {5}, {10})
    return are_years or (len(numbers) > 3 and numbers[0] <= 1 and steps == {1})


def _is_like(cell: str, column: Counter[str]) -> bool:
    """Tell whether a cell is built like many others in its column, as "P12345" is like "Q99999"."""
    if not re.search(r"\d", cell):
        return False
    shape = _shape(cell)
    return sum(_shape(other) == shape for other in column) - 1 >= max(len(column) / 5, 1)


def _shape(text: str) -> str:
    return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z\d]+", "A", text))
