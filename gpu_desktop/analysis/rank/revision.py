"""What a list learns from its review. The same decisions give the same revision, however they arrived."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.estimates.evidence import rows_above
from gpu_desktop.review.log import Mark, Review

Marked = tuple[tuple[int, Mark], ...]  # rows of the list with their marks, in the order made


@dataclass(frozen=True, eq=False)
class Revision:
    marked: Marked
    learned: int  # how many of those the scores have learned from: all, unless the order is frozen
    scores: Floats  # for each row of the table
    above: Ints  # for each marked row, how many unmarked ones outscored it before its mark
    reasons: dict[int, tuple[Reason, ...]] = field(default_factory=dict)  # by row, where worked out afresh


def marked_rows(ranking: Ranking, review: Review) -> Marked:
    """What the dataset itself says of a row comes first, so marks on known rows do not count."""
    return tuple((row, made.mark) for row, made in review.by_row.items() if made.mark and ranking.is_listed[row])


def revise(
    ranking: Ranking,
    marked: Marked,
    learned: int,
    scores_after: Callable[[Marked], Floats],
    earlier: Revision | None,
    progress: Progress,
) -> Revision:
    """Only a score from before a mark is evidence about its row, so those scores are replayed, at checkpoints."""
    start, above = 0, np.empty(len(marked), dtype=np.int64)
    positions = np.empty(len(ranking.table), dtype=np.int64)
    positions[ranking.rows] = np.arange(len(ranking.rows))
    rows = positions[[row for row, _ in marked]]
    while start < len(marked):
        progress.check()
        end = min(start + max(5, start // 3), len(marked))
        seen = min(start, learned)
        if earlier and earlier.marked[:end] == marked[:end] and min(start, earlier.learned) == seen:
            above[start:end] = earlier.above[start:end]
        else:
            above[start:end] = rows_above(scores_after(marked[:seen])[ranking.rows], rows[:end])[start:]
        start = end
    return Revision(marked, learned, scores_after(marked[:learned]), above)
