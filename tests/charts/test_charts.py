from dataclasses import replace

import numpy as np
import pytest

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.charts.bars import influence_charts, reasons_chart
from gpu_desktop.charts.chart import wrapped
from gpu_desktop.charts.comparison import comparison_charts
from gpu_desktop.charts.distributions import likelihood_chart, score_chart
from gpu_desktop.charts.hits import hits_chart
from gpu_desktop.charts.palette import LIGHT
from gpu_desktop.charts.rendering import build_figure, render_pixels
from gpu_desktop.diagnostics.check import Check
from tests.comparisons import small_comparison
from tests.shown_studies import small_study
from tests.studies import listed


def lines_of(chart):
    return {line.get_label(): line.get_xydata() for line in build_figure(chart).axes[0].lines}


def test_the_cut_counts_the_rows_at_or_below_it():
    chart = likelihood_chart(np.array([-9.0, -2, -1]), np.array([-12.0, -10, -8, -8, -3]), cut=-8)
    assert build_figure(chart).axes[0].get_title("left").endswith("4 unlabeled, 1 known")


@pytest.mark.parametrize("values", [[1.0, 1.0, 1.0], [-np.inf, 0.0, 1.0]])
def test_a_histogram_loses_no_row(values):
    patches = build_figure(score_chart(np.array(values), np.array(values))).axes[0].patches
    assert [patch.get_data().values.sum() for patch in patches] == pytest.approx([1, 1])


def test_the_verdict_chart_passes_through_the_promise_and_the_truth():
    study = replace(small_study(), budget=40)
    listing = listed(study)
    lines = lines_of(hits_chart(listing))
    assert round(np.interp(40, *lines["Expected"].T)) == listing.estimate.hits(40).estimate
    assert np.interp(40, *lines["True"].T) == study.ranking.truth[listing.rows[:40]].sum()
    noise = replace(study.ranking, checks=(Check("no-signal", ""),))
    assert "Expected" not in lines_of(hits_chart(listed(replace(study, ranking=noise))))
    assert hits_chart(listed(replace(study, ranking=replace(noise, truth=None)))) is None


def test_the_words_chart_counts_the_top_rows_that_a_word_speaks_for():
    ranking = small_study().ranking
    pump, against = Reason("colour", 1.0, word="pump"), Reason("colour", -1.0, word="dna")
    number = Reason("size", 1.0, "9")
    reasons = ((pump, number), (pump, against), (pump,), ())
    charts = influence_charts(replace(ranking, reasons=dict(enumerate(reasons))))
    axes = build_figure(charts[1]).axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["colour has “pump”"]
    assert axes.patches[0].get_width() == 0.75
    assert len(influence_charts(ranking)) == 1


def test_a_name_is_wrapped_between_words():
    assert wrapped("synfuels corporation cutback", 17) == "synfuels\ncorporation cutback"


def test_reasons_for_point_right_and_reasons_against_left():
    axes = build_figure(reasons_chart([Reason("a", -2.0, "1"), Reason("b", 1.0, "2")])).axes[0]
    drawn = zip(axes.get_yticklabels(), axes.patches, strict=True)
    assert [(label.get_text(), bar.get_width()) for label, bar in drawn] == [("b = 2", 1.0), ("a = 1", -2.0)]


@pytest.mark.parametrize("with_truth", [True, False])
def test_comparison_charts_draw_and_call_estimates_estimates(with_truth):
    comparison = small_comparison(with_truth)
    charts = comparison_charts(comparison, negative=True)
    for name, chart in charts.items():
        assert render_pixels(chart, LIGHT, (640, 320), 1.0).std() > 0
        if name != "Found in the top":  # which is counted, never estimated
            assert ("estimated" in chart.title.lower()) is not with_truth
    bars = build_figure(charts["F-scores"]).axes[0].patches
    scores = sorted((method.figures.f_negative.value for method in comparison.methods), reverse=True)
    assert [bar.get_width() for bar in bars] == pytest.approx(scores)
    assert "negative class" in charts["F-scores"].title
