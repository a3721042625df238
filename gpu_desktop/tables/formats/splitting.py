"""From lines to rows. The csv module parses them; where it refuses one, a stray quote stays in its cell."""

import csv
import re
from collections.abc import Iterator

from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.layout.rows import LineList, Row

_INSIDE = r'(?:[^"]++|"")*+'
_FORMULA = re.compile(r'\A="([^"]+)"\Z')  # how exports keep a spreadsheet from dropping an ID's zeros

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.CELL_LENGTH))


class Splitter:
    """Splits by one separator. With `quotes` None, it trusts quotes only where they are well formed."""

    def __init__(self, separator: str, quotes: bool | None, width: int | None = None) -> None:
        self.separator, self.quotes, self.width = separator, quotes, width
        self.stray_lines, self.doubtful_lines, self.wrapped_lines = LineList(), LineList(), LineList()
        self._by_blanks = separator.startswith(" ")
        between = {" ": r"[ \t]+", "  ": " {2,}", "": "(?!)"}.get(separator, re.escape(separator))
        pad = "" if self._by_blanks else " *+"
        self._between = re.compile(between)
        self._cell = re.compile(rf'(?:\A|{between})(?:{pad}"({_INSIDE})"{pad}(?={between}|\Z)|((?:(?!{between}).)*+))')
        self._blank_before_quote = re.compile(rf'(?:(?:[^"]|"{_INSIDE}")*?{between})? +"')

    def rows(self, lines: Lines, end: float = float("inf")) -> Iterator[Row]:
        """Yield the rows that start before the line `end`."""
        while (number := lines.number) < end and (line := lines.take()):
            if self.quotes is False or '"' not in line:
                yield Row(number, self._plain(line))
            else:
                cells = self._unwrapped(self._parsed(line, lines) or self._despite_quotes(line, number), number)
                yield Row(number, [_FORMULA.sub(r"\1", cell) for cell in cells] if '="' in line else cells)

    def _plain(self, line: str) -> list[str]:
        line = line.rstrip("\r\n")
        if self._by_blanks:
            return self._between.split(line.strip(" \t"))
        return line.split(self.separator) if self.separator else [line]

    def _parsed(self, first: str, lines: Lines) -> list[str] | None:
        """Return the cells of a row, which may go on over several lines, or None if its quotes are not well formed."""
        if self.separator == "  " or (self._by_blanks and "\t" in first):
            return None
        number, taken = lines.number - 1, [first]

        def following() -> Iterator[str]:
            while taken[-1]:
                yield taken[-1]
                taken.append(lines.take())

        padded = self._by_blanks or (' "' in first and bool(self._blank_before_quote.match(first)))
        reader = csv.reader(following(), delimiter=self.separator or "\x1f", skipinitialspace=padded, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells and (self.quotes or self._is_one_row(cells, taken, number)):
            return cells
        lines.give_back([line for line in taken[1:] if line])
        return None

    def _is_one_row(self, cells: list[str], taken: list[str], number: int) -> bool:
        """Tell well-formed quotes from two stray ones, which swallow the tabs or line ends between them."""
        if len(taken) == 1 and self.separator == "\t" and len(cells) < taken[0].count("\t") + 1 == self.width:
            self.stray_lines.append(number)
            cells[:] = self._plain(taken[0])
        if len(taken) == 1 or not self.width or self.width == 1:
            return True
        if any(len(self._lenient(line)[0]) != self.width for line in taken if line.strip()):
            return True
        # Each line is a whole row by itself. Prose can look so only where rows are short and split by its own signs.
        if len(cells) == self.width <= 3 and self.separator != "\t" and len(taken) <= 3:
            self.doubtful_lines.append(number)
            return True
        return False

    def _unwrapped(self, cells: list[str], number: int) -> list[str]:
        """Split a row that a spreadsheet took for one cell, for want of the right separator, and saved in quotes."""
        if self._by_blanks or not self.separator or self.width == 1 or any(cells[1:]):
            return cells
        inner = self._lenient(cells[0])[0]
        # Prose has a blank after its commas.
        if len(inner) < 3 or len(inner) != (self.width or len(inner)) or inner[1].startswith(" "):
            return cells
        self.wrapped_lines.append(number)
        return inner

    def _despite_quotes(self, line: str, number: int) -> list[str]:
        cells, stray = self._lenient(line)
        if stray and not (escaped := self._lenient(line.replace('\\"', '""')))[1]:
            return escaped[0]  # R and MySQL write \" for a quote in a cell
        if stray:
            self.stray_lines.append(number)
        return cells

    def _lenient(self, line: str) -> tuple[list[str], bool]:
        """Return one line's cells, and whether any starts with a stray quote."""
        found = self._cell.findall(line.strip(" \t\r\n") if self._by_blanks else line.rstrip("\r\n"))
        cells = [plain or enclosed.replace('""', '"') for enclosed, plain in found]
        return cells, any(plain.lstrip(" ").startswith('"') for _, plain in found)
