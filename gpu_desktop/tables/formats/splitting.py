"""From lines to cells, one line at a time. A stray quote stays in its cell and never joins two rows."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.text_file import split_lines
from gpu_desktop.tables.layout.rows import LineList, Row

_INSIDE = r'(?:[^"]++|"")*+'
_CLOSES = re.compile(_INSIDE + '"')


class Lines:
    """A text's lines, to be taken singly or by the block."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = iter(blocks)
        self.waiting: deque[str] = deque()
        self.number = 1  # of the next line

    def take(self) -> str:
        """Return the next line with its line end, or "" after the last."""
        if not self.waiting:
            self.waiting.extend(split_lines(next(self._blocks, "")))
        if not self.waiting:
            return ""
        self.number += 1
        return self.waiting.popleft()

    def give_back(self, lines: list[str]) -> None:
        self.waiting.extendleft(reversed(lines))
        self.number -= len(lines)

    def take_block(self) -> str:
        """Return many lines at once. The caller counts them, or puts them in `waiting`."""
        block = "".join(self.waiting) or next(self._blocks, "")
        self.waiting.clear()
        return block


class Splitter:
    """Splits by one separator. With `quotes` None, it trusts quotes only where they are well formed."""

    def __init__(self, separator: str, quotes: bool | None, width: int | None = None) -> None:
        self.separator, self.quotes, self.width = separator, quotes, width
        self.stray_lines = LineList()
        self.doubtful_lines = LineList()
        if separator == " ":
            between, plain, pad = r"[ \t]+", r"[^ \t]*+", ""
        elif separator == "  ":
            between, plain, pad = r" {2,}", r"(?:[^ ]| (?! ))*+", ""
        elif separator:
            between, plain, pad = re.escape(separator), f"[^{re.escape(separator)}]*+", " *+"
        else:
            between, plain, pad = "(?!)", ".*+", " *+"
        enclosed = rf'{pad}"({_INSIDE})"{pad}(?={between}|\Z)'
        self._cell = re.compile(rf"{enclosed}|({plain})", re.S)
        self._enclosed = re.compile(enclosed)
        self._between = re.compile(between)
        self._left_open = re.compile(rf'{pad}"{_INSIDE}\Z')

    def rows(self, lines: Lines) -> Iterator[Row]:
        while row := self.next_row(lines):
            yield row

    def next_row(self, lines: Lines) -> Row | None:
        number = lines.number
        line = lines.take()
        if not line:
            return None
        if self.quotes is False or '"' not in line:
            return Row(number, self._plain(line))
        cells, left_open, stray = self._quoted(line)
        if stray and '\\"' in line and not (escaped := self._quoted(line.replace('\\"', '""')))[2]:
            return Row(number, escaped[0])  # R and MySQL write \" for a quote in a cell
        if left_open and (joined := self._join(line, lines, number)):
            return Row(number, joined)
        if stray:
            self.stray_lines.add(number)
        elif self.quotes is None and self.separator == "\t" and len(cells) < line.count("\t") + 1 == self.width:
            # Two stray quotes in one line have swallowed the tabs between them.
            self.stray_lines.add(number)
            cells = self._plain(line)
        return Row(number, cells)

    def _plain(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        if self.separator.startswith(" "):
            return self._between.split(line.strip(" \t"))
        return line.split(self.separator) if self.separator else [line]

    def _quoted(self, text: str) -> tuple[list[str], bool, bool]:
        """Return the cells, whether a quote is still open at the end, and whether any cell starts with a stray one."""
        text = text.rstrip("\r\n")
        if self.separator.startswith(" "):
            text = text.strip(" \t")
        cells, left_open, stray, position = [], False, False, 0
        while match := self._cell.match(text, position):
            enclosed, plain = match.groups()
            if enclosed is None and plain.lstrip(" ").startswith('"'):
                stray = True
                left_open = left_open or bool(self._left_open.match(text, position))
            cells.append(plain if enclosed is None else enclosed.replace('""', '"'))
            between = self._between.match(text, match.end())
            if not between:
                break
            position = between.end()
        return cells, left_open, stray

    def _join(self, first: str, lines: Lines, number: int) -> list[str] | None:
        """Return the cells of a row that goes on over several lines, or None if its opening quote is a stray."""
        taken, length = [first], len(first)
        while length <= 2 * limits.CELL_LENGTH and (line := lines.take()):
            taken.append(line)
            length += len(line)
            if not _CLOSES.match(line):
                continue
            # Prefixed with a quote, the line shows on its own whether it closes the cell properly.
            if not self._enclosed.match('"' + line.rstrip("\r\n")):
                break
            if self._quoted('"' + line)[1]:
                continue
            cells = self._quoted("".join(taken))[0]
            if self._is_one_row(cells, taken, number):
                return cells
            break
        lines.give_back(taken[1:])
        return None

    def _is_one_row(self, cells: list[str], taken: list[str], number: int) -> bool:
        if self.quotes or not self.width or self.width == 1:
            return True
        if any(len(self._quoted(line)[0]) != self.width for line in taken if line.strip()):
            return True
        # Each line is a whole row by itself. Prose can look so only where rows are short and split by its own signs.
        if len(cells) == self.width <= 3 and self.separator != "\t" and len(taken) <= 3:
            self.doubtful_lines.add(number)
            return True
        return False
