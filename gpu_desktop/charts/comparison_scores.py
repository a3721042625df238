"""The methods side by side by their F-scores: bars, lines over the share labelled, wins and ranks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.analysis.compare.result import Comparison
from gpu_desktop.charts.chart import FONT_SIZE, Chart, add_legend, name_rows, plain_axes, shortened
from gpu_desktop.charts.comparison_style import class_words, line_style, lines_size, measure_name, method_colour
from gpu_desktop.charts.palette import Palette

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def f_score_chart(comparison: Comparison, negative: bool = False) -> Chart:
    title = f"{measure_name(comparison, 'F-score')} of the {class_words(negative)}"
    methods = sorted(comparison.methods, key=lambda method: -method.figures.f_score(negative).value)

    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(figure, palette, f"{title} (higher is better)", grid="x")
        scores = [method.figures.f_score(negative) for method in methods]
        for row, (method, score) in enumerate(zip(methods, scores, strict=True)):
            axes.barh(row, score.value, 0.6, color=palette.tint(method_colour(comparison, method, palette), 0.85))
            ends = np.clip([score.value - score.spread, score.value + score.spread], 0, 1)
            axes.plot(ends, [row, row], color=palette.text, linewidth=1.1, marker="|", markersize=6)
            axes.text(1.015, row, f"{score.value:.2f}", va="center", color=palette.text, fontsize=FONT_SIZE)
        floor = comparison.leaderboard(negative).all_one_class
        words = f"Calling every row {'negative' if negative else 'positive'}: {floor:.2f}"
        axes.axvline(floor, color=palette.muted, linestyle=":", linewidth=1.5, label=words)
        if comparison.ceiling is not None:
            top = comparison.ceiling.figures.f_score(negative).value
            axes.axvline(
                top, color=palette.text, linestyle="--", linewidth=1.1, label=f"{comparison.ceiling.title}: {top:.2f}"
            )
        name_rows(axes, palette, [shortened(method.title, 40) for method in methods])
        axes.set_xlim(0, 1.005)
        add_legend(figure, palette)

    explanation = (
        "The F-score is 1 when a method finds every row of the class and raises no false alarm. It is measured on "
        "rows that the method had not seen. The thin line across each bar shows how much it varied from one part of "
        "the table to the next: where two such lines overlap widely, the methods are about equally good. A method "
        "that does not pass the dotted line is no better than giving every row the same answer."
    )
    return Chart(title, explanation, draw, (720, 130 + 30 * max(len(comparison.methods), 4)))


def share_chart(comparison: Comparison, negative: bool = False) -> Chart:
    measure = f"{measure_name(comparison, 'F-score')} of the {class_words(negative)}"

    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(figure, palette, comparison.share_label, measure)
        for method in comparison.methods:
            values = [figures.f_score(negative).value for figures in method.by_share]
            axes.plot(comparison.shares, values, marker="o", markersize=4, **line_style(comparison, method, palette))
        if comparison.ceiling is not None:
            top = comparison.ceiling.figures.f_score(negative).value
            axes.axhline(top, **line_style(comparison, comparison.ceiling, palette))
        axes.set_xticks(comparison.shares, [f"{share:.0%}" for share in comparison.shares])
        add_legend(figure, palette, beside=True)

    explanation = (
        "Each method was run several times, knowing fewer or more of the positives. A line that still climbs at its "
        "right end says that confirming more positives would improve the list."
    )
    return Chart(f"{measure}, as more positives are known", explanation, draw, lines_size(comparison))


def wins_chart(comparison: Comparison, negative: bool = False) -> Chart:
    leaderboard = comparison.leaderboard(negative)
    standings = leaderboard.standings
    order = np.argsort(standings.mean_ranks, kind="stable")

    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(
            figure, palette, f"Wins / ties of the row against the column, in {leaderboard.trials} trials", grid=""
        )
        size = FONT_SIZE - (2 if len(order) > 8 else 0)
        for row, own in enumerate(order):
            for column, other in enumerate(order):
                wins, ties = standings.wins[own, other], standings.ties[own, other]
                shade = palette.tint(palette.accent, 0.05 + 0.45 * wins / max(leaderboard.trials, 1))
                axes.barh(row, 0.96, 0.92, column - 0.48, color=palette.background if own == other else shade)
                words = "" if own == other else f"{wins}/{ties}"
                axes.text(column, row, words, ha="center", va="center", color=palette.text, fontsize=size)
            mean = f"{standings.mean_ranks[own]:.1f}"
            axes.text(len(order) + 0.1, row, mean, ha="center", va="center", color=palette.text, fontsize=FONT_SIZE)
        letters = [chr(ord("A") + place) for place in range(len(order))]
        titles = [shortened(comparison.methods[own].title, 40) for own in order]
        name_rows(axes, palette, [f"{title}   {letter}" for title, letter in zip(titles, letters, strict=True)])
        axes.set_xticks([*range(len(order)), len(order) + 0.1], [*letters, "Mean\nrank"], color=palette.text)
        axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
        axes.set_xlim(-0.5, len(order) + 0.7)
        axes.spines[:].set_visible(False)

    explanation = (
        "Every method was tried on the same parts of the table. A cell says how often the method of its row had a "
        "higher F-score than the method of its column, and how often they were level. The mean rank is a method's "
        "average place in those trials: 1 would be first every time."
    )
    estimated = "" if comparison.with_truth else "estimated "
    title = f"Wins and mean ranks, by the {estimated}F-score of the {class_words(negative)}"
    return Chart(title, explanation, draw, (720, 130 + 30 * max(len(comparison.methods), 4)))
