"""The "what if" versions of rows from which reasons are measured."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.features.records import (
    MISSING,
    CategoryColumn,
    Column,
    Levels,
    NumberColumn,
    Records,
    TermColumn,
    with_values,
)
from gpu_desktop.features.terms import Terms

_STAND_INS = 4  # usual values tried for each cell
_WORDS_TRIED = 10


@dataclass(frozen=True, eq=False)
class Swaps:
    """Changes to one column. A *subject* is one possible reason: a row's value there, or one of its words."""

    index: int  # of the column in its records
    column: Column  # the same rows, with any levels or texts that the changes need
    subject_rows: Ints
    words: tuple[str, ...]  # for each subject, if they are words
    subjects: Ints  # from here on, one entry for each change
    values: np.ndarray
    weights: Floats


@dataclass(frozen=True, eq=False)
class UsualValues:
    column: Column  # a few rows that stand for all
    weights: Floats


def usual_values(background: Column) -> UsualValues:
    """Sum a column up in a few values: evenly spaced quantiles, or the commonest categories."""
    values = background.values
    if not isinstance(background, CategoryColumn):
        # NaN sorts last, so missing cells get their share too.
        values = np.sort(values)[((np.arange(_STAND_INS) + 0.5) / _STAND_INS * len(values)).astype(int)]
    distinct, counts = np.unique(values, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_STAND_INS]
    return UsualValues(with_values(background, distinct[commonest]), counts[commonest] / counts[commonest].sum())


def value_swaps(records: Records, index: int, usual: UsualValues) -> Swaps:
    column, stand_ins = records.columns[index], usual.column.values
    if isinstance(column, CategoryColumn) and isinstance(usual.column, CategoryColumn):
        column, stand_ins = _in_same_levels(column, usual.column)
    subjects, picks = np.nonzero(column.values[:, None] != stand_ins[None, :])
    if isinstance(column, NumberColumn):
        changed = ~(np.isnan(column.values[subjects]) & np.isnan(stand_ins[picks]))
        subjects, picks = subjects[changed], picks[changed]
    return Swaps(index, column, np.arange(len(records)), (), subjects, stand_ins[picks], usual.weights[picks])


def _in_same_levels(column: CategoryColumn, usual: CategoryColumn) -> tuple[CategoryColumn, Ints]:
    """Another table numbers its categories differently, and may lack the usual ones."""
    if column.levels is usual.levels:
        return column, usual.values
    texts = [None if code == MISSING else usual.levels.texts[code] for code in usual.values]
    added = [text for text in texts if text is not None and text not in column.levels.index]
    levels = Levels(np.concatenate([column.levels.texts, np.array(added, dtype=object)]))
    stand_ins = np.array([MISSING if text is None else levels.index[text] for text in texts])
    return replace(column, values=column.values.astype(np.int32), levels=levels), stand_ins


def word_swaps(records: Records, index: int, merits: Floats) -> Swaps:
    """Leave out, one at a time, each row's words of most merit."""
    column = records.columns[index]
    assert isinstance(column, TermColumn)
    counts = column.terms.counts[column.values]
    promise = np.split(merits[counts.indices] * (1 + np.log(counts.data)), counts.indptr[1:-1])
    tried = [
        words[np.argsort(-each, kind="stable")[: min(_WORDS_TRIED, np.count_nonzero(each))]]
        for words, each in zip(np.split(counts.indices, counts.indptr[1:-1]), promise, strict=True)
    ]
    subject_rows, left_out = np.repeat(np.arange(len(tried)), [len(words) for words in tried]), np.concatenate(tried)
    without = counts[subject_rows]
    without.data[without.indices == np.repeat(left_out, np.diff(without.indptr))] = 0
    without.eliminate_zeros()
    # Only the words in these rows are kept, as looking words up in a whole vocabulary is slow.
    present = np.unique(counts.indices)
    terms = Terms(sparse.vstack([counts, without], format="csr")[:, present], column.terms.words[present])
    subjects = np.arange(len(left_out))
    return Swaps(
        index,
        replace(column, values=np.arange(len(records)), terms=terms),
        subject_rows,
        tuple(column.terms.words[left_out]),
        subjects,
        len(records) + subjects,
        np.ones(len(subjects)),
    )
