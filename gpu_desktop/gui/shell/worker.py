"""Slow work on a thread of its own, so that the window never waits for it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Literal

from PySide6.QtCore import QObject, Qt, QThread, Signal

from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import Progress, time_left

Outcome = Literal["done", "failed", "cancelled"]

_STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 kB, too little to import SciPy
_VISIBLE_STEP = 0.002
_LONGEST_HOLD = 0.3
_may_work = threading.Event()
_may_work.set()


@contextmanager
def workers_held() -> Iterator[None]:
    """Hold every job at its next check, so that a short piece of the window's own work need not share the GIL."""
    _may_work.clear()
    try:
        yield
    finally:
        _may_work.set()


@dataclass(eq=False)
class Job:
    """`work` runs on the worker's thread, on frozen inputs, and touches no widget. The rest runs on the window's.

    Exactly one of `done`, `failed` and `cancelled` is called. Without `failed`, the window shows the message.
    """

    title: str  # "Reading the table"; a job without one shows no progress and has no Cancel
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None = None
    failed: Callable[[Exception], object] | None = None
    cancelled: Callable[[], object] | None = None
    partial: Callable[[Any], object] | None = None  # gets what `work` passes to `send`
    key: str = ""  # a new job cancels any earlier one with its key
    lasting: bool = False  # whether it goes on when other work is opened
    outcome: Outcome | None = field(default=None, init=False)
    _thread: _JobThread | None = field(default=None, init=False, repr=False)

    def send(self, result: Any) -> None:
        """Hand a partial result to the window, from inside `work`."""
        if self._thread is not None:
            self._thread.sent.emit(self, result)


class Worker(QObject):
    """Runs jobs one after another."""

    changed = Signal()  # a job was added or has ended
    progressed = Signal(object, float, str, str)  # the job, the share done, the stage, the time left in words
    refused = Signal(str)  # bad input, in a job with no `failed` of its own
    crashed = Signal(object)  # any other exception

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []  # those not yet ended, oldest first
        self._thread = _JobThread(self)
        self._thread.setStackSize(_STACK_BYTES)
        queued = Qt.ConnectionType.QueuedConnection
        self._thread.moved.connect(self._on_moved, queued)
        self._thread.sent.connect(self._on_sent, queued)
        self._thread.returned.connect(self._on_returned, queued)
        self._thread.raised.connect(self._on_raised, queued)
        self._closed = False

    @property
    def busy(self) -> bool:
        return bool(self.jobs)

    @property
    def working(self) -> bool:
        """Whether the thread is at work, if only on a cancelled job that has yet to notice."""
        return self._thread.working

    def find(self, key: str) -> Job | None:
        return next((job for job in self.jobs if job.key == key), None)

    def start(self, job: Job) -> Job:
        if job.key:
            self.cancel(self.find(job.key))
        self.jobs.append(job)
        if self._closed:
            self.cancel(job)
            return job
        job._thread = self._thread
        self._thread.waiting.put(job)
        self._thread.start()
        self.changed.emit()
        return job

    def cancel(self, job: Job | None) -> None:
        """End the job at once. Its work stops at the next check, and whatever it still returns is dropped."""
        if job is not None and job in self.jobs:
            self._end(job, "cancelled", job.cancelled)

    def cancel_all(self, but_lasting: bool = False) -> None:
        for job in reversed(self.jobs[:]):
            if not (but_lasting and job.lasting):
                self.cancel(job)

    def show_refusal(self, error: Exception) -> None:
        """Have the window show the message of bad input. Any other error reaches the crash dialog by itself."""
        if isinstance(error, InputError):
            self.refused.emit(str(error))

    def shut_down(self) -> None:
        """Cancel everything, and wait for the thread to end."""
        self._closed = True
        self.cancel_all()
        self._thread.waiting.put(None)
        self._thread.wait()

    def _on_moved(self, job: Job, share: float, stage: str, left: str) -> None:
        if job.outcome is None:
            self.progressed.emit(job, share, stage, left)

    def _on_sent(self, job: Job, result: Any) -> None:
        if job.outcome is None and job.partial is not None:
            job.partial(result)

    def _on_returned(self, job: Job, boxed: list[Any]) -> None:
        if job.outcome is None:
            self._end(job, "done", job.done, boxed.pop())

    def _on_raised(self, job: Job, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.cancel(job)
        elif job.outcome is None:
            self._end(job, "failed", job.failed or self.show_refusal, error)
            if not isinstance(error, InputError):
                self.crashed.emit(error)

    def _end(self, job: Job, outcome: Outcome, callback: Callable[..., object] | None, *values: Any) -> None:
        job.outcome = outcome
        self.jobs.remove(job)
        # A job that sends partial results refers to itself, which would keep its inputs alive.
        job.work, job.done, job.failed, job.cancelled, job.partial = _nothing, None, None, None, None
        try:
            if callback is not None:
                callback(*values)
        finally:
            self.changed.emit()


class _JobThread(QThread):
    moved = Signal(object, float, str, str)
    sent = Signal(object, object)
    returned = Signal(object, object)
    raised = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: SimpleQueue[Job | None] = SimpleQueue()
        self.working = False

    def run(self) -> None:
        while (job := self.waiting.get()) is not None:
            self.working = True
            self._perform(job)
            self.working = False

    def _perform(self, job: Job) -> None:
        began, shown_share, shown_stage = time.monotonic(), 0.0, job.title

        def report(share: float, stage: str | None) -> None:
            nonlocal shown_share, shown_stage
            if share - shown_share >= _VISIBLE_STEP or stage not in (None, shown_stage):
                shown_share, shown_stage = max(share, shown_share), stage or shown_stage
                self.moved.emit(job, shown_share, shown_stage, time_left(shown_share, time.monotonic() - began))

        def is_cancelled() -> bool:
            if not _may_work.is_set():
                _may_work.wait(_LONGEST_HOLD)
            return job.outcome is not None

        try:
            self.returned.emit(job, [job.work(Progress(report, is_cancelled))])
        except MemoryError:
            advice = "Close other programs, or use fewer rows or columns, and try again."
            self.raised.emit(job, InputError(f"The computer ran out of memory. {advice}"))
        except Exception as error:  # noqa: BLE001  (handed to the window, which shows it)
            self.raised.emit(job, error)


def _nothing(progress: Progress) -> None:
    """The work of a job that has ended."""
