"""A chart as a recipe. Nothing here loads matplotlib: only `rendering` does, once a chart is wanted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gpu_desktop.charts.palette import Palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DPI = 96
FONT_SIZE = 9
_LETTER_WIDTH = 7.2  # in pixels, at that size
_SPARE_LETTERS = 4
_TALLEST_ROW = 44  # pixels
SAVE_FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    help: str  # the answer to "what am I looking at?"
    draw: Callable[[Figure, Palette], None]
    size: tuple[int, int] = (720, 300)  # in pixels, when saved or printed


def shortened(text: str, longest: int) -> str:
    """Put a text on one line and cut out its middle, since long names often differ only at their end."""
    line = " ".join(text.split())
    if len(line) <= longest:
        return line
    tail = (longest - 1) * 2 // 5
    return f"{line[: longest - 1 - tail]}…{line[len(line) - tail :]}"


def wrapped(text: str, letters: int) -> str:
    """Fit a text into two lines of so many letters, or of a few more if that keeps a word whole."""
    line = shortened(text, 2 * letters)
    if len(line) <= letters:
        return line
    longest = letters + _SPARE_LETTERS
    places = range(max(len(line) - longest, 1), min(longest + 1, len(line)))
    breaks = [at for at in places if line[at] == " " or line[at - 1] in "_-/"]
    at = max(breaks, key=lambda at: (line[at : at + 2] == " =", -abs(2 * at - len(line))), default=letters)
    return f"{line[:at]}\n{line[at:].lstrip()}"


def fitted(figure: Figure, text: str, two_lines: bool = False) -> str:
    """Fit a name into a good half of the figure's width."""
    letters = int(0.62 * figure.get_figwidth() * DPI / _LETTER_WIDTH)
    return wrapped(text, letters) if two_lines else shortened(text, letters)


def rows_that_fit(figure: Figure, margins: int, row_height: int = 18) -> int:
    return max(2, int((figure.get_figheight() * DPI - margins) // row_height))


def plain_axes(figure: Figure, palette: Palette, x_label: str = "", y_label: str = "", grid: str = "y") -> Axes:
    """Add axes in the house style, with faint lines across `grid`: "x", "y", "both" or neither."""
    axes = figure.add_subplot(facecolor=palette.surface)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(palette.border)
    axes.tick_params(color=palette.border, labelcolor=palette.muted, labelsize=FONT_SIZE - 0.5, length=3)
    axes.set_xlabel(x_label, color=palette.muted, fontsize=FONT_SIZE)
    axes.set_ylabel(y_label, color=palette.muted, fontsize=FONT_SIZE)
    axes.set_axisbelow(True)
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        axis.get_offset_text().set_color(palette.muted)
        if grid in (name, "both"):
            axis.grid(True, color=palette.tint(palette.border, 0.55), linewidth=0.8)
    return axes


def name_rows(axes: Axes, palette: Palette, names: list[str]) -> None:
    """Label horizontal bars from the top down. Where there are few, they leave room below rather than grow huge."""
    from gpu_desktop.charts.fonts import drawable

    # An axis writes its labels afresh for each drawing, so they must be drawable from the start.
    axes.set_yticks(range(len(names)), [drawable(name)[0] for name in names], color=palette.text)
    axes.set_ylim(max(len(names), (axes.figure.bbox.height - 60) / _TALLEST_ROW) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def add_legend(figure: Figure, palette: Palette, beside: bool = False) -> None:
    """Name the series outside the axes, where no legend hides a line: beside them, or below in as many rows as fit."""
    labels = figure.axes[0].get_legend_handles_labels()[1]
    if not labels:
        return
    entry_width = 48 + 6.3 * max(map(len, labels))
    figure.legend(
        loc="outside right upper" if beside else "outside lower center",
        ncols=1 if beside else max(1, int(figure.get_figwidth() * DPI // entry_width)),
        frameon=False,
        fontsize=FONT_SIZE - 0.5,
        labelcolor=palette.text,
        handlelength=1.8,
        columnspacing=1.4,
        borderaxespad=0.1,
    )


def say(figure: Figure, palette: Palette, message: str) -> None:
    """Show a sentence where there is nothing to draw."""
    figure.text(0.5, 0.5, message, ha="center", va="center", color=palette.muted, fontsize=FONT_SIZE, wrap=True)
