"""Known positives against unlabeled rows: how their likelihoods or scores are spread."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.arrays import Floats
from gpu_desktop.charts.chart import FONT_SIZE, Chart, add_legend, plain_axes
from gpu_desktop.charts.palette import Palette

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_READING = (
    "Each known positive was judged by a model that had not seen it. Unlabeled rows that lie among the known "
    "positives are the likely finds; the less the two shapes overlap, the easier the search. The outermost bars also "
    "hold the few rows beyond them."
)


def distribution_charts(ranking: Ranking) -> list[Chart]:
    """Chart the likelihoods, if the method has a density, and the scores that rank."""
    scores = score_chart(ranking.known_scores, ranking.scores)
    if (density := ranking.density) is None:
        return [scores]
    return [likelihood_chart(density.known_likelihoods, density.unlabeled_likelihoods, density.cut), scores]


def likelihood_chart(known: Floats, unlabeled: Floats, cut: float | None) -> Chart:
    explanation = f"How well each row fits the pattern learned from the known positives. {_READING}"
    if cut is not None:
        explanation += " Unlabeled rows left of the dashed line fit so badly that they count as reliable negatives."
    axis = "Less alike  ←  log-likelihood  →  more alike"
    return _histograms("How well rows fit the known positives", explanation, axis, known, unlabeled, cut)


def score_chart(known: Floats, unlabeled: Floats) -> Chart:
    explanation = f"The scores by which the list is ranked. {_READING}"
    axis = "Lower in the list  ←  score  →  higher in the list"
    return _histograms("Scores that rank the list", explanation, axis, known, unlabeled)


def _histograms(
    title: str, explanation: str, axis: str, known: Floats, unlabeled: Floats, cut: float | None = None
) -> Chart:
    def draw(figure: Figure, palette: Palette) -> None:
        axes = plain_axes(figure, palette, axis, "Share of rows")
        edges = _edges(known, unlabeled, cut)
        groups = (("Unlabeled rows", unlabeled, palette.series[1]), ("Known positives", known, palette.series[0]))
        for name, values, colour in groups:
            shares = np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0] / max(len(values), 1)
            label = f"{name} ({len(values):,})"
            axes.stairs(shares, edges, fill=True, facecolor=(colour, 0.25), edgecolor=colour, lw=1.4, label=label)
        if cut is not None:
            counts = f"{(unlabeled <= cut).sum():,} unlabeled, {(known <= cut).sum():,} known"
            words = f"Below the reliable-negative cut: {counts}"
            axes.set_title(words, loc="left", color=palette.text, fontsize=FONT_SIZE - 0.5, pad=4)
            axes.axvspan(edges[0], cut, color=palette.muted, alpha=0.08, linewidth=0)
            axes.axvline(cut, color=palette.text, linestyle="--", linewidth=1.2)
        axes.set_xlim(edges[0], edges[-1])
        axes.locator_params(axis="y", steps=[1, 2, 5, 10], nbins=5)
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
        add_legend(figure, palette)

    return Chart(title, explanation, draw)


def _edges(known: Floats, unlabeled: Floats, cut: float | None) -> Floats:
    """Cover both groups and the cut, but not the rare far-off rows that would squeeze the rest into one bar."""
    ends = [] if cut is None or not np.isfinite(cut) else [cut]
    for values in (known, unlabeled):
        if len(finite := values[np.isfinite(values)]):
            ends.extend(np.quantile(finite, (0.005, 0.998)))
    low, high = min(ends, default=0.0), max(ends, default=0.0)
    margin = 0.02 * (high - low) or 0.5
    return np.linspace(low - margin, high + margin, int(np.clip(2.5 * np.sqrt(len(known)), 14, 48)) + 1)
