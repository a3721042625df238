"""Counting, as the user chooses, which rows their known positives are."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import NoMatchError, match_labels
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.gui.shell.worker import Job, Worker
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
    mended: IdList | None = None  # the IDs as they would match, if none does


def match(dataset: Dataset, progress: Progress) -> Match:
    if dataset.positives is None:
        return Match(0, 0, len(dataset.table))
    try:
        labels = match_labels(dataset, dataset.positives, progress)
    except InputError as error:
        return Match(
            0,
            0,
            len(dataset.table),
            problem=str(error),
            mended=error.mended if isinstance(error, NoMatchError) else None,
        )
    known, negative = int(labels.known.sum()), int(labels.negative.sum())
    unlabeled = len(dataset.table) - known - negative
    known += len(labels.new_rows or ())
    return Match(known, negative, unlabeled, labels.unmatched, labels.repeated, labels.notes)


class Matcher(QObject):
    matched = Signal(object)

    def __init__(self, parent: QObject, worker: Worker) -> None:
        super().__init__(parent)
        self._worker = worker
        self._dataset: Dataset | None = None
        self._job: Job | None = None

    def follow(self, dataset: Dataset | None) -> None:
        if dataset is self._dataset:
            return
        self._dataset = dataset
        self._worker.cancel(self._job)
        if dataset is not None:
            self._job = self._worker.start(Job("", lambda progress: match(dataset, progress), self.matched.emit))
