from dataclasses import replace

import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.gui.steps.compare.tab import CompareTab
from gpu_desktop.gui.widgets.dialogs import answering
from gpu_desktop.tables.columns.spec import Role
from tests.comparisons import small_comparison
from tests.gui.conftest import settle
from tests.gui.result_tabs import check_fit_and_names, click, open_tab, pick, wait_drawn
from tests.shown_studies import small_study
from tests.studies import listed, reviewed


@pytest.fixture
def tab(qtbot, session):
    study = small_study()
    return open_tab(
        qtbot, session, CompareTab, replace(study, comparison=small_comparison(True), compared_dataset=study.dataset)
    )


def test_results_come_one_by_one_and_a_failure_keeps_the_others(qtbot, session, monkeypatch):
    def fail(*arguments):
        raise InputError("<b>no luck</b>")

    monkeypatch.setattr(ENGINES["pulce"], "learn", fail)
    tab = open_tab(qtbot, session, CompareTab, replace(small_study(), own_share=0.3))
    seen = []
    session.changed.connect(lambda: seen.append(len(session.study.comparison.methods)))
    tab.methods.tick(())
    assert not tab.methods.start_button.isEnabled()
    tab.methods.tick(("pnb", "ptan", "pulce"))
    tab.methods.use_truth.click()
    click(qtbot, session, tab.methods.start_button)
    assert seen[:2] == [1, 2]
    assert "<b>no luck</b>" in tab.results.failures.text
    assert tab.results.basis.text().startswith("Estimates")
    assert tab.methods.start_button.isEnabled()
    check_fit_and_names(tab)


def test_estimated_figures_follow_the_marks(qtbot, session):
    study = replace(small_study(), comparison=small_comparison(False), compared_dataset=small_study().dataset)
    tab = open_tab(qtbot, session, CompareTab, study)
    before = tab.results.comparison
    session.update(review=reviewed(study, study.ranking.rows[::6]).review)
    settle(qtbot, session)
    assert before.positive_share == listed(study).estimate.share
    assert tab.results.comparison.positive_share == listed(session.study).estimate.first_share != before.positive_share


def test_either_class_can_be_shown_and_is_named(qtbot, session, tab):
    wait_drawn(qtbot, tab.results.chart)
    assert "positive class" in tab.results.chart.chart.title
    pick(qtbot, session, tab.results.side, True)
    assert "negative class" in tab.results.chart.chart.title
    assert (
        f"{tab.results.verdict.text()} {tab.results.nuance.text()}".strip() == small_comparison(True).negative.verdict
    )
    tab.results.pages.setCurrentIndex(tab.results.pages.count() - 1)
    assert f"{small_comparison(True).methods[0].figures.f_negative.value:.3f}" in tab.results.tables.toPlainText()


def test_the_tables_export(qtbot, session, tab, tmp_path):
    with answering(tmp_path / "comparison.csv"):
        click(qtbot, session, tab.results.export_button)
    assert ENGINES["ptan"].title in (tmp_path / "comparison.csv").read_text(encoding="utf-8-sig")


def test_one_click_makes_a_method_the_one_that_ranks(qtbot, session, tab):
    click(qtbot, session, tab.methods.use_buttons["ptan"])
    assert session.ranking.settings.method == "ptan"
    assert not tab.out_of_date.text


def test_a_changed_table_marks_the_comparison_as_out_of_date(session, tab):
    session.update(dataset=session.dataset.with_role("noise", Role.CARRIED))
    assert "out of date" in tab.out_of_date.text
