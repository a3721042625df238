"""What the worker is doing, how far it has come, and Cancel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, label
from gpu_desktop.gui.widgets.layout import column, row
from gpu_desktop.gui.widgets.theme import MEDIUM, TINY

_STEPS = 1000


class JobStrip(QWidget):
    """Follows the oldest job with a title among those of the given workers, and hides when there is none."""

    shown = Signal(bool)

    def __init__(self, *workers: Worker) -> None:
        super().__init__()
        self._workers = workers
        self._job: Job | None = None
        self._stage = self._others = ""
        self.stage = ElidedLabel()
        self.left = label(role="muted")
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self.cancel_job, tip="Stop this job (Esc)")
        self.setLayout(row((column(row((self.stage, 1), self.left), self.bar, gap=TINY), 1), self.cancel, gap=MEDIUM))
        for worker in workers:
            worker.changed.connect(self._follow)
            worker.progressed.connect(self._advance)
        self.hide()

    def cancel_job(self) -> None:
        job = self._job
        for worker in self._workers:
            worker.cancel(job)

    def _follow(self) -> None:
        jobs = [job for worker in self._workers for job in worker.jobs if job.title]
        job = jobs[0] if jobs else None
        self._others = f"   Also to do: {jobs[1].title.lower()}" if len(jobs) > 1 else ""
        self._show_stage()
        if job is not self._job:
            self._job = job
            self.setVisible(job is not None)
            self.shown.emit(job is not None)
            if job is not None:
                self._advance(job, 0.0, job.title, "")

    def _advance(self, job: Job, share: float, stage: str, left: str) -> None:
        if job is self._job:
            self.bar.setMaximum(_STEPS if share else 0)  # until there is news, the bar just moves
            self.bar.setValue(round(share * _STEPS))
            self._stage = stage
            self._show_stage()
            self.left.setText(left)

    def _show_stage(self) -> None:
        self.stage.setText(f"{self._stage}…{self._others}")
