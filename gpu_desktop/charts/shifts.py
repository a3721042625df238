"""How the other columns shift among positives once some are fixed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.analysis.explain.network import Shifts
from gpu_desktop.charts.chart import FONT_SIZE, Chart, add_legend, fitted, name_rows, plain_axes, rows_that_fit, say
from gpu_desktop.charts.palette import Palette
from gpu_desktop.features.codes import Variable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SMALLEST_SHIFT = 0.005


def shifts_chart(variables: Sequence[Variable], shifts: Shifts, fixed: Collection[int]) -> Chart:
    """Draw, for the columns that shift most, the value that gains most."""
    gains = []
    for node, (before, after) in enumerate(zip(shifts.before, shifts.after, strict=True)):
        state = int(np.argmax(after - before))
        if node not in fixed and after[state] - before[state] >= _SMALLEST_SHIFT:
            gains.append((variables[node], state, float(before[state]), float(after[state])))
    gains.sort(key=lambda gain: gain[2] - gain[3])

    def draw(figure: Figure, palette: Palette) -> None:
        if not gains:
            say(figure, palette, "No other column shifts noticeably.")
            return
        shown, states, before, after = zip(*gains[: rows_that_fit(figure, 75, row_height=34)], strict=True)
        axes = plain_axes(figure, palette, grid="")
        rows = np.arange(len(shown))
        for shares, offset, colour, name in (
            (before, -0.18, palette.tint(palette.muted, 0.5), "All positives"),
            (after, 0.18, palette.series[0], "With your values"),
        ):
            bars = axes.barh(rows + offset, shares, 0.33, color=colour, label=name)
            axes.bar_label(bars, fmt="{:.0%}", padding=3, color=palette.muted, fontsize=FONT_SIZE - 1.5)
        names = [
            f"{fitted(figure, variable.name)}\n= {fitted(figure, variable.states[state])}"
            for variable, state in zip(shown, states, strict=True)
        ]
        name_rows(axes, palette, names)
        axes.set(xticks=[], xlim=(0, 1.2 * max(after)))
        axes.spines["bottom"].set_visible(False)
        add_legend(figure, palette)

    explanation = (
        "Among positives that have the values you fixed, these values of other columns become more common. Each pair "
        "of bars gives the share before and after. It shows what goes together, not what would happen if you changed "
        "a row."
    )
    return Chart("How the other columns shift", explanation, draw, (620, 460))
