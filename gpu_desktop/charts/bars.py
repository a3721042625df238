"""Bars named in the user's own words: a row's reasons, and the columns that matter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpu_desktop.analysis.result import Influence, Reason
from gpu_desktop.charts.chart import FONT_SIZE, Chart, fitted, name_rows, plain_axes, rows_that_fit, say
from gpu_desktop.charts.palette import Palette

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FAINTEST = 0.02  # of the strongest reason; a shorter bar would not show
_MOST_INFLUENCES = 20


def reasons_chart(reasons: Sequence[Reason], title: str = "What speaks for and against this row") -> Chart:
    def draw(figure: Figure, palette: Palette) -> None:
        if not reasons:
            say(figure, palette, "No single column decides this row's score.")
            return
        reach = max(abs(reason.effect) for reason in reasons)
        visible = [reason for reason in reasons if abs(reason.effect) >= _FAINTEST * reach]
        shown = sorted(visible[: rows_that_fit(figure, 24, 24)], key=lambda reason: -reason.effect)
        roomy = len(shown) <= rows_that_fit(figure, 24, 29)
        effects = [reason.effect for reason in shown]
        axes = plain_axes(figure, palette, grid="")
        axes.barh(range(len(shown)), effects, 0.62, color=[palette.series[effect < 0] for effect in effects])
        axes.axvline(0, color=palette.muted, linewidth=0.8)
        name_rows(axes, palette, [fitted(figure, reason.text, roomy) for reason in shown], fewest=5)
        axes.set_xlim(min(*effects, -0.4 * reach) * 1.03, max(*effects, 0.6 * reach) * 1.03)
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
        for words, side, align in (("◀ against", -4, "right"), ("for ▶", 4, "left")):
            place = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points", "ha": align, "va": "top"}
            axes.annotate(words, (0, 0), (side, -1), color=palette.muted, fontsize=FONT_SIZE - 0.5, **place)

    explanation = (
        "Each bar is one of this row's values. It points right if that value lifts the row's score over what other "
        "rows' values would give, and left if it lowers it; the longer, the more. The reasons come from the very "
        "model that ranked the row. They tell why it scored as it did, not what makes a row positive."
    )
    return Chart(title, explanation, draw, (620, 280))


def influence_chart(influences: Sequence[Influence]) -> Chart:
    def draw(figure: Figure, palette: Palette) -> None:
        shown = influences[: min(rows_that_fit(figure, 40), _MOST_INFLUENCES)]
        if not any(influence.weight for influence in shown):
            say(figure, palette, "No column moves the score.")
            return
        words = "Share of the influence on the score"
        if len(shown) < len(influences):
            words += f" (top {len(shown)} of {len(influences):,})"
        axes = plain_axes(figure, palette, words, grid="")
        bars = axes.barh(range(len(shown)), [influence.weight for influence in shown], 0.62, color=palette.series[0])
        axes.bar_label(bars, fmt="{:.0%}", padding=3, color=palette.muted, fontsize=FONT_SIZE - 0.5)
        name_rows(axes, palette, [fitted(figure, influence.column) for influence in shown], fewest=6)
        axes.set(xticks=[], xlim=(0, 1.15 * shown[0].weight))
        axes.spines["bottom"].set_visible(False)

    explanation = (
        "How far the score moves when a column's value is swapped for other usual values, as a share of the total "
        "over all columns. If the top column is one that should not matter, it may only reflect how the known "
        "positives were found: leave it out on the Data tab and run again."
    )
    height = 90 + 24 * max(min(len(influences), _MOST_INFLUENCES), 6)
    return Chart("Which columns matter", explanation, draw, (720, height))
