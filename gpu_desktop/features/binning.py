"""Cutting numbers into bins, and naming the bins."""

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
    """Name the bins as "up to 2", "2 to 5" and "over 5", with enough digits to tell them apart."""
    if not len(cuts):
        return ["any value"]
    for digits in range(3, 18):
        ends = [number_text(cut, kind, digits) for cut in cuts]
        if len(set(ends)) == len(ends):
            break
    middle = [f"{ends[index]} to {ends[index + 1]}" for index in range(len(ends) - 1)]
    return [f"up to {ends[0]}", *middle, f"{'after' if kind is Kind.DATE else 'over'} {ends[-1]}"]


def joined_bins(first: str, last: str) -> str:
    """Name the stretch from one of the `bin_names` to a later one."""
    start, end = first.partition(" to ")[0], last.partition(" to ")[2]
    if first == last:
        return first
    if not end:
        return "any value" if start == "up" else f"{last.split()[0]} {start}"
    return f"{start} to {end}"


def number_text(value: float, kind: Kind, digits: int = 3) -> str:
    """Write a number to about so many significant digits, or a date in ISO form (with its time from 4 digits on)."""
    if kind is Kind.DATE:
        moment = np.datetime64(round(value * 86_400), "s")
        return str(moment.astype("datetime64[D]") if digits <= 3 else moment)
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 and digits <= 3 else f"{value:.{digits}g}"
