"""The stages of the run so far."""

from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.widgets.controls import ElidedLabel
from gpu_desktop.gui.widgets.icons import IconView
from gpu_desktop.gui.widgets.layout import clear, column, row
from gpu_desktop.gui.widgets.theme import LARGE, TINY


class StageList(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.names: list[str] = []
        self._worker = worker
        self._job: Job | None = None
        self._marks: list[IconView] = []
        self._list = column(gap=TINY)
        self.setLayout(self._list)
        worker.changed.connect(self._follow)
        worker.progressed.connect(self._advance)
        self._follow()

    def _follow(self) -> None:
        job = self._worker.find("run")
        self.setVisible(job is not None)
        if job is not self._job:
            self._job, self.names, self._marks = job, [], []
            clear(self._list)

    def _advance(self, job: Job, share: float, stage: str, left: str) -> None:
        if job is not self._job or stage in self.names:
            return
        for mark in self._marks:
            mark.use("check", "good")
        self.names.append(stage)
        self._marks.append(IconView("clock", "accent", LARGE))
        self._list.addLayout(row(self._marks[-1], (ElidedLabel(stage), 1)))
