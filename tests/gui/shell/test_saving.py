from PySide6.QtCore import QCoreApplication

from gpu_desktop.gui.shell.opening import KEEP
from gpu_desktop.gui.shell.preferences import state_folder
from gpu_desktop.gui.shell.saving import DISCARD, SAVE
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.project.file import load_project
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.columns.spec import Role


def confirm_first(driver):
    table = driver.go_to(Step.CANDIDATES).table
    driver.click_cell(table, 0, 1)
    driver.press(table, "c")
    assert driver.session.study.review.rows_marked(Mark.CONFIRMED).size == 1


def recovery_copies():
    return list(state_folder().glob("recovery/*/latest.json"))


def test_a_saved_project_opens_on_its_results_without_the_table(ranked, open_window, table_file, tmp_path):
    confirm_first(ranked)
    ranked.click(ranked.window.save_button, tmp_path / "work")
    assert not ranked.window.isWindowModified()
    table_file.unlink()
    second = open_window(tmp_path / "work.gpuproj")
    assert second.window.step is Step.CANDIDATES
    assert second.session.study.review == ranked.session.study.review
    assert not second.go_to(Step.DATA).page.preview.form.isEnabled()
    assert not second.session.is_unsaved


def test_closing_asks_about_unsaved_work_and_stays_open_until_it_is_saved(ranked, tmp_path):
    window = ranked.window
    for answers in ((None,), (SAVE, None), (SAVE, tmp_path / "no folder" / "work.gpuproj")):
        ranked.do(window.close, *answers)
        assert window.isVisible()
    assert "folder does not exist" in window.message.text
    ranked.do(window.close, SAVE, tmp_path / "work.gpuproj")
    assert not window.isVisible()
    assert load_project(tmp_path / "work.gpuproj").ranking is not None
    assert not recovery_copies()


def test_work_lost_in_a_crash_is_offered_but_not_that_of_an_open_window(ranked, open_window):
    confirm_first(ranked)
    ranked.do(ranked.window.saver.keep_copy)
    assert not open_window().window.saver.offer.text
    ranked.window.shut_down()  # as in a crash, nobody is asked

    later = open_window()
    later.click(later.window.saver.offer.buttons[0])
    assert later.session.study.review == ranked.session.study.review
    assert (later.window.step, later.session.is_unsaved) == (Step.CANDIDATES, True)
    assert len(recovery_copies()) == 1
    later.do(later.window.close, DISCARD)
    QCoreApplication.processEvents()
    assert not recovery_copies()


def test_a_new_version_of_the_table_keeps_choices_and_decisions(ranked, table_file, tmp_path):
    session = ranked.session
    confirm_first(ranked)
    confirmed = session.ranking.table.column("id").cell(session.ranking.rows[0])
    session.update(dataset=session.dataset.with_role("noise", Role.CARRIED))
    header, *lines = table_file.read_text().splitlines()
    (tmp_path / "later.csv").write_text("\n".join([header, "R777,red,13,flat,0,open", *reversed(lines)]))
    ranked.do(ranked.window.opener.choose_file, tmp_path / "later.csv", KEEP)
    assert (len(session.dataset.table), session.dataset.spec("noise").role) == (201, Role.CARRIED)
    assert session.is_out_of_date
    ranked.do(session.run)
    assert session.ranking.table.column("id").cells(session.study.review.rows_marked(Mark.CONFIRMED)).tolist() == [
        confirmed
    ]


def test_decisions_follow_their_rows_when_the_id_column_changes(ranked):
    session = ranked.session
    confirm_first(ranked)
    row = session.ranking.rows[0]
    session.update(dataset=session.dataset.with_role("id", Role.CARRIED))
    ranked.do(session.run)
    assert session.study.review.rows_marked(Mark.CONFIRMED).tolist() == [row]


def test_two_windows_on_one_project_keep_each_others_marks(ranked, open_window, tmp_path):
    ranked.click(ranked.window.save_button, path := tmp_path / "work.gpuproj")
    second = open_window(path)
    for place, driver in enumerate((ranked, second)):
        table = driver.go_to(Step.CANDIDATES).table
        driver.click_cell(table, place, 1)
        driver.press(table, "c")
        driver.click(driver.window.save_button)
    assert "1 decision made elsewhere" in second.window.message.text
    assert len(load_project(path).review.by_row) == len(second.session.study.review.by_row) == 2
    assert not second.session.is_unsaved
