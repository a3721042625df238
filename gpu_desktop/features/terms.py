"""Splitting text into terms. This learns nothing, so it is done once; each fold then picks its own vocabulary."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy import sparse

from gpu_desktop.base.arrays import Ints, Texts
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress

# Chinese and Japanese are written without spaces, so each of their signs counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]{2,}")


@dataclass(frozen=True, eq=False)
class Terms:
    """How often each of `words` occurs in each distinct cell (a row of `counts`)."""

    counts: sparse.csr_matrix
    words: Texts

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def count(self, cells: Ints, vocabulary: Sequence[str]) -> sparse.csr_matrix:
        """Return the counts in the given cells of a vocabulary that may come from another table."""
        found = np.fromiter((self.index.get(word, -1) for word in vocabulary), dtype=np.int64, count=len(vocabulary))
        wanted = np.flatnonzero(found >= 0)
        picker = sparse.csr_matrix(
            (np.ones(len(wanted), dtype=np.float32), (found[wanted], wanted)), shape=(len(self.words), len(vocabulary))
        )
        return self.counts[cells] @ picker

    def cells_holding(self, cells: Ints) -> Ints:
        """Return, for each word, how many of the given cells hold it."""
        return np.bincount(self.counts[cells].indices, minlength=len(self.words))


def split_terms(texts: Texts, separator: str | None, progress: Progress = UNWATCHED) -> Terms:
    """Split each text at `separator`, or into lower-case words if there is none."""
    positions: dict[str, int] = {}
    columns, counts, ends = array("i"), array("f"), [0]
    for block in progress.over(blocks(len(texts), 500)):
        for text in texts[block]:
            if separator is None:
                found = Counter(_WORD.findall(text.lower()))
            else:
                found = Counter(filter(None, map(str.strip, text.split(separator))))
            columns.extend([positions.setdefault(term, len(positions)) for term in found])
            counts.extend(found.values())
            ends.append(len(columns))
    matrix = sparse.csr_matrix(
        (np.asarray(counts), np.asarray(columns), np.asarray(ends)), shape=(len(texts), len(positions))
    )
    return Terms(matrix, np.array(list(positions), dtype=object))


def term_spans(text: str, separator: str | None) -> Iterator[tuple[str, int, int]]:
    """Yield the terms of one text, each with its start and end."""
    if separator is None:
        yield from ((word[0].lower(), *word.span()) for word in _WORD.finditer(text))
        return
    end = 0
    for term in filter(None, map(str.strip, text.split(separator))):
        end = text.index(term, end) + len(term)
        yield term, end - len(term), end


def best_words(terms: Terms, merit: np.ndarray, most: int) -> list[str]:
    """Return up to `most` words of positive merit, best first.

    Ties go by a checksum: neither the order in which words first appear nor their spelling may favour a class.
    """
    useful = np.flatnonzero(merit > 0)
    if len(useful) > most:
        useful = useful[merit[useful] >= np.partition(merit[useful], -most)[-most]]
    checksums = np.array([crc32(word.encode(errors="replace")) for word in terms.words[useful]])
    return list(terms.words[useful[np.lexsort((checksums, -merit[useful]))[:most]]])
