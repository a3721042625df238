"""Every chart of a comparison, in the order in which to read them."""

from gpu_desktop.analysis.compare.result import Comparison
from gpu_desktop.charts.chart import Chart
from gpu_desktop.charts.comparison_curves import precision_chart, recovery_chart, roc_chart
from gpu_desktop.charts.comparison_scores import f_score_chart, share_chart, wins_chart

CHART_NAMES = ("F-scores", "Found in the top", "Share known", "ROC", "Precision", "Wins")


def comparison_charts(comparison: Comparison, negative: bool = False) -> dict[str, Chart]:
    """Return the charts by their short names; none until a method has finished."""
    if not comparison.methods:
        return {}
    charts = (
        f_score_chart(comparison, negative),
        recovery_chart(comparison),
        share_chart(comparison, negative),
        roc_chart(comparison),
        precision_chart(comparison),
        wins_chart(comparison, negative),
    )
    return dict(zip(CHART_NAMES, charts, strict=True))
