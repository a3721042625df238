import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from gpu_desktop.analysis.rank.verdict import review_budget, spot_check_text, stopping_text, verdict
from gpu_desktop.charts.hits import finds_chart, hits_chart
from gpu_desktop.charts.palette import LIGHT
from gpu_desktop.estimates.stopping import Stopping, stopping
from gpu_desktop.review.log import Decision, Mark
from tests.studies import dataset_of, labelled_frame, listed, ranked, reviewed


@pytest.fixture(scope="module")
def study():
    return ranked(dataset_of(labelled_frame()))[0]


@pytest.fixture(scope="module")
def noise():
    frame = labelled_frame()
    return ranked(dataset_of(frame.assign(known=np.random.default_rng(0).permutation(frame["known"]))))[0]


def marking(study, rows, mark):
    return listed(replace(study, review=study.review.deciding(Decision(int(row), mark) for row in rows)))


def test_before_any_mark_it_leads_with_a_share_and_calls_the_count_an_assumption(study):
    listing = listed(replace(study, budget=100))
    said = verdict(listing)
    assert said.headline.startswith(f"The top 100 should hold about {listing.estimate.recall(100).estimate:.0%} of")
    assert said.hidden.startswith(f"The count is still an assumption: {listing.estimate.hidden}")
    assert said.assumption == "Check the top 20 rows to find out."


def test_after_marks_it_leads_with_the_count(study):
    rows = study.ranking.rows[:20]
    listing = listed(reviewed(study, rows))
    said, real = verdict(listing), study.ranking.truth[rows].sum()
    assert said.headline == f"{real} of your 20 were real. Of the next 50, expect {listing.estimate.hits(50)}."
    assert str(listing.estimate.hidden) in said.hidden
    assert said.assumption == "This rests on your review."


def test_a_few_marks_lead_too_but_leave_the_count_an_assumption(study):
    said = verdict(marking(study, study.ranking.rows[:1], Mark.CONFIRMED))
    assert said.headline.startswith("1 of your 1 was real.")
    assert "assumption" in said.hidden and "19 more" in said.assumption


def test_without_signal_no_figure_is_given_until_there_are_marks(noise):
    listing = listed(noise)
    said = verdict(listing)
    assert said.hits is None and not re.search(r"about \d", said.headline + said.hidden)
    assert spot_check_text(listing.estimate, 20) == "20 spot checks would give a first count."
    assert verdict(listed(reviewed(noise, noise.ranking.rows[:20]))).hits is not None


def test_it_says_what_a_one_sided_review_lacks(study):
    rows = study.ranking.rows
    assert "also reject" in verdict(marking(study, rows[::9][:15], Mark.CONFIRMED)).caution
    assert "unsure" in verdict(marking(study, rows[:8], Mark.UNSURE)).caution


def test_a_finished_list_says_so(study):
    listing = marking(replace(study, frozen_at=0), study.ranking.rows, Mark.REJECTED)
    assert verdict(listing).headline.endswith("No rows are left.") and review_budget(listing) == 0
    assert stopping(listing.estimate).safe
    assert hits_chart(listing) is None


@pytest.mark.parametrize(
    ("safe", "more", "words"),
    [(True, 0, "Safe to stop"), (False, 1287, "about 1,200 more rows"), (False, None, "settle the rows marked unsure")],
)
def test_stopping_in_words(safe, more, words):
    assert words in stopping_text(Stopping(0.95, safe, 0.5, more, 10, 100))


def test_the_finds_chart_shows_the_marks_and_where_stopping_should_be_safe(study):
    rows = study.ranking.rows[:30]
    counts, figure = listed(reviewed(study, rows)).estimate, Figure(layout="constrained")
    stop = stopping(counts)
    finds_chart(counts, stop).draw(figure, LIGHT)
    found, expected, safe = figure.axes[0].lines
    assert list(found.get_ydata()) == [0, *study.ranking.truth[rows].cumsum()]
    assert expected.get_ydata()[-1] == pytest.approx(stop.found + counts.hits(stop.more_rows).estimate, abs=0.5)
    assert safe.get_xdata()[0] == 30 + stop.more_rows
