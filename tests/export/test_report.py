from dataclasses import replace
from html.parser import HTMLParser

import pytest

from gpu_desktop.analysis.rank.verdict import verdict
from gpu_desktop.base.about import VERSION
from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.reason_wording import reason_text
from gpu_desktop.diagnostics.check import Check
from gpu_desktop.engines.registry import engine_class
from gpu_desktop.export.command import command_for
from gpu_desktop.export.report import write_report
from gpu_desktop.export.report_content import report_content
from gpu_desktop.review.log import Decision, Mark, Review
from tests.comparisons import small_comparison
from tests.shown_studies import HOSTILE, hostile_study, small_study
from tests.studies import listed


class Page(HTMLParser):
    def __init__(self, study, folder):
        super().__init__()
        self.text, self.tags, self.links = "", [], []
        write_report(folder / "report.html", listed(study))
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_holds_all_that_is_needed_to_judge_and_repeat_the_run(tmp_path):
    study = small_study("gpu-bn")
    study = replace(study, budget=30, comparison=small_comparison(True), compared_dataset=study.dataset)
    ranking, page = study.ranking, Page(study, tmp_path)
    for wanted in (
        verdict(listed(study)).headline,
        "The top 30 candidates",
        ranking.table.column("name").cell(ranking.rows[29]),
        next(reason_text(reason) for reason in ranking.reasons[ranking.rows[0]] if reason.effect > 0),
        'Left out: true classes, only for checking"truth"',
        study.comparison.positive.verdict,
        engine_class("gpu-bn").source,
        VERSION,
        "Seed0",
        *command_for(study).lines.values(),
    ):
        assert wanted in page.text
    assert len(page.links) == 5 + 6  # the run's charts and the comparison's


def test_markup_stays_text_and_nothing_is_fetched(tmp_path):
    study = hostile_study()
    ranking = replace(study.ranking, checks=(Check("leak", f"warned {HOSTILE}"),))
    review = Review().deciding([Decision(int(ranking.rows[0]), Mark.CONFIRMED, f"noted {HOSTILE}")])
    page = Page(replace(study, ranking=ranking, review=review), tmp_path)
    assert "script" not in page.tags
    assert all(link.startswith("data:image/png;base64,") for link in page.links)
    for start in ("warned", "Confirmed · noted", "="):
        assert f"{start} {HOSTILE}" in page.text


def test_decisions_below_the_top_are_reported_too():
    study = small_study()
    review = Review().deciding([Decision(int(study.ranking.rows[-1]), Mark.REJECTED, "wrong species")])
    content = report_content(listed(replace(study, review=review)))
    assert [(row.rank, row.decision) for row in content.decided] == [("–", "Rejected · wrong species")]


def test_results_of_other_inputs_are_not_passed_off_as_current(tmp_path):
    study = small_study()
    study = replace(study, settings=replace(study.settings, seed=5), comparison=small_comparison(True))
    text = Page(study, tmp_path).text
    assert "changed after this list was made" in text
    assert study.comparison.positive.verdict not in text
    assert "Seed0" in text


def test_a_report_that_cannot_be_made_leaves_the_old_file(tmp_path):
    target = tmp_path / "report.html"
    target.write_text("kept")
    with pytest.raises(InputError, match="no ranked list"):
        write_report(target, listed(replace(small_study(), ranking=None)))
    with pytest.raises(Cancelled):
        write_report(target, listed(small_study()), Progress(should_stop=lambda: True))
    assert target.read_text() == "kept"
