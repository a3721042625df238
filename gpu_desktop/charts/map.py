"""The map as a chart, for a saved picture and the report."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.charts.chart import DPI, FONT_SIZE, Chart
from gpu_desktop.charts.map_overlay import INK, MARKER_LOOKS, PAPER, TARGET, Layer, Overlay, layers_of
from gpu_desktop.charts.map_pixels import DEPTHS, HATCH, Surface, colour_scale
from gpu_desktop.charts.map_view import Viewport, scale_bar
from gpu_desktop.charts.palette import Palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TITLE = "Where the candidates are"
HELP = (
    "The brighter a place, the higher it is on the list. Neighbouring top rows form a target, and targets are "
    "numbered by their best row. Stripes mark unfamiliar conditions: a value beyond all that the model learned from, "
    "so that the score there is a guess. Each held-out block was scored by a model that learned from other blocks."
)
SCALE_TITLE = "In the top"
SCALE_LABELS = {at / (len(DEPTHS) - 1): f"{depth:.0%}" for at, depth in enumerate(DEPTHS) if depth}
KEY_NAMES = {Layer.TARGETS: "Target", Layer.OUTSIDE: "Unfamiliar", Layer.BLOCKS: "Block"}
_SIZE = 720, 520
_LEGEND_WIDTH = 130
_POINTS = 72 / DPI  # in a pixel


def map_chart(scene: Scene, view: Viewport | None = None, layers: frozenset[Layer] = frozenset(Layer)) -> Chart:
    """Show all of the scene, or at least what `view` does."""

    def draw(figure: Figure, palette: Palette) -> None:
        surface, (width, height) = Surface.of(scene), (figure.get_size_inches() * DPI).astype(int).tolist()
        figure.set_layout_engine("none")
        size = width - _LEGEND_WIDTH - 10, height - 44
        shown = surface.whole(*size)
        if view is not None:
            unit = view.unit * max(view.width / size[0], view.height / size[1])
            shown = replace(view, unit=unit, width=size[0], height=size[1])
        axes = figure.add_axes((10 / width, 10 / height, size[0] / width, size[1] / height))
        pixels = surface.picture(shown, 2, Layer.OUTSIDE in layers)[1]
        axes.imshow(pixels, extent=(0, size[0], size[1], 0), interpolation="none", aspect="auto")
        axes.set(xticks=[], yticks=[], facecolor=palette.surface, autoscale_on=False)
        axes.spines[:].set_color(palette.border)
        _draw_overlay(axes, Overlay.of(surface, shown, layers))
        _draw_scale_bar(axes, *scale_bar(surface.places, shown), size[1])
        _draw_legend(axes, palette, [layer for layer in layers_of(scene) if layer in layers])

    return Chart(TITLE, HELP, draw, _SIZE)


def _draw_overlay(axes: Axes, overlay: Overlay) -> None:
    from matplotlib.collections import PolyCollection

    corners = [[0, 1], [2, 1], [2, 3], [0, 3]]
    axes.add_collection(PolyCollection(list(overlay.blocks[:, corners]), fc="none", ec=HATCH, lw=0.5, alpha=0.6))
    for each in overlay.markers:
        shape, colour = MARKER_LOOKS[each.marker]
        size = 2 * each.radius * np.abs(shape).max() * _POINTS
        look = {"marker": [*shape, shape[0]], "ms": size, "mfc": colour, "mec": INK, "mew": 0.6}
        axes.plot(*each.points.T, linestyle="", label=each.marker.value, **look)
    for number, rectangle in overlay.targets.items():
        axes.fill(*rectangle[corners].T, fill=False, edgecolor=TARGET, linewidth=1.1, zorder=3)
        tag = {"boxstyle": "square,pad=0.15", "facecolor": TARGET, "linewidth": 0}
        left, top = max(rectangle[0], 0) + 1, max(rectangle[1], 16) - 2
        axes.text(left, top, str(number), color=PAPER, size=FONT_SIZE - 1, va="bottom", bbox=tag, clip_on=True)


def _draw_scale_bar(axes: Axes, length: float, name: str, bottom: int) -> None:
    axes.fill([6, length + 22, length + 22, 6], np.repeat([bottom - 36, bottom - 6], 2), PAPER, alpha=0.85, zorder=4)
    axes.plot(np.repeat([14, 14 + length], 2), bottom - np.array([16, 12, 12, 16]), INK, linewidth=1, zorder=5)
    axes.text(14 + length / 2, bottom - 19, name, color=INK, size=FONT_SIZE - 1, ha="center", zorder=5)


def _draw_legend(axes: Axes, palette: Palette, layers: list[Layer]) -> None:
    from matplotlib.patches import Patch

    bar = axes.inset_axes((1.03, 0.58, 0.025, 0.37))
    bar.imshow(colour_scale()[:, None], extent=(0, 1, 0, 1), origin="lower", aspect="auto")
    bar.set_xticks([])
    bar.set_yticks(list(SCALE_LABELS), list(SCALE_LABELS.values()), color=palette.text, size=FONT_SIZE - 0.5)
    bar.tick_params(left=False, labelleft=False, right=True, labelright=True, color=palette.border)
    bar.spines[:].set_visible(False)
    bar.set_title(SCALE_TITLE, loc="left", color=palette.muted, size=FONT_SIZE)
    ground = (colour_scale()[70] / 255).tolist()
    keys = {
        Layer.TARGETS: Patch(fill=False, edgecolor=TARGET),
        Layer.OUTSIDE: Patch(facecolor=ground, edgecolor=HATCH, hatch="/////", linewidth=0),
        Layer.BLOCKS: Patch(fill=False, edgecolor=palette.muted, linewidth=0.6),
    }
    handles, names = axes.get_legend_handles_labels()
    handles += [keys[layer] for layer in layers if layer in keys]
    names += [KEY_NAMES[layer] for layer in layers if layer in keys]
    look = {"frameon": False, "fontsize": FONT_SIZE - 0.5, "labelcolor": palette.text, "handlelength": 1.1}
    axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1.01, 0.55), **look)
