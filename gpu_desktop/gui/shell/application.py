"""The Qt application, set up for this product."""

import signal
import sys
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.gui.shell.system_check import is_wine
from gpu_desktop.gui.widgets.icons import app_icon
from gpu_desktop.gui.widgets.theme import theme

# Each call from Qt into Python waits this long for a busy worker, and one repaint makes hundreds of them.
SWITCH_SECONDS = 0.0002


class Application(QApplication):
    file_offered = Signal(object)  # macOS hands over a double-clicked file as an event, not as an argument

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_offered.emit(Path(event.file()))
            return True
        return super().event(event)


def start_application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        _create_qt_classes()
        if is_wine():
            QApplication.setDesktopSettingsAware(False)  # wine 8 lacks a call by which Qt reads them
        app = Application(["gpu-desktop"])
        sys.setswitchinterval(SWITCH_SECONDS)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler cannot run while Qt waits for events
    app.setApplicationName(NAME)
    app.setApplicationVersion(VERSION)
    app.setDesktopFileName("gpu-desktop")
    app.setWindowIcon(app_icon())
    theme().apply()
    return app


def _create_qt_classes() -> None:
    """PySide creates a class when it is first named, and can crash if a worker's import does so during a repaint.

    PYSIDE6_OPTION_LAZY would come too late in the frozen app, which imports QtCore before any code of ours.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)
