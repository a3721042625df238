"""What the comparison's charts share, so that a method looks the same in all of them."""

from typing import Any

from gpu_desktop.analysis.compare.result import Comparison, MethodResult
from gpu_desktop.charts.chart import wrapped
from gpu_desktop.charts.palette import Palette


def method_colour(comparison: Comparison, method: MethodResult, palette: Palette) -> str:
    # By its place among those asked for, which stays the same while others finish or fail.
    return palette.series_colour(comparison.settings.methods.index(method.name))


def line_style(comparison: Comparison, method: MethodResult, palette: Palette) -> dict[str, Any]:
    if method is comparison.ceiling:
        return {"color": palette.text, "linestyle": "--", "linewidth": 1.1, "label": method.title}
    colour_repeats = comparison.settings.methods.index(method.name) >= len(palette.series)
    return {
        "color": method_colour(comparison, method, palette),
        "linestyle": "-." if colour_repeats else "-",
        "linewidth": 1.7,
        "label": wrapped(method.title, 28),
    }


def lines_size(comparison: Comparison) -> tuple[int, int]:
    """Leave a chart of lines the height for its legend."""
    return 720, max(300, 70 + 26 * len(comparison.methods))


def measure_name(comparison: Comparison, measure: str) -> str:
    """Name a measure at the start of a label, as an estimate where there were no true classes to go by."""
    return measure[0].upper() + measure[1:] if comparison.with_truth else f"Estimated {measure}"


def class_words(negative: bool) -> str:
    return "negative class" if negative else "positive class"
