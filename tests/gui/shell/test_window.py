import csv
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QWidget,
)

from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.charts.palette import DARK
from gpu_desktop.engines.baselines.pnb import PNB
from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.gui.shell import system_check
from gpu_desktop.gui.shell.preferences import recent_files, state_folder
from gpu_desktop.gui.shell.saving import DISCARD
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.dialogs import answering
from gpu_desktop.gui.widgets.theme import theme
from gpu_desktop.tables.samples import SAMPLES
from tests.gui.conftest import mark_known


@pytest.fixture
def endless_run(open_window, table_file, monkeypatch):
    """A window in the middle of a run that only a cancel can end."""
    began = threading.Event()

    def learn(self, training, seed, progress):
        began.set()
        while True:
            progress.check()
            time.sleep(0.005)

    monkeypatch.setattr(PNB, "learn", learn)
    driver = open_window(table_file)
    mark_known(driver)
    driver.session.update_settings(method="pnb")
    tab = driver.go_to(Step.RUN)
    driver.click(tab.run_button, wait=False)
    driver.wait_until(lambda: began.is_set() and len(tab.stages.names) > 1)
    return driver


def drop(driver, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    driver.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))
    driver.settle()


def test_five_clicks_lead_from_a_file_to_the_list_that_the_analysis_gives(driver, table_file, tmp_path):
    window = driver.window
    driver.click(window.tab(Step.DATA).welcome.open, table_file)
    driver.click(window.next)
    source = window.tab(Step.KNOWN).column
    driver.click_cell(source.values, source.shown_values.index("known"))
    driver.click(window.next)
    driver.click(window.tab(Step.RUN).run_button)
    assert window.step is Step.CANDIDATES

    exports = window.tab(Step.CANDIDATES).exports
    driver.click(exports.export_button)
    driver.pick(exports.dialog.format, ".csv")
    driver.do(exports.dialog.accept, tmp_path / "list.csv")
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        exported = [line["id"] for line in csv.DictReader(file)]
    expected, _ = rank(driver.session.dataset, driver.session.study.settings)
    assert expected.settings.method == "auto"
    assert exported == [f"R{row:03}" for row in expected.rows]
    assert recent_files() == [table_file]


def test_one_click_opens_each_sample_ready_to_run(driver):
    for sample in SAMPLES:
        driver.click(driver.window.tab(Step.DATA).welcome.samples[sample.name])
        tab, dataset = driver.window.tab(Step.RUN), driver.session.dataset
        assert tab.run_button.isVisible()
        assert int(tab.counts.known.text()) >= 15
        assert not {sample.truth_column, sample.label_column, sample.id_column} & {
            spec.name for spec in dataset.features
        }
        driver.do(driver.window.opener.close)


def test_a_tab_says_what_it_waits_for_and_leads_there(driver, table_file):
    tab = driver.go_to(Step.CANDIDATES)
    assert tab.empty.title.text() == "No table yet"
    drop(driver, table_file)
    driver.go_to(Step.CANDIDATES)
    assert tab.empty.title.text() == "No known positives yet"
    driver.click(tab.empty.button)
    assert driver.window.step is Step.KNOWN
    assert not driver.window.next.isEnabled()


def test_a_file_dropped_on_the_second_step_gives_the_known_positives(open_window, table_file, tmp_path):
    driver = open_window(table_file)
    (tmp_path / "ids.txt").write_text("R001\nR002\nR003\nR999\n")
    tab = driver.go_to(Step.KNOWN)
    drop(driver, tmp_path / "ids.txt")
    assert (tab.counts.known.text(), tab.unmatched.ids) == ("3", ("R999",))
    assert tmp_path / "ids.txt" in driver.session.inputs


def test_a_changed_setting_marks_the_list_as_out_of_date_until_it_is_run_again(ranked):
    ranked.go_to(Step.RUN).form.fields["seed"].setValue(7)
    banner = ranked.go_to(Step.CANDIDATES).out_of_date
    assert "out of date" in banner.text
    ranked.click(banner.buttons[0])
    assert (banner.text, ranked.session.ranking.settings.seed) == ("", 7)


def test_every_method_gets_a_form_whose_values_it_accepts(ranked):
    tab = ranked.go_to(Step.RUN)
    ranked.click(tab.settings.toggle)
    for name, engine in ENGINES.items():
        ranked.click(tab.methods.radios[name], wait=False)
        assert list(tab.form.fields) == [*(setting.name for setting in engine.settings), "seed"]
        assert ranked.session.study.settings.options == {}
        for field in tab.form.fields.values():
            if isinstance(field, QComboBox):
                assert field.value is not None
                field.setCurrentIndex((field.currentIndex() + 1) % field.count())
                field.activated.emit(field.currentIndex())
            else:
                field.setValue(field.maximum() if field.value() < field.maximum() else field.minimum())
        options = ranked.session.study.settings.options
        assert len(options) == len(engine.settings)
        engine(**options).check_settings()


def test_cancel_hands_the_window_back_and_stops_the_work(endless_run):
    window, session = endless_run.window, endless_run.session
    assert window.strip.stage.text().startswith("Learning")
    endless_run.click(window.strip.cancel, wait=False)
    assert window.tab(Step.RUN).run_button.isEnabled()
    assert not window.strip.isVisible()
    endless_run.wait_until(lambda: not session.worker.working)
    assert session.study.ranking is None


def test_closing_in_mid_run_ends_the_work(endless_run):
    with answering(DISCARD):
        assert endless_run.window.close()
    assert not endless_run.session.worker.working


def test_bad_input_gets_a_message_and_costs_nothing(ranked, tmp_path):
    study = ranked.session.study
    (tmp_path / "empty.csv").touch()
    (tmp_path / "broken.gpuproj").write_text("no zip")
    for name in ("empty.csv", "broken.gpuproj", "absent.csv"):
        ranked.do(ranked.window.opener.choose_file, tmp_path / name)
        assert name in ranked.window.message.text
        assert ranked.session.study is study
    source = ranked.go_to(Step.KNOWN).column
    ranked.click_cell(source.values, source.shown_values.index("open"))
    tab = ranked.go_to(Step.RUN)
    ranked.click(tab.run_button)
    assert "no unlabeled rows" in ranked.window.message.text
    assert tab.run_button.isEnabled()


@pytest.mark.parametrize("in_job", [True, False])
def test_an_unexpected_error_is_shown_and_logged_without_the_users_cells(driver, in_job):
    cell = "Jane's diagnosis"

    def fail(progress=None):
        raise KeyError(cell)

    crashes = driver.window.crashes
    with crashes.catching(), pytest.raises(KeyError):
        if in_job:
            driver.session.worker.start(Job("Work", fail))
        else:
            threading.Thread(target=fail).start()
        driver.wait_until(lambda: False)
    driver.click(crashes.dialog.copy)
    for details in (QApplication.clipboard().text(), (state_folder() / "errors.log").read_text()):
        assert "KeyError" in details
        assert "fail" in details
        assert cell not in details


def test_every_step_fits_a_small_screen_names_its_controls_and_keeps_markup_as_text(ranked):
    window = ranked.window
    for step in Step:
        ranked.go_to(step)
        assert window.minimumSizeHint().width() <= 1280, step
        assert window.minimumSizeHint().height() <= 660, step  # the rest is for the title bar and the dataset bar
    for widget in window.findChildren(QWidget):
        is_part = isinstance(widget, QHeaderView) or any(
            isinstance(owner, QComboBox | QAbstractSpinBox | QAbstractScrollArea)
            for owner in (widget.parent(), widget.parent().parent())
        )
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not is_part:
            assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
        if isinstance(widget, QLabel):
            assert widget.textFormat() != Qt.TextFormat.AutoText, widget.text()


def test_the_keyboard_alone_leads_to_a_run(open_window, table_file, qtbot):
    driver = open_window(table_file)
    window = driver.window
    window.activateWindow()
    driver.wait_until(window.isActiveWindow)

    def tab_to(widget):
        for _ in range(30):
            if not widget.hasFocus():
                qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert widget.hasFocus()

    def press(*keys):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key)
        driver.settle()

    tab_to(window.next)
    press(Qt.Key.Key_Return)
    tab_to(window.tab(Step.KNOWN).column.values)
    press(Qt.Key.Key_Down, Qt.Key.Key_Space)
    assert driver.session.dataset.positives.positive == ("known",)
    tab_to(window.next)
    press(Qt.Key.Key_Space)
    assert window.tab(Step.RUN).run_button.hasFocus()
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert driver.session.is_running
    press(Qt.Key.Key_Escape)
    assert driver.session.study.ranking is None


def test_size_and_theme_are_remembered(open_window):
    first = open_window().window
    first.resize(first.width(), 650)
    theme().set_mode("dark")
    first.close()
    second = type(first)()
    assert (second.height(), theme().mode, theme().palette) == (650, "dark", DARK)
    assert QApplication.palette().window().color().name() == DARK.background
    second.deleteLater()


def test_the_window_shows_before_the_numerical_libraries_load(tmp_path):
    script = """
import pathlib, sys
from gpu_desktop.gui.shell import app
from gpu_desktop.gui.self_test import run as self_test
assert "PySide6" not in sys.modules
from gpu_desktop.gui.shell import application
from gpu_desktop.gui.shell import preferences
from gpu_desktop.gui.shell import window
with preferences.state_kept_in(pathlib.Path(sys.argv[1])):
    application.start_application()
    shown = window.MainWindow()
    shown.show()
    shown.grab()
print(sorted({"numpy", "pandas", "sklearn", "matplotlib"} & set(sys.modules)))
"""
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == "[]"


def test_loading_the_tabs_creates_no_qt_class(tmp_path):
    script = """
import pathlib, sys
from PySide6 import QtCore, QtGui, QtWidgets
from gpu_desktop.gui.self_test.driver import driven_window
def created():
    return {name for module in (QtCore, QtGui, QtWidgets) for name in vars(module)}
with driven_window(pathlib.Path(sys.argv[1])) as driver:
    before = created()
    driver.do(driver.window.begin)
    assert "gpu_desktop.gui.steps.candidates.tab" in sys.modules
print(sorted(created() - before))
"""
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == "[]"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack them")
def test_a_missing_library_or_display_is_named(monkeypatch):
    assert "no screen" in system_check.obstacle({})
    monkeypatch.setattr(system_check, "_loads", lambda library: "cursor" not in library)
    assert "sudo apt install libxcb-cursor0\n" in system_check.obstacle({"DISPLAY": ":7"})
    assert system_check.obstacle({"QT_QPA_PLATFORM": "offscreen"}) == ""
