"""The methods side by side down the whole list: recovery, ROC and precision-recall."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.analysis.compare.result import Comparison, Curves
from gpu_desktop.base.arrays import Floats
from gpu_desktop.charts.chart import Chart, add_legend, plain_axes
from gpu_desktop.charts.comparison_style import line_style, lines_size, measure_name
from gpu_desktop.charts.palette import Palette

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Line = tuple[np.ndarray, Floats]
_FOUND = "Share of positives found"


def recovery_chart(comparison: Comparison) -> Chart:
    explanation = (
        "Some positives were hidden from each method. A line shows what share of them you would have met after "
        "reading so many rows from the top of its list. The sooner it rises above chance, the better."
    )
    draw = _lines(
        comparison,
        lambda curves: (comparison.top_k, curves.recovered),
        (comparison.top_k, comparison.chance),
        ("Rows from the top of the list", "Share of held-out positives found"),
        x_format="{x:,.0f}",
    )
    return Chart("Held-out positives found in the top of the list", explanation, draw, lines_size(comparison))


def roc_chart(comparison: Comparison) -> Chart:
    explanation = (
        "Going down the list, a line moves up for each positive and right for each negative. The nearer it comes to "
        "the top left corner, the better the method tells them apart."
    )
    draw = _lines(
        comparison,
        lambda curves: (curves.false_alarms, curves.recall),
        (np.array([0.0, 1.0]), np.array([0.0, 1.0])),
        (measure_name(comparison, "share of negatives flagged"), _FOUND),
    )
    return Chart(measure_name(comparison, "ROC curves"), explanation, draw, lines_size(comparison))


def precision_chart(comparison: Comparison) -> Chart:
    explanation = (
        "The more of the positives you want to find (to the right), the more false alarms come with them, and the "
        "smaller the share of flagged rows that is real. The longer a line stays high, the better."
    )
    draw = _lines(
        comparison,
        lambda curves: (curves.recall[1:], curves.precision[1:]),
        (np.array([0.0, 1.0]), np.full(2, comparison.positive_share)),
        (f"{_FOUND} (recall)", measure_name(comparison, "share that is real (precision)")),
    )
    return Chart(measure_name(comparison, "precision against recall"), explanation, draw, lines_size(comparison))


def _lines(
    comparison: Comparison,
    line_of: Callable[[Curves], Line],
    chance: Line,
    labels: tuple[str, str],
    x_format: str = "{x:.0%}",
) -> Callable[[Figure, Palette], None]:
    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(figure, palette, *labels, grid="both")
        for method in (*comparison.methods, comparison.ceiling):
            if method is not None:
                axes.plot(*line_of(method.curves), **line_style(comparison, method, palette))
        axes.plot(*chance, color=palette.muted, linestyle=":", linewidth=1.5, label="Chance")
        axes.set(xlim=(0, chance[0][-1]), ylim=(0, 1.02))
        axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter(x_format)
        axes.yaxis.set_major_formatter("{x:.0%}")
        add_legend(figure, palette, beside=True)

    return draw
