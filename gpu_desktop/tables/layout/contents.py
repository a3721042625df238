"""What a table's records hold, so that other rows can be told from them."""

import re
from collections.abc import Sequence

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.tables.cells import is_figure, is_missing_word, tidy
from gpu_desktop.tables.table import TextColumn

COLUMNS_JUDGED = 40


class Contents:
    """What the records hold in one column, judged by a sample of them."""

    def __init__(self, cells: Sequence[str]) -> None:
        filled = [text for text in map(tidy, cells) if text and not is_missing_word(text)]
        self._seen = set(filled)
        self.has_figures = sum(map(is_figure, filled)) > 0.9 * len(filled)
        self._has_digits = bool(filled) and all(re.search(r"\d", text) for text in filled)
        self.has_codes = self._has_digits and not any(" " in text for text in filled)
        self._repeats = len(self._seen) <= len(filled) / 4

    def fits(self, text: str) -> bool | None:
        """Tell whether a record might hold the text. None where the column may hold anything, as one of names does."""
        if text in self._seen or is_missing_word(text) or (self.has_figures and is_figure(text)):
            return True
        if self._has_digits and not self.has_figures:
            return bool(re.search(r"\d", text))
        return False if self.has_figures or self._repeats else None


def contents_of(columns: Sequence[TextColumn], rows: Ints) -> list[Contents]:
    sample = rows[:: len(rows) // 200 + 1]
    return [Contents(column.cells(sample).tolist()) for column in columns[:COLUMNS_JUDGED]]


def filled_rows(column: TextColumn) -> Mask:
    return ((column.texts != "") & (column.texts != " "))[column.codes]
