"""Working the window as a user would, for the self-test, the tests, the screenshots and the benchmark."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QWidget

from gpu_desktop.gui.shell.application import start_application
from gpu_desktop.gui.shell.preferences import state_kept_in
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.shell.window import MainWindow
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.controls import Picker
from gpu_desktop.gui.widgets.dialogs import Answer, answering

PATIENCE = 600  # seconds; only a hung job takes this long
_CALM = 0.06  # seconds without a job, in which the short timers that start the next one have fired


class DriverError(Exception):
    """The window did not do what was expected of it."""


class Driver:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.session = window, window.session
        self.crashes: list[BaseException] = []
        window.crashes.reported.connect(self.crashes.append)

    def wait_until(self, condition: Callable[[], object], what: str = "") -> None:
        deadline = time.monotonic() + PATIENCE
        loop = QEventLoop()
        while not self.crashes and not condition():
            expect(time.monotonic() < deadline, f"Gave up waiting for {what or 'the window'}.")
            QTimer.singleShot(10, loop, loop.quit)
            loop.exec()
        if self.crashes:
            raise self.crashes.pop()

    def settle(self) -> None:
        """Wait until no job is left."""
        last_busy = time.monotonic()

        def is_calm() -> bool:
            nonlocal last_busy
            if any(worker.busy for worker in self.session.workers):
                last_busy = time.monotonic()
            return time.monotonic() - last_busy > _CALM

        self.wait_until(is_calm, "the jobs to end")

    def click(self, button: QAbstractButton, *answers: Answer, wait: bool = True) -> None:
        """Click a button, with the answers to the questions that follow."""
        expect(button.isVisible() and button.isEnabled(), f'"{button.text().strip()}" cannot be clicked.')
        with answering(*answers):
            _click(button, QPoint(button.height() // 2, button.height() // 2))
            if wait:
                self.settle()

    def do(self, action: Callable[[], object], *answers: Answer) -> None:
        """The same for what a menu item does."""
        with answering(*answers):
            action()
            self.settle()

    def click_cell(self, view: QAbstractItemView, row: int, column: int = 0) -> None:
        index = view.model().index(row, column)
        view.scrollTo(index)
        _click(view.viewport(), view.visualRect(index).center())
        self.settle()

    def click_at(self, widget: QWidget, point: QPoint) -> None:
        _click(widget, point)
        self.settle()

    def press(self, widget: QWidget, keys: str) -> None:
        QTest.keyClicks(widget, keys)
        self.settle()

    def pick(self, picker: Picker, value: object) -> None:
        expect(picker.isVisible() and picker.isEnabled(), f'"{picker.accessibleName()}" cannot be changed.')
        picker.setCurrentIndex(picker.values.index(value))
        picker.activated.emit(picker.currentIndex())
        self.settle()

    def go_to(self, step: Step) -> Tab:
        _click(self.window.steps, self.window.steps.tabRect(step).center())
        self.settle()
        return self.window.tab(step)

    def photograph(self, target: Path) -> None:
        from gpu_desktop.gui.widgets.chart_view import ChartView  # loads numpy, which the window must not wait for

        charts = [view for view in self.window.findChildren(ChartView) if view.isVisible()]
        self.wait_until(lambda: all(view.chart is None or view.is_drawn for view in charts), "the charts")
        expect(self.window.grab().save(str(target)), f"{target.name} was not written.")


@contextmanager
def driven_window(state: Path) -> Iterator[Driver]:
    """Show a window as on a small screen, which keeps its settings in the folder `state`. It has yet to `begin`."""
    with state_kept_in(state):
        start_application()
        window = MainWindow()
        window.resize(1280, 720)
        try:
            with window.crashes.catching():
                driver = Driver(window)
                window.show()
                yield driver
        finally:
            window.hide()
            window.shut_down()


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise DriverError(complaint)


def _click(widget: QWidget, point: QPoint) -> None:
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, point)
