"""From a chart to pixels or a file, on any thread: no pyplot and no global settings."""

import io
import threading
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.text import Text

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write
from gpu_desktop.charts.chart import DPI, FONT_SIZE, SAVE_FORMATS, Chart
from gpu_desktop.charts.fonts import make_literal
from gpu_desktop.charts.palette import LIGHT, Palette

# Named here, not looked up by matplotlib, so that a frozen app is sure to contain them.
_CANVASES = {".png": FigureCanvasAgg, ".svg": FigureCanvasSVG, ".pdf": FigureCanvasPdf}
_MOST_PIXELS = 12_000_000
_drawing = threading.Lock()  # matplotlib's text caches are shared by all figures


def build_figure(
    chart: Chart, palette: Palette = LIGHT, size: tuple[int, int] | None = None, titled: bool = False
) -> Figure:
    width, height = size or chart.size
    figure = Figure(figsize=(width / DPI, height / DPI), dpi=DPI, facecolor=palette.surface, layout="constrained")
    FigureCanvasAgg(figure)
    chart.draw(figure, palette)
    if titled:
        figure.suptitle(chart.title, x=10 / width, ha="left", color=palette.text, fontsize=FONT_SIZE + 2)
    for text in figure.findobj(Text):
        make_literal(text)
    return figure


def render_pixels(chart: Chart, palette: Palette, size: tuple[int, int], scale: float) -> Ints:
    """Return rows of RGBA bytes, `scale` of them to a pixel of `size`."""
    with _drawing:
        figure = build_figure(chart, palette, size)
        figure.set_dpi(DPI * scale)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.array(canvas.buffer_rgba())


def render_file(chart: Chart, suffix: str, titled: bool = True) -> bytes:
    """Return the chart as a file's content, in the light colours that suit paper."""
    scale = min(2.0, (_MOST_PIXELS / (chart.size[0] * chart.size[1])) ** 0.5)
    content = io.BytesIO()
    with _drawing:
        canvas = _CANVASES[suffix](build_figure(chart, titled=titled))
        canvas.print_figure(content, format=suffix[1:], dpi=DPI * scale, facecolor=LIGHT.surface)
    return content.getvalue()


def save_chart(target: Path, chart: Chart, inputs: Iterable[Path | None] = ()) -> None:
    suffix = target.suffix.lower()
    if suffix not in SAVE_FORMATS:
        raise InputError(f"Cannot save a chart as {target.name}. End the name with one of {', '.join(SAVE_FORMATS)}.")
    with atomic_write(target, inputs) as draft:
        draft.write_bytes(render_file(chart, suffix))
