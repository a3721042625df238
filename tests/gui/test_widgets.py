import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import Picker
from gpu_desktop.gui.widgets.dialogs import ask
from gpu_desktop.gui.widgets.job_strip import JobStrip
from gpu_desktop.gui.widgets.messages import without_flags


@pytest.mark.parametrize(("key", "answer"), [(Qt.Key.Key_Return, "Save"), (Qt.Key.Key_Escape, None)])
def test_a_question_is_answered_by_its_keys(qtbot, key, answer):
    QTimer.singleShot(0, lambda: qtbot.keyClick(QApplication.activeModalWidget(), key))
    assert ask(None, "Save?", "Or lose it.", ["Save", "Drop"]) == answer


def test_an_arrow_key_opens_a_list_without_applying_a_value(qtbot):
    picker = Picker("Used as", {1: "Feature", 2: "Label"})
    qtbot.addWidget(picker)
    picker.show()
    with qtbot.assertNotEmitted(picker.activated):
        qtbot.keyClick(picker, Qt.Key.Key_Down)
    assert (picker.value, picker.view().isVisible()) == (1, True)
    picker.hidePopup()


def test_hints_for_the_command_line_stay_out_of_the_window():
    assert without_flags("Read (in part) as plain text (--quotes no).") == "Read (in part) as plain text."


def test_a_job_that_waits_for_another_is_named(session, qtbot):
    strip = JobStrip(session.worker)
    qtbot.addWidget(strip)
    for title in ("Comparing methods", "Saving the report"):
        session.worker.start(Job(title, lambda progress: None))
    assert strip.stage.text().startswith("Comparing methods")
    assert "saving the report" in strip.stage.text()
