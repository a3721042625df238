"""Opening the window. Qt is imported only once it is known to be able to start."""

from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.gui.shell.system_check import obstacle


def run_window(path: Path | None) -> int:
    """Show the window, with a table or project opened in it, until the user closes it."""
    if message := obstacle():
        raise InputError(message)
    from PySide6.QtCore import QTimer

    from gpu_desktop.gui.shell.application import Application, start_application
    from gpu_desktop.gui.shell.window import MainWindow

    app = start_application()
    window = MainWindow()
    if isinstance(app, Application):
        app.file_offered.connect(window.opener.open_path)
    # Python handles a signal only while it runs, which it does not in an idle window.
    pulse = QTimer(window, interval=300)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    with window.crashes.catching():
        window.show()
        window.begin(path)
        try:
            return app.exec()
        finally:
            window.shut_down()
