"""Bars named in the user's own words: a row's reasons, and the columns that matter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpu_desktop.analysis.explain.result import Influence, Reason
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.charts.chart import FONT_SIZE, Chart, fitted, name_rows, plain_axes, rows_that_fit, say
from gpu_desktop.charts.palette import Palette
from gpu_desktop.charts.reason_wording import reason_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FAINTEST = 0.02  # of the strongest reason; a shorter bar would not show
_MOST_BARS = 20
_TOP_ROWS = 100


def reasons_chart(reasons: Sequence[Reason], title: str = "What speaks for and against this row") -> Chart:
    def draw(figure: Figure, palette: Palette) -> None:
        if not reasons:
            say(figure, palette, "No single column decides this row's score.")
            return
        reach = max(abs(reason.effect) for reason in reasons)
        visible = [reason for reason in reasons if abs(reason.effect) >= _FAINTEST * reach]
        names = {reason: fitted(figure, reason_text(reason), two_lines=True) for reason in visible}
        row_height = 28 if any("\n" in name for name in names.values()) else 19
        shown = sorted(visible[: rows_that_fit(figure, 24, row_height)], key=lambda reason: -reason.effect)
        effects = [reason.effect for reason in shown]
        axes = plain_axes(figure, palette, grid="")
        axes.barh(range(len(shown)), effects, 0.62, color=[palette.series[effect < 0] for effect in effects])
        axes.axvline(0, color=palette.muted, linewidth=0.8)
        name_rows(axes, palette, [names[reason] for reason in shown])
        axes.set_xlim(min(*effects, -0.2 * reach) * 1.03, max(*effects, 0.6 * reach) * 1.03)
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
        for words, side, align in (("◀ against", -4, "right"), ("for ▶", 4, "left")):
            note = axes.annotate(words, (0, 0), (side, -1), ("data", "axes fraction"), "offset points")
            note.set(ha=align, va="top", color=palette.muted, fontsize=FONT_SIZE - 0.5)

    explanation = (
        "Each bar is one of this row's values. It points right if that value lifts the row's score over what other "
        "rows' values would give, and left if it lowers it; the longer, the more. The reasons come from the very "
        "model that ranked the row. They tell why it scored as it did, not what makes a row positive."
    )
    return Chart(title, explanation, draw, (620, 280))


def influence_charts(ranking: Ranking) -> list[Chart]:
    """Chart the columns that matter and, where there is text, the words. One lone column says nothing new."""
    top = list(ranking.reasons.values())[:_TOP_ROWS]
    words = Counter(reason_text(reason) for row in top for reason in row if reason.effect > 0 and reason.word)
    charts = [_columns_chart(ranking.influences)] if len(ranking.influences) > 1 or not words else []
    return [*charts, _words_chart(words, len(top))] if words else charts


def _columns_chart(influences: Sequence[Influence]) -> Chart:
    explanation = (
        "How far the score moves when a column's value is swapped for other usual values, as a share of the total "
        "over all columns. If the top column is one that should not matter, it may only reflect how the known "
        "positives were found: leave it out on the Data tab and run again."
    )
    shares = [(influence.column, influence.weight) for influence in influences]
    return _shares_chart("Which columns matter", explanation, "Share of the influence on the score", shares)


def _words_chart(words: Counter[str], rows: int) -> Chart:
    explanation = (
        f"The words and values that are most often among the reasons for the top {rows:,} rows. A word that only "
        "tells how rows were recorded, such as a curator's remark, should be taken out of the table."
    )
    shares = [(text, count / rows) for text, count in words.most_common(_MOST_BARS)]
    return _shares_chart("Which words matter", explanation, f"A reason in this share of the top {rows:,} rows", shares)


def _shares_chart(title: str, explanation: str, axis: str, shares: list[tuple[str, float]]) -> Chart:
    def draw(figure: Figure, palette: Palette) -> None:
        shown = shares[: min(rows_that_fit(figure, 40), _MOST_BARS)]
        if not any(share for _, share in shown):
            say(figure, palette, "No column moves the score.")
            return
        axes = plain_axes(figure, palette, grid="")
        cut = f" (first {len(shown)} of {len(shares):,})" if len(shown) < len(shares) else ""
        figure.supxlabel(axis + cut, color=palette.muted, fontsize=FONT_SIZE)
        bars = axes.barh(range(len(shown)), [share for _, share in shown], 0.62, color=palette.series[0])
        axes.bar_label(bars, fmt="{:.0%}", padding=3, color=palette.muted, fontsize=FONT_SIZE - 0.5)
        name_rows(axes, palette, [fitted(figure, name) for name, _ in shown])
        axes.set(xticks=[], xlim=(0, 1.15 * shown[0][1]))
        axes.spines["bottom"].set_visible(False)

    return Chart(title, explanation, draw, (720, 60 + 20 * max(min(len(shares), _MOST_BARS), 4)))
