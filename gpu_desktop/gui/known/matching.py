"""Counting, as the user chooses, which rows their known positives are."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from gpu_desktop.analysis.task import Task
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.worker import Job, Worker
from gpu_desktop.tables.labels import match_labels
from gpu_desktop.tables.options import Note


@dataclass(frozen=True)
class Match:
    known: int
    negative: int
    unlabeled: int
    unmatched: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    problem: str = ""  # why no match could be tried


def match(task: Task, progress: Progress) -> Match:
    if task.positives is None:
        return Match(0, 0, len(task.table))
    try:
        labels = match_labels(task.table, task.columns, task.positives, progress)
    except InputError as error:
        return Match(0, 0, len(task.table), problem=str(error))
    known, negative = int(labels.known.sum()), int(labels.negative.sum())
    unlabeled = len(labels.table) - known - negative
    return Match(known, negative, unlabeled, tuple(labels.unmatched), tuple(labels.repeated), tuple(labels.notes))


class Matcher(QObject):
    matched = Signal(object)

    def __init__(self, parent: QObject, worker: Worker) -> None:
        super().__init__(parent)
        self._worker = worker
        self._task: Task | None = None
        self._job: Job | None = None

    def follow(self, task: Task | None) -> None:
        if task is self._task:
            return
        self._task = task
        self._worker.cancel(self._job)
        if task is not None:
            self._job = self._worker.start(Job("", lambda progress: match(task, progress), self.matched.emit))
