"""Cutting numbers into bins, and naming the bins."""

from functools import lru_cache

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.tables.columns.spec import Kind

DEFAULT_BINS = 10


def cut_points(values: Floats, bins: int = DEFAULT_BINS, binning: str = "quantile") -> Floats:
    """Return the rising upper ends, inclusive, of all bins but the last. `binning` is "quantile" or "width"."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) < 2:
        return np.empty(0)
    if binning == "width":
        return np.unique(np.linspace(distinct[0], distinct[-1], bins + 1)[1:-1])
    if len(distinct) <= bins:
        return distinct[:-1]
    # Each cut shares out only the rows still left, so a crowded value (often 0) does not use up all the bins.
    running = np.cumsum(counts)
    cuts, used = [], 0
    for bins_left in range(bins, 1, -1):
        last = int(np.searchsorted(running, used + (running[-1] - used) / bins_left))
        last = min(last, len(distinct) - 2)
        if running[last] == used:
            break
        cuts.append(distinct[last])
        used = running[last]
    return np.array(cuts)


def bin_names(cuts: Floats, kind: Kind) -> list[str]:
    return [stretch_name(tuple(cuts), kind, state, state) for state in range(len(cuts) + 1)]


def stretch_name(cuts: tuple[float, ...], kind: Kind, first: int, last: int) -> str:
    """Name a run of bins as "up to 2", "2 to 5" or "over 5", with enough digits to tell all bins apart."""
    ends = _end_texts(cuts, kind)
    if last == len(ends):
        return f"{'after' if kind is Kind.DATE else 'over'} {ends[first - 1]}" if first else "any value"
    return f"{ends[first - 1] if first else 'up'} to {ends[last]}"


@lru_cache(maxsize=16)
def _end_texts(cuts: tuple[float, ...], kind: Kind) -> list[str]:
    for digits in range(3, 18):
        ends = [number_text(cut, kind, digits) for cut in cuts]
        if len(set(ends)) == len(ends):
            break
    return ends


def number_text(value: float, kind: Kind, digits: int = 3) -> str:
    """Write a number to about so many significant digits, or a date in ISO form (with its time from 4 digits on)."""
    if kind is Kind.DATE:
        moment = np.datetime64(round(value * 86_400), "s")
        return str(moment.astype("datetime64[D]") if digits <= 3 else moment)
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 and digits <= 3 else f"{value:.{digits}g}"
