"""Real positives against rows read: those to expect, and those found so far."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.verdict import review_budget
from gpu_desktop.charts.chart import Chart, add_legend, plain_axes, say
from gpu_desktop.charts.palette import Palette
from gpu_desktop.estimates.estimate import Estimate
from gpu_desktop.estimates.stopping import Stopping

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TITLE = "Real positives to expect"
_HELP = (
    "Read across to the number of rows that you can review, and up to the line: that many should be real. The band "
    "is the likely range, and the dotted line is what picking rows blindly would give. Where the line flattens, "
    "reading on finds little more. If the table has a column of true classes, the real count is drawn too."
)
_FINDS_TITLE = "Finds so far"
_FINDS_HELP = (
    "The line rises with each row that you confirmed. The dotted line and its band are what reading on should find, "
    "and the dashed line is where stopping should become safe. A flat stretch alone does not make it safe: that takes "
    "enough misses to rule out that many positives are left among the unread rows."
)


def hits_chart(listing: Listing) -> Chart | None:
    """Without a promise there is only the truth to draw, if any: the curve would claim what the verdict withholds."""
    view, budget, promised = listing.estimate, review_budget(listing), listing.estimate.can_promise
    truth = None if listing.ranking.truth is None else listing.ranking.truth[listing.rows]
    if not len(listing.rows) or (not promised and truth is None):
        return None

    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(figure, palette, "Rows reviewed, from the top", "Real finds")
        last = min(len(listing.rows), max(2 * budget, min(2 * view.hidden.estimate, 4 * budget), 10))
        k = np.unique(np.append(np.linspace(0, last, 300).round().astype(int), budget))
        chance = view.share if promised or truth is None else float(truth.mean())
        if promised:
            expected, low, high = view.hit_curve(k)
            axes.fill_between(k, low, high, color=palette.accent, alpha=0.16, linewidth=0)
            axes.plot(k, expected, color=palette.accent, linewidth=2, label="Expected")
            axes.plot(budget, expected[k == budget], "o", color=palette.accent, mec=palette.surface, clip_on=False)
        if truth is not None:
            found = np.append(0, np.cumsum(truth[:last]))[k]
            axes.plot(k, found, color=palette.series[1], linewidth=1.3, label="True")
        axes.plot([0, last], [0, chance * last], color=palette.muted, linestyle=":", linewidth=1.5, label="Chance")
        axes.axvline(budget, color=palette.muted, linewidth=0.9, linestyle="--", label=f"Top {budget:,}")
        _count_axes(axes, last)
        add_legend(figure, palette, beside=True)

    return Chart(_TITLE, _HELP, draw, (720, 260))


def finds_chart(estimate: Estimate, stop: Stopping) -> Chart:
    found = np.append(0, np.cumsum(estimate.evidence.outcome == 1))
    ahead = np.unique(np.linspace(0, stop.more_rows or 0, 200).round().astype(int))

    def draw(figure: Figure, palette: Palette) -> None:
        if not stop.read:
            say(figure, palette, "Mark some rows, and your finds appear here.")
            return
        axes = plain_axes(figure, palette, "Rows read", "Real finds")
        axes.plot(np.arange(len(found)), found, color=palette.accent, linewidth=2, label="Found", clip_on=False)
        if stop.more_rows and estimate.can_promise:
            expected, low, high = (stop.found + curve for curve in estimate.hit_curve(ahead))
            axes.fill_between(stop.read + ahead, low, high, color=palette.accent, alpha=0.16, linewidth=0)
            axes.plot(stop.read + ahead, expected, color=palette.accent, linewidth=1.3, linestyle=":", label="Expected")
        if stop.more_rows is not None:
            label = "Safe" if stop.safe else "Likely safe"
            axes.axvline(stop.read + stop.more_rows, color=palette.good, linewidth=1.2, linestyle="--", label=label)
        _count_axes(axes, 1.02 * (stop.read + ahead[-1]))
        add_legend(figure, palette, beside=True)

    return Chart(_FINDS_TITLE, _FINDS_HELP, draw, (720, 260))


def _count_axes(axes: Axes, last: float) -> None:
    axes.set(xlim=(0, max(last, 1)), ylim=(0, max(axes.get_ylim()[1], 1)))
    axes.locator_params(integer=True, nbins=5, steps=[1, 2, 5, 10])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda count, _: _brief(count))


def _brief(count: float) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k" if count >= 1000 else f"{count:.0f}"
