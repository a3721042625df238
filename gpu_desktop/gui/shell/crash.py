"""An unexpected error, from any thread: a line in the log, and a calm dialog."""

import logging
import platform
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.base.errors import InputError
from gpu_desktop.gui.shell.preferences import state_folder
from gpu_desktop.gui.widgets.controls import button, label
from gpu_desktop.gui.widgets.icons import IconView
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM

LARGEST_LOG = 1_000_000  # bytes


def describe(error: BaseException) -> str:
    """Say what kind of error it was and where. Its message is left out, since that may quote the user's cells."""
    lines = [f"{NAME} {VERSION}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"]
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    for each in reversed(chain):
        lines.append(type(each).__qualname__)
        for frame, line in traceback.walk_tb(each.__traceback__):
            lines.append(f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_qualname}")
    return "\n".join(lines)


def write_log(details: str) -> Path | None:
    """Add an error to the log and return the log's path, or None if it cannot be written."""
    path = state_folder() / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(RotatingFileHandler(path, maxBytes=LARGEST_LOG, backupCount=1, encoding="utf-8")) as log:
            log.emit(logging.makeLogRecord({"msg": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC\n{details}\n"}))
    except OSError:
        return None
    return path


class CrashDialog(QDialog):
    def __init__(self, parent: QWidget, details: str, log: Path | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(NAME)
        self.details = QPlainTextEdit(details, readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details of the error")
        self.copy = button("Copy details", lambda: QApplication.clipboard().setText(details), "copy")
        go_on = button("Continue", self.accept, role="primary")
        go_on.setDefault(True)
        advice = (
            "This is a fault in the program, not in your data. Your work is still here: save the project, then try "
            "again. If you report the fault, add the details below. They hold nothing from your table."
        )
        self.setLayout(
            column(
                row(IconView("warning", "warn", 28), label("That step did not finish", "title"), STRETCH),
                label(advice, wrap=True),
                (self.details, 1),
                label(f"Also written to {log}" if log else "The log file could not be written.", "small", wrap=True),
                row(self.copy, STRETCH, go_on),
                gap=MEDIUM,
                margin=HUGE,
            )
        )
        self.resize(620, 420)
        go_on.setFocus()


class CrashReporter(QObject):
    """Brings uncaught errors to the window's thread, and shows one dialog at a time."""

    reported = Signal(object)
    refused = Signal(str)  # an InputError that no job caught is still only bad input
    _caught = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.dialog: CrashDialog | None = None
        self._caught.connect(self.report, Qt.ConnectionType.QueuedConnection)

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.refused.emit(str(error))
            return
        details = describe(error)
        log = write_log(details)
        if self.dialog is None or not self.dialog.isVisible():
            self.dialog = CrashDialog(self._window, details, log)
            self.dialog.open()
            self.reported.emit(error)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Take the errors that no code catches, in slots and in threads."""
        before = sys.excepthook, threading.excepthook
        sys.excepthook = lambda kind, error, trace: self._caught.emit(error)
        threading.excepthook = lambda details: self._caught.emit(details.exc_value)
        try:
            yield
        finally:
            sys.excepthook, threading.excepthook = before
