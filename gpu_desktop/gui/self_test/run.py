"""`gpu-desktop --self-test`: proof that this installation can do everything, through the real window."""

import os
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.base.errors import InputError
from gpu_desktop.gui.shell.system_check import has_display, obstacle

LOG_NAME = "self-test.log"


def run_self_test(folder: Path | None) -> int:
    """Return 0 if all went well, else 1. `folder` gets the exports, a picture of each tab and the log."""
    with TemporaryDirectory(prefix="gpu-desktop-", ignore_cleanup_errors=True) as scratch:
        log = _Log(folder or Path(scratch))
        log.write(f"{NAME} {VERSION} self-test")
        if not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
            log.write("There is no display, so the window is drawn off screen.")
        if problem := obstacle():
            log.write(f"FAILED: {problem}")
            return 1
        try:
            _drive_window(log, Path(scratch))
        except Exception:  # noqa: BLE001  (whatever it was, it is the verdict)
            log.write(f"{traceback.format_exc()}FAILED")
            return 1
        log.write("PASSED")
        return 0


class _Log:
    """Goes to a file as well, since a windowed program on Windows has nowhere to print."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / LOG_NAME).write_text("", encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error

    def write(self, line: str) -> None:
        with (self.folder / LOG_NAME).open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")
        if sys.stdout is not None:
            print(line, flush=True)


def _drive_window(log: _Log, scratch: Path) -> None:
    from gpu_desktop.gui.self_test.driver import driven_window

    with driven_window(scratch / "state") as driver:
        driver.do(driver.window.begin)
        from gpu_desktop.gui.self_test.tour import Tour  # only now, so that the libraries load as they do for a user

        Tour(driver, log.folder).take(log.write)
