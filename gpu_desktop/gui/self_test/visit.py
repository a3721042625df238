"""What the parts of the self-test share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.self_test.driver import Driver, expect
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.steps.candidates.tab import CandidatesTab
from gpu_desktop.gui.steps.run.tab import RunTab

T = TypeVar("T", bound=QWidget)


class Visit:
    def __init__(self, driver: Driver, folder: Path) -> None:
        self._driver, self._window, self._session, self._folder = driver, driver.window, driver.session, folder

    def _run(self) -> None:
        self._driver.click(self._tab(Step.RUN, RunTab).run_button)
        self._expect(self._window.step is Step.CANDIDATES, "The run gave no list.")

    def _export_list(self, name: str) -> None:
        exports = self._tab(Step.CANDIDATES, CandidatesTab).exports
        self._driver.click(exports.export_button)
        assert exports.dialog is not None
        self._driver.pick(exports.dialog.format, Path(name).suffix)
        self._write(exports.dialog.accept, name)

    def _tab(self, step: Step, kind: type[T]) -> T:
        tab = self._driver.go_to(step)
        assert isinstance(tab, kind)
        return tab

    def _write(self, action: Callable[[], object], name: str, *first_answers: Path) -> None:
        target = self._folder / name
        target.unlink(missing_ok=True)  # left by an earlier self-test, it would pass for ours
        self._driver.do(action, *first_answers, target)
        self._expect(target.is_file() and target.stat().st_size, f"{name} was not written.")

    def _photograph(self, name: str) -> None:
        self._driver.photograph(self._folder / f"{name}.png")

    def _expect(self, condition: object, complaint: str) -> None:
        expect(condition, f"{complaint} {self._window.message.text}".strip())
