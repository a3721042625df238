"""Telling categories from free text and from cells that hold several values."""

import re
from collections import Counter

from gpu_desktop.tables.cells import tidy
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.table import TextColumn

_SEPARATORS = ";|,"
_FEW = 30  # so few distinct cells serve well as categories, however long they are
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\s\u3040-\u30ff\u4e00-\u9fff]+")


def sample_texts(column: TextColumn, most: int = 500) -> list[str]:
    """Return some of the distinct, filled cells, spread over the whole column."""
    spread = column.texts[:: len(column.texts) // most + 1]
    return [text for cell in spread if (text := tidy(cell)[:1000])]


def guess_text_spec(column: TextColumn) -> ColumnSpec:
    """Return the kind of a column that holds neither numbers nor dates."""
    texts = sample_texts(column)
    for separator in _SEPARATORS:
        if _are_lists(texts, separator):
            return ColumnSpec(column.name, Kind.VALUES, separator=separator)
    words = sum(len(_WORD.findall(text)) for text in texts) / max(len(texts), 1)
    seldom_repeat = len(column.texts) > len(column) / 2
    is_text = (words >= 4 and (len(texts) > _FEW or seldom_repeat)) or (
        words >= 2 and len(texts) > _FEW and seldom_repeat
    )
    return ColumnSpec(column.name, Kind.TEXT if is_text else Kind.CATEGORY)


def likeliest_separator(column: TextColumn) -> str:
    texts = sample_texts(column)
    for signs in (_SEPARATORS, "/+", " "):
        counts = Counter(sign for text in texts for sign in signs if sign in text)
        if counts:
            return counts.most_common(1)[0][0]
    return _SEPARATORS[0]


def _are_lists(texts: list[str], separator: str) -> bool:
    """Tell whether the cells are made of short values that recur in different company."""
    lists = [[value for part in text.split(separator) if (value := part.strip())] for text in texts]
    several = [values for values in lists if len(values) > 1]
    if len(several) < max(len(lists) / 10, 2):
        return False
    counts = Counter(value for values in lists for value in set(values))
    listed = [value for values in several for value in values]
    recurring = sum(counts[value] > 1 for value in listed) / len(listed)
    words = sum(len(value.split()) for value in listed) / len(listed)
    if separator == ",":
        # "Smith, John" and "Paris, France" always have two parts; lists vary in length.
        return recurring > 0.6 and words <= 3 and len({len(values) for values in lists}) > 1
    return recurring > 0.3 and words <= 8
