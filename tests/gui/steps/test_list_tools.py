from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from gpu_desktop.analysis.browse.view import Show
from gpu_desktop.diagnostics.check import Check, Remedy
from gpu_desktop.gui.steps.candidates.tab import CandidatesTab
from gpu_desktop.gui.widgets.dialogs import answering
from gpu_desktop.review.log import Action, Decision, Mark, MissingRecord
from gpu_desktop.tables.columns.spec import Role
from tests.gui.conftest import settle
from tests.gui.result_tabs import click, open_tab, tick
from tests.shown_studies import named_frame, small_study
from tests.studies import dataset_of, ranked


@cache
def papers():
    frame = named_frame()
    frame["abstract"] = [
        f"A <b>synthetic</b> study of the {'zebra' if truth == 'yes' else 'newt'} and its habits in year {row}"
        for row, truth in enumerate(frame.truth)
    ]
    frame = frame[["name", "abstract", "known", "truth"]].assign(link=[f"10.5555/{row}" for row in frame.index])
    return ranked(dataset_of(frame), "naive")[0]


@pytest.fixture
def tab(qtbot, session):
    return open_tab(qtbot, session, CandidatesTab, small_study())


def shown(tab, name):
    return tab.session.ranking.table.column(name).cells(tab.table.candidates.rows)


def test_filters_narrow_the_list_and_its_export_and_their_chips_remove_them(qtbot, session, tab):
    tab.tools.filter("table:shape")
    settle(qtbot, session)
    tick(tab.tools.dialog.values, "flat")
    click(qtbot, session, tab.tools.dialog.apply_button)
    tab.tools.filter("table:size")
    tab.tools.dialog.low.setText("large")
    click(qtbot, session, tab.tools.dialog.apply_button)
    assert '"large"' in tab.tools.dialog.problem.text
    tab.tools.dialog.low.setText("11")
    click(qtbot, session, tab.tools.dialog.apply_button)
    wanted = named_frame().query("shape == 'flat' and size >= 11 and known == ''")
    assert set(shown(tab, "name")) == set(wanted.name) and tab.table.currentIndex().row() == 0
    assert f"Of {len(wanted)} open rows" in tab.filter_bar.expected.text()
    click(qtbot, session, tab.exports.export_button)
    assert len(tab.exports.dialog.rows()(tab.controller.listing)) == len(wanted)
    tab.exports.dialog.reject()
    click(qtbot, session, tab.filter_bar.chips[0])
    assert [rule.column for rule in session.study.view.filters] == ["table:size"]


def test_a_known_row_is_found_by_search_and_has_a_rank(qtbot, session, tab):
    name = session.ranking.table.column("name").cell(session.ranking.known_rows[-1])
    tab.table.ask(search=name)
    settle(qtbot, session)
    click(qtbot, session, tab.filter_bar.elsewhere)
    rank = tab.table.candidates.index(0, 0).data()
    assert tab.row_card.name.text() == f"#{int(rank)}  {name}"


def test_columns_are_hidden_and_moved(tab):
    tab.tools.choose_columns()
    dialog = tab.tools.dialog
    dialog.columns.item(4).setCheckState(Qt.CheckState.Unchecked)
    dialog.columns.setCurrentRow(6)
    dialog.up_button.click()
    dialog.accept()
    assert tab.table.isColumnHidden(4) and tab.table.keys_as_shown[5:7] == ["table:shape", "table:size"]


def test_the_list_is_ordered_by_value_and_summed_up_by_a_category(qtbot, session):
    tab = open_tab(qtbot, session, CandidatesTab, ranked(dataset_of(named_frame()).with_role("size", Role.AMOUNT))[0])
    tab.tools.by_value.trigger()
    qtbot.waitUntil(lambda: tab.controller.listing.by_value)
    settle(qtbot, session)
    assert (np.diff(tab.controller.listing.values[tab.table.candidates.rows]) <= 0).all()
    tab.tools.sum_up()
    settle(qtbot, session)
    assert tab.tools.dialog.grid.model().index(0, 0).data() == "red"
    click(qtbot, session, tab.tools.dialog.show_button)
    assert set(shown(tab, "colour")) == {"red"}


def test_a_colleagues_marks_are_previewed_overwrite_nothing_and_conflicts_are_settled(qtbot, session, tab, tmp_path):
    rows, names = tab.table.candidates.rows[:3].copy(), shown(tab, "name")
    tab.controller.mark(rows[:2], Mark.CONFIRMED)
    path = tmp_path / "theirs.csv"
    path.write_text(f"name,decision\n{names[0]},confirmed\n{names[1]},rejected\n{names[2]},rejected\n")
    with answering(path):
        tab.tools.merge()
    settle(qtbot, session)
    assert tab.tools.dialog.summary.text() == "Conflict: 1. New: 1. Agrees: 1."
    click(qtbot, session, tab.tools.dialog.merge_button)
    assert [session.study.review.by_row[row].mark for row in rows] == ["confirmed", "confirmed", "rejected"]
    click(qtbot, session, tab.review.conflicts_button)
    assert (tab.table.view.show, tab.table.candidates.rows.tolist()) == (Show.CONFLICTS, [rows[1]])
    click(qtbot, session, tab.row_card.mark_buttons[Mark.REJECTED])
    assert not session.study.review.conflicts and session.study.review.by_row[rows[1]].mark is Mark.REJECTED


def test_a_mark_that_found_no_record_is_placed_again(qtbot, session, tab):
    row = int(tab.table.candidates.rows[7])
    tab.controller.take(Action((Decision(MissingRecord("id:P0#1", (("name", "P0"),)), Mark.CONFIRMED),)))
    click(qtbot, session, tab.review.missing_button)
    tab.table.go_to_row(row)
    click(qtbot, session, tab.review.dialog.place_button)
    assert not session.study.review.missing and session.study.review.by_row[row].mark is Mark.CONFIRMED


def test_records_are_read_and_marked_one_at_a_time(qtbot, session, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    tab = open_tab(qtbot, session, CandidatesTab, papers())
    click(qtbot, session, tab.read_button)
    page, first = tab.focus_view.record, tab.table.current_row
    assert shown(tab, "abstract")[0] in page.toPlainText()
    lit = [word for word in ("zebra", "and") if page.document().find(word).charFormat().toolTip()]
    link = page.document().find("10.5555/").charFormat().anchorHref()
    assert (lit, link, opened) == (["zebra"], f"https://doi.org/10.5555/{first}", [])
    qtbot.keyClick(page, "c")
    settle(qtbot, session)
    assert session.study.review.by_row[first].mark is Mark.CONFIRMED
    assert tab.focus_view.place.text().startswith("2 of") and f"10.5555/{tab.table.current_row}" in page.toPlainText()
    qtbot.keyClick(page, Qt.Key.Key_Escape)
    assert tab.table.isVisible()


def test_a_plain_table_offers_neither_reading_nor_values(tab):
    tab.tools.aboutToShow.emit()
    assert not (tab.read_button.isVisible() or tab.tools.by_value.isVisible() or tab.filter_bar.isVisible())


def test_a_column_that_is_called_a_real_trait_is_ranked_as_one(qtbot, session):
    check = Check("biased-labels", "A corner.", "colour", Remedy.LEAVE_OUT_COLUMN, "Leave it out")
    study = small_study()
    tab = open_tab(qtbot, session, CandidatesTab, replace(study, ranking=replace(study.ranking, checks=(check,))))
    click(qtbot, session, tab.checks.buttons[1])
    assert session.ranking.dataset.traits == ("colour",)
