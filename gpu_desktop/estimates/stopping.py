"""When a review may stop: the hypergeometric test of Callaghan and Müller-Hansen (2020).

The rows read last are treated as a random sample of those that were unread before them. As they came from the top of
the list they are richer than that, so the test errs toward reading on.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import floor

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import InputError
from gpu_desktop.estimates.estimate import Estimate
from gpu_desktop.estimates.evidence import Evidence

DEFAULT_TARGET = 0.95
_SIGNIFICANCE = 0.05
# Samples are tried back to each of the last finds, and then ever more sparsely. Trying fewer can only delay "safe".
_FINDS_BACK = np.union1d(np.arange(40), np.geomspace(40, 1e6, 30).astype(int))


@dataclass(frozen=True)
class Stopping:
    target: float  # the share of the hidden positives to find
    safe: bool
    p_value: float  # of having missed the target
    more_rows: int | None  # about how many until it is safe; None if only settling unsure rows can make it so
    found: int
    read: int


def stopping(estimate: Estimate, target: float = DEFAULT_TARGET) -> Stopping:
    """Unsure rows count as positives that were missed. It is never safe while the estimate puts the target unmet."""
    if not 0 < target <= 1:
        raise InputError(f"The share to find must be above 0 and at most 1 (0.95 for 95%), not {target:g}.")
    tally, in_turn = estimate.tally, _read_in_turn(estimate.evidence)
    unread = len(estimate.scores) - tally.unsure
    finds = np.append(0, estimate.by_score[:unread].cumsum()).round().astype(int)

    def p_after(more: int) -> float:
        """With `more` further rows read, if they turn out as expected."""
        spare = _may_miss(tally.confirmed + finds[more], target) - tally.unsure
        return _p_value(np.append(in_turn, np.diff(finds[: more + 1]) > 0), unread - more, spare)

    def safe_after(more: int) -> bool:
        left = estimate.hidden.estimate - finds[more]
        return left <= _may_miss(tally.confirmed + finds[more], target) and p_after(more) < _SIGNIFICANCE

    safe = safe_after(0)
    tried = [*np.unique(np.geomspace(1, max(unread, 1), 127).round().astype(int).clip(max=unread)).tolist(), None]
    more = 0 if safe else tried[bisect_left(tried, True, key=lambda rows: rows is None or safe_after(rows))]
    return Stopping(target, bool(safe), p_after(0), more, tally.confirmed, len(estimate.evidence.outcome))


def _may_miss(found: int, target: float) -> int:
    return floor(found / target - found + 1e-9)


def _p_value(read: Mask, unread: int, spare: int) -> float:
    """How likely so few finds at the end of `read` would be, if more than `spare` positives were still unread."""
    from scipy.stats import hypergeom  # slow to import

    if spare >= unread:
        return 0.0
    if spare < 0:
        return 1.0
    # Among samples with equally many finds, the longest says most.
    lengths: Ints = np.append(np.flatnonzero(read[::-1]), len(read))
    finds = np.union1d(_FINDS_BACK[: np.searchsorted(_FINDS_BACK, len(lengths))], len(lengths) - 1)
    return float(hypergeom.cdf(finds, unread + lengths[finds], spare + 1 + finds, lengths[finds]).min())


def _read_in_turn(evidence: Evidence) -> Mask:
    """The outcomes of reading down the list. Misses from a search or from the far end are no part of it.

    A positive that was picked out ahead of its turn is put back at its place, or it would leave a false run of misses.
    """
    decided = ~np.isnan(evidence.outcome)
    outcomes = evidence.outcome[evidence.in_turn & decided] == 1
    others = ~(evidence.in_turn & decided)
    places = evidence.places[others & (evidence.outcome == 1)]
    turns = places - np.searchsorted(np.sort(evidence.places[others]), places)
    return np.insert(outcomes, turns[turns < len(outcomes)], True)
