"""Review decisions as evidence: what each marked row turned out to be, and where on the list it stood."""

from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.review.log import Route

_FEWEST_SELECTIVE = 5


@dataclass(frozen=True, eq=False)
class Marks:
    """One entry for each marked row, in the order decided."""

    first_scores: Floats  # on the first list
    above: Ints  # rows with no mark yet that outscored it, by the scores before its mark
    outcome: Floats  # 1 confirmed, 0 rejected, NaN unsure
    route: NDArray[np.str_]


NO_MARKS = Marks(np.empty(0), np.empty(0, int), np.empty(0), np.empty(0, str))


@dataclass(frozen=True)
class Tally:
    confirmed: int
    rejected: int
    unsure: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """The marks, each with its place on the list. Rows without one fill the other places, in their present order.

    So the list is a fixed row of places even while its rows change order, and one curve along it can be learned.
    """

    places: Ints
    outcome: Floats
    route: NDArray[np.str_]
    in_turn: Mask  # read from the top down, with next to nothing skipped
    selective: Mask  # out of turn, and confirmed by someone who never records a rejection there

    @property
    def tally(self) -> Tally:
        return Tally(int((self.outcome == 1).sum()), int((self.outcome == 0).sum()), int(np.isnan(self.outcome).sum()))

    @property
    def picked(self) -> Mask:
        """Rows that were probably chosen for what they are, rather than for their score."""
        return self.selective | (self.route == Route.SEARCH)

    @property
    def fair(self) -> Mask:
        """Settled rows that measure the chance at their place."""
        return ~self.picked & ~np.isnan(self.outcome)


def rows_above(scores: Floats, rows: Ints) -> Ints:
    """For `rows` marked in this order, count the rows not marked by then that have a higher score."""
    return _unmarked_above(np.sort(scores), scores[rows])


def place_marks(marks: Marks, ascending: Floats) -> Evidence:
    """`ascending` holds the first list's scores of all rows that were unlabeled at first."""
    taken: list[int] = []
    places = np.empty(len(marks.above), int)
    for turn, above in enumerate(marks.above.tolist()):
        before = bisect_right(range(turn), above, key=lambda at: taken[at] - at)
        places[turn] = above + before
        taken.insert(before, above + before)
    # The reviewer may have read the first list or a later one, and a replayed order is only near the one shown.
    skipped = np.minimum(marks.above, _unmarked_above(ascending, marks.first_scores))
    turns = np.arange(len(skipped))
    slack = np.where(marks.route == Route.BY_VALUE, 0, np.minimum(turns, len(ascending) - turns) / 4)
    in_turn = ~np.isin(marks.route, (Route.SPOT_CHECK, Route.SEARCH)) & (skipped <= 2 + slack)
    return Evidence(places, marks.outcome, marks.route, in_turn, _selective(marks, in_turn))


def _selective(marks: Marks, in_turn: Mask) -> Mask:
    """Find confirmations that skip rows, with no rejection among them. With none at all, even the first are suspect."""
    chosen, rejected = ~np.isin(marks.route, (Route.SPOT_CHECK, Route.SEARCH)), marks.outcome == 0
    confirmed = chosen & (marks.outcome == 1)
    skipping = ~in_turn & (marks.route != Route.BY_VALUE)
    if (confirmed & skipping).sum() < _FEWEST_SELECTIVE or (chosen & rejected & ~in_turn).any():
        return np.zeros_like(confirmed)
    return confirmed & skipping if (chosen & rejected).any() else confirmed


def _unmarked_above(ascending: Floats, marked: Floats) -> Ints:
    above = len(ascending) - np.searchsorted(ascending, marked, "right")
    earlier: list[float] = []
    for turn, score in enumerate((-marked).tolist()):
        above[turn] -= bisect_left(earlier, score)
        insort(earlier, score)
    return above
