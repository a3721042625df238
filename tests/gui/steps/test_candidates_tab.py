import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from gpu_desktop.analysis.browse.view import Show
from gpu_desktop.charts.reason_wording import reason_text
from gpu_desktop.gui.shell.preferences import remember
from gpu_desktop.gui.steps.candidates.outputs import RUN_AGAIN
from gpu_desktop.gui.steps.candidates.tab import CandidatesTab
from gpu_desktop.gui.widgets.cells import cell_line
from gpu_desktop.gui.widgets.dialogs import answering
from gpu_desktop.review.log import Mark, Route
from tests.gui.conftest import PATIENCE, settle
from tests.gui.result_tabs import ROOM, check_fit_and_names, click, open_tab, pick, wait_drawn
from tests.shown_studies import hostile_study, named_frame, small_study, study_of
from tests.studies import reviewed


@pytest.fixture
def tab(qtbot, session):
    return open_tab(qtbot, session, CandidatesTab, small_study())


def section(tab, heading):
    model = tab.table.model()
    return [model.headerData(index, Qt.Horizontal) for index in range(model.columnCount())].index(heading)


def cells(tab, heading):
    model, column = tab.table.model(), section(tab, heading)
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click_heading(qtbot, tab, heading):
    header = tab.table.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(section(tab, heading)) + 12, 8)
    qtbot.mouseClick(header.viewport(), Qt.LeftButton, pos=place)
    settle(qtbot, tab.session)


def exported(qtbot, tab, target, choose, separator=","):
    click(qtbot, tab.session, tab.exports.export_button)
    dialog = tab.exports.dialog
    dialog.format.show_value(".csv")
    dialog.separator.show_value(separator)
    choose(dialog)
    with answering(target):
        dialog.accept()
    settle(qtbot, tab.session)
    with target.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def test_it_opens_on_the_best_row_and_fits_a_small_screen(qtbot, session, tab):
    wait_drawn(qtbot, tab.verdict.chart, tab.row_card.reasons)
    ranking = session.ranking
    names = ranking.table.column("name")
    assert cells(tab, "name") == list(names.cells(ranking.rows))
    assert names.cell(ranking.rows[0]) in tab.row_card.name.text()
    assert tab.row_card.nearest.text().split()[2] in names.cells(ranking.known_rows)
    check_fit_and_names(tab)


def test_folding_the_verdict_gives_its_room_to_the_list(qtbot, session, tab):
    before = tab.table.height()
    assert before > ROOM[1] / 2
    click(qtbot, session, tab.verdict.fold_button)
    qtbot.waitUntil(lambda: tab.table.height() > before)
    assert tab.verdict.headline.isVisible()


def test_a_row_stands_beside_the_known_positive_that_is_picked(qtbot, session, tab):
    tab.row_card.pages.setCurrentIndex(1)
    view, ranking = tab.row_card.side_by_side, session.ranking
    pick(qtbot, session, view.other, view.other.values[1])
    first = ranking.table.column(ranking.influences[0].column)
    assert view.other.value in ranking.known_rows
    shown = [view.values.model().index(0, column).data() for column in range(3)]
    assert shown == [first.name, first.cell(ranking.rows[0]), first.cell(view.other.value)]
    check_fit_and_names(tab)


def test_the_ids_of_the_selected_rows_can_be_copied(qtbot, qapp, tab):
    qtbot.keyClick(tab.table, Qt.Key_Down, Qt.ShiftModifier)
    qtbot.keyClick(tab.table, "c", Qt.ControlModifier)
    assert qapp.clipboard().text().splitlines() == cells(tab, "name")[:2]
    assert not tab.session.study.review.decisions


def test_the_id_stays_in_sight_and_covers_no_chosen_cell(qtbot, tab):
    table = tab.table
    assert not table.pinned.isVisible()
    qtbot.keyClick(table, Qt.Key_End)
    assert table.pinned.isVisible() and not table.pinned.grab().isNull()
    while table.currentIndex().column() > 2:
        qtbot.keyClick(table, Qt.Key_Left)
        assert table.visualRect(table.currentIndex()).left() >= table.pinned.width() * table.pinned.isVisible()


def test_reopened_work_goes_on_at_the_first_unmarked_row(qtbot, session, tab):
    qtbot.keyClicks(tab.table, "cru")
    study = session.study
    session.open(None)
    session.open(study)
    settle(qtbot, session)
    assert tab.table.current_row == next(row for row in tab.controller.listing.rows if row != study.ranking.rows[2])


@pytest.mark.parametrize(
    ("cell", "shown"),
    [("39.836999999999996", "39.837"), ("1.8700999999999999e-06", "1.8701e-06"), ("0.50", "0.50"), ("007", "007")],
)
def test_only_a_rounding_error_is_tidied_on_screen(cell, shown):
    assert cell_line(cell) == shown


def test_the_verdict_follows_the_budget_and_the_users_own_figure(qtbot, session, tab):
    tab.verdict.budget.setValue(37)
    settle(qtbot, session)
    assert tab.verdict.headline.text().startswith("The top 37 should hold")
    before = cells(tab, "Chance real")
    tab.verdict.use_own.click()
    tab.verdict.own_share.setValue(5)
    settle(qtbot, session)
    assert f"about {round(0.05 * len(session.ranking.rows))} " in tab.verdict.details.text()
    assert cells(tab, "Chance real") != before
    tab.verdict.use_own.click()
    settle(qtbot, session)
    assert cells(tab, "Chance real") == before


def test_numbers_sort_as_numbers_and_names_as_people_would(qtbot, tab):
    click_heading(qtbot, tab, "size")
    sizes = cells(tab, "size")
    assert sizes == sorted(sizes, key=float)
    click_heading(qtbot, tab, "size")
    assert cells(tab, "size") == sizes[::-1]
    click_heading(qtbot, tab, "name")
    assert cells(tab, "name") == sorted(cells(tab, "name"), key=lambda name: int(name[1:]))
    assert len(tab.table.selected_rows()) == 1


def test_search_looks_in_every_column_whatever_the_case(qtbot, tab):
    green = cells(tab, "colour").count("green")
    qtbot.keyClicks(tab.search_bar.search, "GREE")
    qtbot.waitUntil(lambda: cells(tab, "colour") == ["green"] * green, timeout=PATIENCE)
    qtbot.keyClicks(tab.search_bar.search, "zzz")
    qtbot.waitUntil(lambda: tab.search_bar.count.text() == "0 rows", timeout=PATIENCE)
    assert not tab.row_card.mark_buttons[Mark.CONFIRMED].isEnabled()


def test_marks_and_notes_by_key_and_mouse_can_be_undone(qtbot, session, tab):
    qtbot.keyClicks(tab.table, "cr")
    qtbot.keyClicks(tab.row_card.note, "ask the lab")
    click(qtbot, session, tab.row_card.mark_buttons[Mark.UNSURE])
    assert cells(tab, "Decision")[:4] == ["Confirmed", "Rejected", "Unsure · ask the lab", ""]
    assert "1 of your 2 was real" in tab.verdict.headline.text()
    for _ in range(2):
        click(qtbot, session, tab.review.undo_button)
    assert cells(tab, "Decision")[:3] == ["Confirmed", "Rejected", ""]
    click(qtbot, session, tab.review.redo_button)
    assert tab.row_card.note.text() == "ask the lab"
    assert len(session.study.review.decisions) == 3


def test_a_mark_in_a_sorted_table_lands_on_the_row_shown(qtbot, session, tab):
    click_heading(qtbot, tab, "size")
    qtbot.keyClick(tab.table, "c")
    assert list(session.study.review.decisions) == [int(cells(tab, "name")[0][1:]) - 1]


def test_marks_reorder_only_the_rows_not_yet_seen(qtbot, session, tab):
    before = cells(tab, "name")
    qtbot.keyClick(tab.table, Qt.Key_Down)
    qtbot.keyClicks(tab.table, "rrrrrr")
    settle(qtbot, session)
    after, listing = cells(tab, "name"), tab.controller.listing
    assert after[:9] == before[:9] and after != before
    assert after[9:] == [name for name in map(listing.name, listing.rows) if name not in before[:9]]
    assert listing.name(tab.table.current_row) == before[7]
    assert tab.verdict.headline.text().startswith("0 of your 6 were real.")
    pick(qtbot, session, tab.search_bar.shown, Show.REJECTED)
    assert (cells(tab, "name"), cells(tab, "Rank")) == (before[1:7], ["–"] * 6)


def test_undo_takes_the_new_order_back_and_a_frozen_one_stays(qtbot, session, tab):
    before = cells(tab, "name")
    qtbot.keyClicks(tab.table, "rrr")
    settle(qtbot, session)
    learned = cells(tab, "name")
    click(qtbot, session, tab.review.frozen)
    qtbot.keyClicks(tab.table, "rrr")
    settle(qtbot, session)
    assert cells(tab, "name") == learned != before
    click(qtbot, session, tab.review.frozen)
    assert cells(tab, "name") != learned
    for _ in range(6):
        click(qtbot, session, tab.review.undo_button)
    assert list(map(tab.controller.listing.name, tab.controller.listing.rows)) == before


def test_a_decision_keeps_who_made_it_how_the_row_came_up_and_what_was_shown(qtbot, session, tab):
    remember("reviewer", "second screener")
    chance = tab.controller.listing.chance(tab.table.current_row)
    qtbot.keyClick(tab.table, "c")
    click_heading(qtbot, tab, "size")
    qtbot.keyClick(tab.table, "r")
    first, second = session.study.review.decisions.values()
    assert (first.route, first.chance, first.reviewer, second.route) == (
        Route.LIST,
        chance,
        "second screener",
        Route.SEARCH,
    )
    assert first.time <= second.time and first.score > second.score


def draw(qtbot, tab, count, choice):
    click(qtbot, tab.session, tab.review.spot_checks_button)
    dialog = tab.review.dialog
    dialog.population.setCurrentIndex(choice)
    dialog.count.setValue(count)
    gain = dialog.gain.text()
    dialog.accept()
    settle(qtbot, tab.session)
    return gain


def test_spot_checks_say_what_they_buy_and_are_logged_as_such(qtbot, session, tab):
    assert draw(qtbot, tab, 40, 0).startswith("40 spot checks should narrow")
    drawn = cells(tab, "name")
    qtbot.keyClicks(tab.table, "rr")
    settle(qtbot, session)
    assert (cells(tab, "name"), tab.review.spot_check_status.text()) == (drawn, "Spot checks: 2 of 40 marked.")
    assert {made.route for made in session.study.review.decisions.values()} == {Route.SPOT_CHECK}


def test_a_plain_sample_is_counted_exactly_once_all_of_it_is_marked(qtbot, session, tab, tmp_path):
    draw(qtbot, tab, 12, 1)
    assert len(cells(tab, "name")) == 12
    qtbot.keyClicks(tab.table, "ccc" + "r" * 9)
    assert "3 of 12 randomly drawn rows confirmed" in tab.review.spot_check_status.text()
    rows = exported(qtbot, tab, tmp_path / "sample.csv", lambda dialog: None)
    assert [row["name"] for row in rows] == cells(tab, "name")


def test_the_stopping_aid_follows_the_marks_and_the_target(qtbot, session):
    study = small_study()
    tab = open_tab(qtbot, session, CandidatesTab, reviewed(study, study.ranking.rows[:120]))
    assert tab.review.status.text().startswith("Not safe to stop yet: about")
    click(qtbot, session, tab.review.stopping_button)
    tab.review.dialog.target.setValue(60)
    settle(qtbot, session)
    assert tab.review.status.text() == tab.review.dialog.status.text()
    assert tab.review.status.text().startswith("Safe to stop") and session.study.recall_target == 0.6
    tab.review.dialog.accept()


@pytest.mark.parametrize("output", ["choose_rows", "report", "score_table"])
def test_results_that_are_out_of_date_do_not_leave_unasked(qtbot, session, tab, output):
    session.update_settings(seed=9)
    with answering(RUN_AGAIN):
        getattr(tab.exports, output)()
        settle(qtbot, session)
    assert (tab.exports.dialog, session.ranking.settings.seed) == (None, 9)


def test_a_leak_withholds_the_promise_until_one_click_mends_it(qtbot, session):
    frame = named_frame()
    tab = open_tab(
        qtbot, session, CandidatesTab, study_of(frame.assign(curator=np.where(frame["known"] == "yes", "x", "")))
    )
    assert "curator" in tab.checks.text
    assert not tab.verdict.headline.text().startswith("The top")
    assert set(cells(tab, "Chance real")) == {"–"}
    click(qtbot, session, tab.checks.buttons[0])
    assert "curator" not in session.ranking.features
    assert tab.verdict.headline.text().startswith("The top")


def test_all_the_top_or_the_selection_is_exported_with_decisions(qtbot, tab, tmp_path):
    names, target = cells(tab, "name"), tmp_path / "list.csv"
    qtbot.keyClick(tab.table, "c")
    settle(qtbot, tab.session)
    names[1:] = map(tab.controller.listing.name, tab.controller.listing.rows)
    rows = exported(qtbot, tab, target, lambda dialog: None)
    assert [row["name"] for row in rows] == names
    assert rows[0]["decision"] == "confirmed"

    def top_with_commas(dialog):
        dialog.top.setValue(7)
        dialog.decimal.show_value(",")

    rows = exported(qtbot, tab, target, top_with_commas, ";")
    assert [row["name"] for row in rows] == names[1:8]
    assert "," in rows[0]["probability"]
    qtbot.keyClick(tab.table, Qt.Key_Down, Qt.ShiftModifier)
    rows = exported(qtbot, tab, target, lambda dialog: None)
    assert [row["name"] for row in rows] == cells(tab, "name")[1:3]


def test_another_table_is_scored_and_a_lacking_column_is_named(qtbot, session, tab, tmp_path):
    source, target = tmp_path / "new.csv", tmp_path / "scored.csv"
    named_frame().head(20).drop(columns="size").to_csv(source, index=False)
    with answering(source, target), qtbot.waitSignal(session.notified, timeout=PATIENCE) as message:
        tab.exports.score_table()
    assert '"size"' in message.args[0]
    assert not target.exists()
    named_frame().head(20).to_csv(source, index=False)
    with answering(source, target):
        tab.exports.score_table()
        settle(qtbot, session)
        click(qtbot, session, tab.exports.scored_window.export_button)
    assert len(target.read_text().splitlines()) == 21


def test_reasons_that_were_not_stored_are_worked_out_on_request(qtbot, session):
    study = small_study()
    tab = open_tab(qtbot, session, CandidatesTab, replace(study, ranking=replace(study.ranking, reasons={})))
    click(qtbot, session, tab.row_card.explain_button)
    assert reason_text(study.ranking.reasons[study.ranking.rows[0]][0]) in tab.row_card.reasons.accessibleDescription()


def test_markup_stays_text_on_screen_and_the_report_saves_as_pdf(qtbot, session, tmp_path):
    tab = open_tab(qtbot, session, CandidatesTab, hostile_study())
    wait_drawn(qtbot, tab.row_card.reasons)
    assert "&lt;script&gt;" in tab.table.model().index(0, 1).data(Qt.ToolTipRole)
    assert "<script>" not in tab.row_card.reasons.toolTip() + tab.row_card.nearest.toolTip()
    with answering(tmp_path / "report.pdf"):
        click(qtbot, session, tab.exports.report_button)
    content = (tmp_path / "report.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert content.count(b"/ColorSpace /DeviceRGB") >= 5  # every chart


def test_closing_the_work_empties_the_tab(qtbot, session, tab):
    qtbot.keyClick(tab.table, "c")
    session.open(None)
    assert tab.table.model().rowCount() == 0
    session.open(small_study())
    settle(qtbot, session)
    assert not any(cells(tab, "Decision"))
    assert not tab.review.undo_button.isEnabled()
