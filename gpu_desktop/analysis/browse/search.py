"""Finding the rows that hold some words."""

import re
from collections.abc import Iterable

import numpy as np

from gpu_desktop.base.arrays import Mask
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.table import TextColumn

_TERM = re.compile(r'["“”„]([^"“”„]*)["“”„]?|(\S+)')
_BLOCK = 5000


def search_terms(search: str) -> list[str]:
    """Split at blanks, but not within quotes."""
    return [term for phrase, word in _TERM.findall(search) if (term := (phrase or word).strip())]


def holding_all(search: str, columns: Iterable[TextColumn], count: int, progress: Progress) -> Mask:
    """Each term may be in another of the columns. Each distinct text is looked at once."""
    terms = search_terms(search.casefold())
    if not terms:
        return np.ones(count, dtype=bool)
    found = np.zeros((len(terms), count), dtype=bool)
    for column in columns if terms else ():
        holds = np.zeros((len(terms), len(column.texts)), dtype=bool)
        for block in progress.quiet().over(blocks(len(column.texts), _BLOCK)):
            folded = [text.casefold() for text in column.texts[block]]
            holds[:, block] = [[term in text for text in folded] for term in terms]
        if holds.any():
            found |= holds[:, column.codes]
    return np.logical_and.reduce(found)
