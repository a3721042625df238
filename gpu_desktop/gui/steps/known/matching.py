"""Counting, as the user chooses, which rows their known positives are."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import match_labels
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.options import Note

_MOST_TRIED = 8  # columns in which IDs that were not found are looked for


@dataclass(frozen=True)
class Match:
    known: int
    negative: int
    unlabeled: int
    unmatched: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    problem: str = ""  # why no match could be tried
    elsewhere: str | None = None  # a column that has the IDs, if the chosen one has none of them


def match(dataset: Dataset, progress: Progress) -> Match:
    found = _count(dataset, progress)
    if found.known or not isinstance(dataset.positives, IdList):
        return found
    hits = {
        name: _count(replace(dataset, positives=replace(dataset.positives, column=name)), progress).known
        for name in _naming_columns(dataset)
    }
    return replace(found, elsewhere=max(hits, key=hits.__getitem__)) if any(hits.values()) else found


def _naming_columns(dataset: Dataset) -> list[str]:
    """Return the columns with about a value for each row, first those that are no features."""
    pairs = zip(dataset.columns, dataset.table.columns, strict=True)
    specs = [spec for spec, cells in pairs if len(cells.texts) > len(dataset.table) / 2]
    return [spec.name for spec in sorted(specs, key=lambda spec: spec.role is Role.FEATURE)][:_MOST_TRIED]


def _count(dataset: Dataset, progress: Progress) -> Match:
    if dataset.positives is None:
        return Match(0, 0, len(dataset.table))
    try:
        labels = match_labels(dataset, dataset.positives, progress)
    except InputError as error:
        return Match(0, 0, len(dataset.table), problem=str(error))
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
