"""Where a table starts among a file's rows: its header, the titles above it and the units below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.cells import is_figure, is_missing_word, is_rule, tidy
from gpu_desktop.tables.layout.rows import Row, Skip
from gpu_desktop.tables.options import NO_HEADER, ReadOptions

SAMPLE_ROWS = 300
_COLUMNS_JUDGED = 100
_MOST_SUBHEADERS = 8
_USUAL_NAME = re.compile(r"(.*[ _])?(id|name|gene|protein|sample|entry|accession|class|label|country)", re.I)
_UNITS_CAPTION = re.compile(r"units?|[(\[].*[)\]]|-+", re.I)
_UNIT = re.compile(r"[(\[].*[)\]]|pp[mbt]|(wt\.? ?)?%|pct|\w{1,3}/\w{1,3}|[kcmµμ]?[gm]|[$€£]", re.I)
_LAB_CAPTION = re.compile(
    r"(units?( symbol)?|((analysis|analytical) )?method( code)?|scheme|[lu]?lo[dqr]|[lmu]?dl"
    r"|((lower|upper) )?(detection|reporting)( limits?)?|(lower|upper) limit):?",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    width: int
    header: Row | None
    first_line: int  # where the data starts
    above: tuple[tuple[Row, Skip], ...] = ()  # the other rows before it, each with why it is skipped


def sample_size(options: ReadOptions) -> int:
    """Return how many of a file's first rows `find_layout` needs."""
    return SAMPLE_ROWS + max(options.header_row or 0, options.first_row or 0)


def find_layout(name: str, sample: Sequence[Row], options: ReadOptions) -> Layout:
    """Find the header and the start of the data in a file's first rows, unless the options say where they are."""
    header_row, first_row = options.header_row, options.first_row
    rows = [row for row in sample if not row.is_blank]
    if not rows:
        raise InputError(f"{name} is empty. Choose a file that holds a table.")
    if header_row:
        rows = [row for row in rows if row.line >= header_row]
        if not rows or rows[0].line != header_row:
            raise InputError(f"{name} has no column names on line {header_row:,}. Choose another line (--header).")
    if first_row and not (header_row or 0) < first_row <= rows[-1].line:
        raise InputError(f"The data of {name} cannot start on line {first_row:,}. Choose another (--first-row).")
    body = _Body(rows)
    top = 0 if header_row else _find_top(rows, body)
    if header_row != NO_HEADER and (layout := _with_levels(sample, rows, body, options)):
        return layout
    has_header = header_row != NO_HEADER and bool(header_row or body.is_header(rows[top]))
    if first_row:
        after = next(index for index, row in enumerate(rows) if row.line >= first_row)
        has_header = has_header and top < after
        top = top if has_header else after
    else:
        after = top + has_header
        while has_header and after < min(len(rows) - 1, top + _MOST_SUBHEADERS) and body.is_subheader(rows[after]):
            after += 1
    header = rows[top] if has_header else None
    first_line = rows[after].line if after < len(rows) else sample[-1].line + 1_000_000
    above = _above(sample, header, first_line)
    if header is None:
        return Layout(max(body.width, len(rows[top].cells)), None, first_line, above)
    names = _padded(header.cells, rows[after:], body.width)
    if top and rows[top - 1].line == header.line - 1 and len(rows[top - 1].filled()) > 1:
        names = _with_groups(names, rows[top - 1].cells)
    if after > top + 1:
        names = _with_parts(names, rows[top + 1].cells)
    return Layout(len(names), Row(header.line, names), first_line, above)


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
            self.figures.append(sum(is_figure(cell) for cell in cells) > 0.7 * len(cells))

    def unlikeness(self, row: Row) -> float:
        """Return above 0 for a row that is unlike the data, and below 0 for one that is like it."""
        score = 0.0
        for cell, seen, figures in zip(map(tidy, row.cells), self.seen, self.figures, strict=False):
            if not cell or is_missing_word(cell):
                continue
            if figures:
                score += -1 if is_figure(cell) else 1
            elif len(seen) <= seen.total() / 2:
                score += -1 if seen[cell] > max(1, seen.total() / 50) else 0.5
        return score

    def is_header(self, row: Row) -> bool:
        cells = [tidy(cell) for cell in row.cells]
        if self.alone or self.unlikeness(row) > 0:
            return True
        numbers = [cell for cell, figures in zip(cells, self.figures, strict=False) if figures and cell]
        words = [(cell, seen) for cell, seen in zip(cells, self.seen, strict=False) if cell and seen[cell] == 1]
        if _is_series([cell for cell in numbers if is_figure(cell)]):
            return True
        if any(_USUAL_NAME.fullmatch(cell) and not _is_like(cell, seen) for cell, seen in words):
            return True
        if self.unlikeness(row) < 0:
            # Columns named by numbers, such as doses or wavelengths, beside one that is named by a word.
            odd = [cell for cell in numbers if not is_figure(cell) and not is_missing_word(cell)]
            return len(set(cells)) == len(cells) and any(not re.search(r"\d", cell) for cell in odd)
        return not (words and all(_is_like(cell, seen) for cell, seen in words))

    def is_names(self, row: Row) -> bool:
        """Tell whether a row has a different word over each column of figures, and a name over the first column."""
        first, words = tidy(row.cells[0]), self._descriptions(row)[0]
        is_caption = not first or _LAB_CAPTION.fullmatch(first) or _is_like(first, self.seen[0])
        return (
            not is_caption and self.is_subheader(row) and sum(map(bool, map(_UNIT.fullmatch, words))) < len(words) / 2
        )

    def is_units(self, row: Row) -> bool:
        words, others = self._descriptions(row)
        return all(map(is_rule, row.filled())) or (bool(words) and all(map(_UNITS_CAPTION.fullmatch, others.values())))

    def is_subheader(self, row: Row) -> bool:
        """Tell whether a row says more about the columns, such as their units, methods or detection limits."""
        if self.is_units(row) or (_LAB_CAPTION.fullmatch(row.filled()[0]) and self._is_rare(row.cells[0], 0)):
            return True
        words, others = self._descriptions(row)
        # A record that could not be measured has an ID like the others, and one excuse in all its cells.
        if any(_is_like(text, self.seen[place]) or not self._is_rare(text, place) for place, text in others.items()):
            return False
        return bool(words) and (all(map(_UNIT.fullmatch, words)) or (len(set(words)) > 1 and "-" not in words))

    def _descriptions(self, row: Row) -> tuple[list[str], dict[int, str]]:
        """Return the words that a row has in the columns of figures, none if any could be data; and its other cells."""
        cells = {place: text for place, cell in enumerate(row.cells[: len(self.seen)]) if (text := tidy(cell))}
        words = {place: cells.pop(place) for place in list(cells) if self.figures[place]}
        if any(is_figure(text) or not (text == "-" or self._is_rare(text, place)) for place, text in words.items()):
            return [], cells
        return [text for text in words.values() if text == "-" or not is_missing_word(text)], cells

    def _is_rare(self, cell: str, place: int) -> bool:
        return self.seen[place][tidy(cell)] <= 1 or not tidy(cell)


def _find_top(rows: Sequence[Row], body: _Body) -> int:
    """Return the position of the table's first row, be it the header or data."""
    top = None
    for index, row in enumerate(rows[:-1] or rows):
        fill, unlikeness = len(row.filled()), body.unlikeness(row)
        is_index_header = fill == 1 and body.width == 2 and not tidy(row.cells[0])
        if row.is_remark and _is_comment(row, rows[index + 1 :], body):
            continue
        if fill < min(2, body.usual_fill) and not is_index_header and (unlikeness >= 0 or len(row.cells) < body.width):
            continue
        is_full = 2 * fill > body.usual_fill and len(row.cells) >= body.width - 1
        if top is None:
            top = index
        elif unlikeness > 0 and not body.is_units(row):
            gain = fill - len(rows[top].filled())
            set_apart = row.line > rows[index - 1].line + 1 and unlikeness >= fill / 2
            # A laboratory puts its methods, with no caption or with their own, above the names of what they measure.
            corner = tidy(rows[top].cells[0])
            is_below_methods = (not corner or _LAB_CAPTION.fullmatch(corner)) and body.is_names(row)
            if gain > (not corner) or (gain >= 0 and (set_apart or is_below_methods)):
                top = index
        elif is_full and _is_shorter(rows[top], row, body) and body.is_header(row):
            top = index
        if (is_full and unlikeness <= 0 and index > top) or index > top + 40:
            break
    return top or 0


def _is_shorter(top: Row, row: Row, body: _Body) -> bool:
    """Tell whether a row has too few cells to be the header. A workbook pads such a row with empty ones."""
    is_padded = not tidy(top.cells[-1]) and len(top.filled()) <= 2 and len(row.filled()) > len(top.filled())
    return len(top.cells) < body.width - 1 or (is_padded and len(row.filled()) == len(row.cells))


def _with_levels(sample: Sequence[Row], rows: Sequence[Row], body: _Body, options: ReadOptions) -> Layout | None:
    """Read pandas' header of several levels, whose last row names the index and nothing else."""
    for depth, last in enumerate(rows[2:5], 2):
        index, levels = last.filled(), [row.cells for row in rows[:depth]]
        if depth + 1 == len(rows) or index != last.cells[: len(index)] or 2 * len(index) > body.width:
            continue
        upper = levels[0][len(index) :]
        spans = len(set(filter(None, upper))) < len(upper) or not any(level[0] for level in levels)
        if not spans or {len(level) for level in levels} != {body.width} or _is_like(index[0], body.seen[0]):
            continue
        first_line = rows[depth + 1].line
        if (tidy(levels[0][0]) and body.unlikeness(rows[1]) <= 0) or not tidy(rows[depth + 1].cells[0]):
            continue
        if (options.first_row or first_line) == first_line:
            parts = zip(*map(_carried_on, levels[:-1]), levels[-1], strict=True)
            names = index + [" ".join(part) for part in parts][len(index) :]
            return Layout(len(names), Row(rows[0].line, names), first_line, _above(sample, rows[0], first_line))
    return None


def _is_comment(row: Row, below: Sequence[Row], body: _Body) -> bool:
    """Tell a comment from a header such as "#chrom" and from data such as "#17"."""
    if row.cells[0].startswith("```") or len(row.cells) < body.width or len(row.filled()) < min(2, body.usual_fill):
        return True
    if not below or re.match(r"#\w*\d", row.cells[0]):
        return False
    return (below[0].is_remark and not re.match(r"#\w*\d", below[0].cells[0])) or body.unlikeness(below[0]) > 0


def _padded(names: list[str], data: Sequence[Row], width: int) -> list[str]:
    """Return the header with a cell for each column."""
    longer = [row for row in data if len(row.cells) == len(names) + 1]
    # Where the extra cell is always empty, the rows merely end with a separator.
    is_used = any(tidy(row.cells[-1]) for row in longer)
    if is_used and len(longer) > len(data) / 2 and len({row.cells[0] for row in data}) == len(data):
        return ["", *names]  # R writes no name over its row names
    return names + [""] * (width - len(names)) if len(data) > 2 or not is_used else names


def _with_groups(names: list[str], above: list[str]) -> list[str]:
    """Complete blank and repeated names from the row above, where a group's name stands over its first column."""
    if len(above) != len(names):
        return names
    counts = Counter(map(tidy, names))
    return [
        own if not tidy(name) else f"{group} {name}" if counts[tidy(name)] > 1 else name
        for name, own, group in zip(names, above, _carried_on(above), strict=True)
    ]


def _with_parts(names: list[str], below: list[str]) -> list[str]:
    """Name the columns that share one header cell by it and by the row below: "Gold ppm", "Gold error"."""
    if len(below) != len(names) or all(map(is_rule, filter(None, below))):
        return names
    groups = _carried_on(names)
    counts = Counter(group for group, part in zip(groups, below, strict=True) if tidy(part))
    return [
        f"{group} {part}" if tidy(part) and (counts[group] > 1 or not tidy(name) or not tidy(names[0])) else name
        for name, group, part in zip(names, groups, below, strict=True)
    ]


def _carried_on(cells: Sequence[str]) -> list[str]:
    last = ""
    return [last := tidy(cell) or last for cell in cells]


def _above(sample: Sequence[Row], header: Row | None, first_line: int) -> tuple[tuple[Row, Skip], ...]:
    top_line = header.line if header else first_line
    return tuple((row, _reason(row, top_line)) for row in sample if row.line < first_line and row is not header)


def _reason(row: Row, top_line: int) -> Skip:
    if row.is_blank:
        return Skip.EMPTY
    return Skip.SUBHEADER if row.line > top_line else Skip.COMMENT if row.is_remark else Skip.ABOVE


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
