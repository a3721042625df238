"""The structure graph as a figure, for files and the report. The window draws the same layout itself."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from gpu_desktop.charts.chart import DPI, Chart
from gpu_desktop.charts.fonts import text_width
from gpu_desktop.charts.graph_layout import LABEL_SIZE, lay_out
from gpu_desktop.charts.palette import Palette
from gpu_desktop.charts.wording import STRUCTURE_HELP, STRUCTURE_TITLE
from gpu_desktop.engines.density_view import Arc

_POINTS = 72 / DPI
_TITLE_ROOM = 28


def structure_chart(names: Sequence[str], arcs: Sequence[Arc]) -> Chart:
    layout = lay_out(names, arcs, lambda line: text_width(line, LABEL_SIZE))
    width, height = round(max(layout.width, 480)), round(layout.height + _TITLE_ROOM)

    def draw(figure: Figure, palette: Palette) -> None:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height - _TITLE_ROOM, -_TITLE_ROOM))
        axes.set_axis_off()
        ink = palette.tint(palette.muted, 0.75)
        for link in layout.links:
            points = [link.points[0], *(point for curve in link.curves() for point in curve)]
            path = Path(points, [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1))
            axes.add_artist(PathPatch(path, fill=False, edgecolor=ink, linewidth=link.width * _POINTS))
            axes.add_artist(Polygon(link.arrowhead(), facecolor=ink, linewidth=0))
        font = {"fontsize": LABEL_SIZE * _POINTS}
        for box in layout.boxes:
            colour = palette.accent if box.connected else palette.muted
            corner = (box.x - box.width / 2, box.y - box.height / 2)
            shape = FancyBboxPatch(corner, box.width, box.height, "round,pad=0,rounding_size=6", linewidth=0.8)
            shape.set(facecolor=palette.tint(colour, 0.1), edgecolor=palette.tint(colour, 0.55))
            axes.add_artist(shape)
            axes.text(box.x, box.y, box.label, font, ha="center", va="center", color=palette.text)
        for caption, (x, y) in layout.captions:
            axes.text(x, y, caption, font, va="top", color=palette.muted)

    return Chart(STRUCTURE_TITLE, STRUCTURE_HELP, draw, (width, height))
