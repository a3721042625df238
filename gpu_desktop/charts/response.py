"""A response curve, above the shares of known and unlabeled rows at each of its points."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.base.errors import counted
from gpu_desktop.charts.chart import FONT_SIZE, Chart, add_legend, plain_axes, shortened
from gpu_desktop.charts.palette import Palette
from gpu_desktop.features.binning import number_text
from gpu_desktop.tables.columns.spec import Kind

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from gpu_desktop.analysis.explain.response import Response

_BARS_HEIGHT = 0.26  # of the axes
_HELP = (
    "Some known and some unlabeled rows were given each value in turn, and all else was left as it is. The line or "
    "dots show how their mean score then rises or falls. The shading spans several models, each of which learned from "
    "a different part of the table: where it is wide, do not trust the shape. The bars show where the known positives "
    "and the unlabeled rows lie; where there are none, the model is guessing. This is what the model learned before "
    "any of your marks. It does not show what causes a row to be positive."
)


def response_title(column: str) -> str:
    return f"How the score moves with {shortened(column, 40)}"


def response_chart(response: Response) -> Chart:
    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(figure, palette, y_label="Change in score", grid="")
        x, step = _lay_points(axes, response)
        changes, joined = response.changes, len(response.numbers) if len(response.numbers) > 2 else 0
        low, mean, high = changes.min(axis=0), changes.mean(axis=0), changes.max(axis=0)
        shade = palette.tint(palette.muted, 0.3)
        axes.axhline(0, color=palette.border, linewidth=0.8, zorder=0)
        axes.fill_between(x[:joined], low[:joined], high[:joined], color=shade, linewidth=0)
        axes.plot(x[:joined], mean[:joined], color=palette.text, linewidth=1.8)
        axes.vlines(x[joined:], low[joined:], high[joined:], color=shade, linewidth=7)
        axes.plot(x[joined:], mean[joined:], "o", color=palette.text, markersize=4)

        reach = max(high.max(), 0) - min(low.min(), 0) or 1.0
        top, bottom = max(high.max(), 0) + 0.06 * reach, min(low.min(), 0) - 0.06 * reach
        floor = bottom - (top - bottom) * _BARS_HEIGHT / (1 - _BARS_HEIGHT)
        scale = (bottom - floor) / max(response.known.max(), response.unlabeled.max())
        width = min(0.4, len(x) / 25) * step
        sides = ("Known positives", response.known, -width / 2), ("Unlabeled rows", response.unlabeled, width / 2)
        for (name, shares, offset), colour in zip(sides, palette.series, strict=False):
            axes.bar(x + offset, shares * scale, width, floor, color=colour, label=name)
        axes.set_ylim(bottom, top)
        axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
        axes.set_yticks([tick for tick in axes.get_yticks() if bottom <= tick <= top])
        axes.set_ylim(floor, top)
        add_legend(figure, palette)

    return Chart(response_title(response.column), _HELP, draw)


def _lay_points(axes: Axes, response: Response) -> tuple[np.ndarray, float]:
    """Label the horizontal axis. Return where each point lies on it, and the step between two."""
    from gpu_desktop.charts.fonts import drawable

    numbers, count = response.numbers, len(response.known)
    steps = np.diff(numbers)
    is_even = len(numbers) > 2 and np.allclose(steps, steps[0], atol=0)
    step = float(steps[0]) if is_even else 1.0
    x = (numbers[0] if is_even else 0) + step * np.arange(count, dtype=float)
    if is_even and response.kind is Kind.NUMBER:
        axes.locator_params(axis="x", nbins=7, steps=[1, 2, 5, 10])
        axes.set_xlim(numbers[0], numbers[-1])
        ticks = {
            tick: f"{tick:,.12g}" for tick in axes.get_xticks().round(12) + 0.0 if numbers[0] <= tick <= numbers[-1]
        }
    elif len(numbers):
        shown = np.unique(np.linspace(0, len(numbers) - 1, 4 if response.kind is Kind.DATE else 6).round().astype(int))
        ticks = {x[at]: number_text(float(numbers[at]), response.kind) for at in shown}
    else:
        ticks = {x[at]: drawable(shortened(name, 14))[0] for at, name in enumerate(response.categories)}
    if count > len(numbers) + len(response.categories):
        x[-1] += step * (len(numbers) // 8)
        ticks[x[-1]] = "missing"
    is_crowded = bool(response.categories) and len(ticks) * max(map(len, ticks.values())) > 50
    axes.set_xticks(list(ticks), list(ticks.values()))
    if is_crowded:
        axes.tick_params(axis="x", labelrotation=30)
        for label in axes.get_xticklabels():
            label.set(ha="right", rotation_mode="anchor")
    axes.set_xlim(x[0] - 0.7 * step, x[-1] + 0.7 * step)
    if response.left_out:
        axes.set_xlabel(f"Not shown: {counted(response.left_out, 'rarer value')}", fontsize=FONT_SIZE)
    elif len(numbers) > 2 and not is_even:
        axes.set_xlabel("Values in their order, not to scale", fontsize=FONT_SIZE)
    return x, step
