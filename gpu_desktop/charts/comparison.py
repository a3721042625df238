"""Every chart of a comparison, in the order in which to read them."""

from gpu_desktop.analysis.compare_result import Comparison
from gpu_desktop.charts.chart import Chart
from gpu_desktop.charts.comparison_curves import precision_chart, recovery_chart, roc_chart
from gpu_desktop.charts.comparison_scores import f_score_chart, share_chart, wins_chart


def comparison_charts(comparison: Comparison, negative: bool = False) -> dict[str, Chart]:
    """Return the charts by their short names; none until a method has finished."""
    if not comparison.methods:
        return {}
    return {
        "F-scores": f_score_chart(comparison, negative),
        "Found in the top": recovery_chart(comparison),
        "Share known": share_chart(comparison, negative),
        "ROC": roc_chart(comparison),
        "Precision": precision_chart(comparison),
        "Wins": wins_chart(comparison, negative),
    }
