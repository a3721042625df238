from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.data.column_model import MISSING
from gpu_desktop.gui.steps.data.reading_form import ReadingDialog
from gpu_desktop.gui.steps.data.table_page import NOTES, ROWS
from gpu_desktop.tables.columns.spec import Kind, Role


def opened(open_window, path, text=None):
    if text is not None:
        path.write_text(text, encoding="utf-8")
    driver = open_window(path)
    return driver, driver.window.tab(Step.DATA).page


def test_a_pasted_table_can_be_read_again_without_a_header(driver):
    QApplication.clipboard().setText("name\tsize\nab\t1\ncd\t2\nef\t4\n")
    tab = driver.window.tab(Step.DATA)
    driver.click(tab.welcome.paste)
    assert driver.session.dataset.table.names == ["name", "size"]
    tab.page.views.setCurrentIndex(ROWS)
    driver.do(lambda: tab.page.preview.form.fields["header_row"].setValue(0))
    assert tab.page.preview.model.index(0, 0).data() == "name"
    driver.click(tab.page.preview.guess_again)
    assert len(driver.session.dataset.table) == 3


def test_skipped_rows_are_counted_and_shown(open_window, tmp_path):
    rows = "".join(f"s{row};{row},5;a\n" for row in range(20))
    _, page = opened(open_window, tmp_path / "lab.csv", f"Lab report\nsample;gold;rock\n{rows}")
    assert "semicolon-separated" in page.facts.text()
    assert "1 row skipped" in page.facts.text()
    page.views.setCurrentIndex(NOTES)
    assert page.skipped.model().index(0, 2).data() == "Lab report"


def test_reading_again_keeps_the_users_choices_but_not_the_old_guesses(open_window, tmp_path):
    rows = "".join(f"{row % 7},{row % 3},café\n" for row in range(30))
    driver, page = opened(open_window, tmp_path / "t.csv", f"a,b,c\n{rows}")
    driver.pick(page.panel.kind, Kind.CATEGORY)
    page.views.setCurrentIndex(ROWS)
    driver.pick(page.preview.form.fields["encoding"], "cp1252")
    dataset = driver.session.dataset
    assert (dataset.table.column("c").cell(0), dataset.spec("a").kind) == ("cafÃ©", Kind.CATEGORY)


def test_an_open_question_is_asked_and_answered_in_the_banner(open_window, tmp_path):
    rows = "".join(f"0{row % 9 + 1}/0{row % 4 + 1}/2024,{row % 5}\n" for row in range(30))
    driver, page = opened(open_window, tmp_path / "t.csv", f"paid,size\n{rows}")
    question = driver.session.dataset.spec("paid").question
    assert question.text in page.banner.text
    driver.click(page.banner.buttons[1])
    assert driver.session.dataset.spec("paid").date_order == question.answers[1].value
    assert not page.banner.text


def test_many_columns_change_at_once(open_window, table_file):
    driver, page = opened(open_window, table_file)
    page.search.setText("s")
    page.columns.selectAll()
    assert page.panel.role.values == [Role.FEATURE, Role.CARRIED]
    driver.pick(page.panel.role, Role.CARRIED)
    assert [spec.name for spec in driver.session.dataset.features] == ["colour"]


def test_a_missing_marker_is_offered_with_its_count_and_leaves_the_bins(open_window, tmp_path, qtbot):
    rows = "".join(f"{-9999 if row < 4 else row % 3},{'ab'[row % 2]}\n" for row in range(40))
    driver, page = opened(open_window, tmp_path / "t.csv", f"depth,rock\n{rows}")
    page.columns.selectRow(1)
    driver.click(page.banner.buttons[0])
    box = page.panel.markers["-9999"]
    assert ("4 cells" in box.text(), box.isChecked()) == (True, False)
    driver.click(box)
    assert page.panel.bars.bars == [("up to 0", 12), ("0 to 1", 12), ("over 1", 12)]
    qtbot.keyClicks(page.panel.new_marker, "2")
    qtbot.keyClick(page.panel.new_marker, Qt.Key.Key_Return)
    driver.settle()
    assert page.model.index(0, MISSING).data() == "16"


def test_markup_in_a_header_stays_text_in_its_tooltip(open_window, tmp_path):
    _, page = opened(open_window, tmp_path / "t.csv", "<b>a</b>,b\n1,2\n3,5\n")
    assert "&lt;b&gt;a" in page.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_a_file_that_guessing_cannot_read_can_be_read_another_way(driver, tmp_path):
    (tmp_path / "t.csv").write_text("\n".join(["a,b", *["1,2", "3,4", "5,6,7,8"] * 20]))
    driver.do(driver.window.opener.choose_file, tmp_path / "t.csv")
    assert not driver.session.is_open
    driver.click(driver.window.message.buttons[0])
    dialog = driver.window.findChild(ReadingDialog)
    driver.pick(dialog.form.fields["separator"], "")
    driver.click(dialog.retry)
    assert len(driver.session.dataset.columns) == 1
