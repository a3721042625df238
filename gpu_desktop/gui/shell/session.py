"""The state that the tabs observe, and the actions that several of them need.

The window exists before the numerical libraries are loaded, so this module imports them only inside its methods.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.widgets.messages import Level, Offer

if TYPE_CHECKING:
    from gpu_desktop.analysis.rank.fitting import Fitted
    from gpu_desktop.analysis.rank.listing import Listing
    from gpu_desktop.analysis.rank.result import Ranking
    from gpu_desktop.analysis.rank.stages import Stages
    from gpu_desktop.analysis.study import Study
    from gpu_desktop.dataset.dataset import Dataset


class Step(IntEnum):
    DATA = 0
    KNOWN = 1
    RUN = 2
    CANDIDATES = 3
    MODEL = 4
    COMPARE = 5


class Session(QObject):
    """One window's work. It changes by `update`, or silently by `keep`, which replaces the study."""

    changed = Signal()  # the study, its live model, or whether it is saved or being ranked
    replaced = Signal()  # other work was opened; comes before its `changed`
    notified = Signal(str, str, object)  # a message for the bar above the tabs, its level, its offers
    step_requested = Signal(int)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)  # slow jobs, one after another
        self.lookups = Worker(self)  # quick ones, which must not wait for those
        self.inquiries = Worker(self)  # look-ups that can take seconds, which the quick ones must not wait for
        self.saves = Worker(self)  # saving waits for nothing
        self.is_open = False
        self.project_path: Path | None = None
        self._stages: Stages | None = None
        self._study: Study | None = None
        self._saved: Study | None = None
        self._model_users: list[Callable[[Fitted], object]] = []
        for worker in self.workers:
            worker.refused.connect(self.refuse)

    @property
    def workers(self) -> tuple[Worker, ...]:
        return self.worker, self.lookups, self.inquiries, self.saves

    @property
    def study(self) -> Study:
        assert self._study is not None, "no table is open"
        return self._study

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def ranking(self) -> Ranking:
        assert self.study.ranking is not None, "nothing has been ranked"
        return self.study.ranking

    @property
    def title(self) -> str:
        return self.dataset.table.name if self.project_path is None else self.project_path.name

    @property
    def stem(self) -> str:
        """A start for the names of the files that are made from this work."""
        return re.sub(r'[\\/:*?"<>|]', "-", Path(self.title.removesuffix(".gz").replace("/", "-")).stem)

    @property
    def is_unsaved(self) -> bool:
        return self._study is not self._saved

    @property
    def is_running(self) -> bool:
        return self.worker.find("run") is not None

    @property
    def is_out_of_date(self) -> bool:
        return self.is_open and self.study.ranking_is_stale

    @property
    def stages(self) -> Stages:
        from gpu_desktop.analysis.rank.stages import Stages

        self._stages = self._stages or Stages()
        return self._stages

    @property
    def has_model(self) -> bool:
        """Whether the ranking's model is at hand; see `with_model`."""
        return self.stages.is_fitted(self.ranking)

    @property
    def inputs(self) -> tuple[Path | None, ...]:
        """The files that no export may write over."""
        datasets = [self.dataset] if self.study.ranking is None else [self.dataset, self.ranking.dataset]
        return self.project_path, *(path for dataset in datasets for path in dataset.input_paths)

    def has_done(self, step: Step) -> bool:
        if not self.is_open:
            return False
        if step is Step.KNOWN:
            return self.dataset.positives is not None
        return step is Step.DATA or (step is Step.RUN and self.study.ranking is not None)

    def open(self, study: Study | None, project_path: Path | None = None, unsaved: bool = False) -> None:
        """Put other work, or none, in place of the present."""
        for worker in (self.worker, self.lookups, self.inquiries):
            worker.cancel_all(but_lasting=True)
        self._study, self._saved = study, None if unsaved else study
        self.is_open, self.project_path, self._stages = study is not None, project_path, None
        self.notify("")
        self.replaced.emit()
        self.changed.emit()

    def update(self, **changes: Any) -> None:
        """Change fields of the study, as in `update(budget=200)`."""
        if any(getattr(self.study, name) != value for name, value in changes.items()):
            self._study = replace(self.study, **changes)
            self.changed.emit()

    def update_dataset(self, **changes: Any) -> None:
        self.update(dataset=replace(self.dataset, **changes))

    def update_settings(self, **changes: Any) -> None:
        self.update(settings=replace(self.study.settings, **changes))

    def mark_saved(self, study: Study, written: Study, path: Path) -> None:
        """`written` is `study` as the file now holds it, with any marks that were merged in."""
        from gpu_desktop.review.merging import joined

        now = self.study
        if all(vars(now)[name] is value for name, value in vars(study).items() if name not in ("revision", "view")):
            self._study = self._saved = replace(written, revision=now.revision, view=now.view)
        elif written.review is study.review:
            self._study = replace(now, saves=written.saves)
        elif now.ranking is study.ranking:
            self._study = replace(now, saves=written.saves, review=joined(now.review, written.review)[0])
        self.project_path = path
        self.changed.emit()

    def go_to(self, step: Step) -> None:
        self.step_requested.emit(step)

    def resume(self) -> None:
        """Go to where the work that was just opened had come."""
        undone = next((step for step in (Step.DATA, Step.KNOWN, Step.RUN) if not self.has_done(step)), Step.CANDIDATES)
        self.go_to(undone)

    def notify(self, text: str, level: Level = "info", *offers: Offer) -> None:
        self.notified.emit(text, level, offers)

    def refuse(self, text: str) -> None:
        self.notify(text, "error")

    def keep_revision(self, listing: Listing) -> None:
        """Store what the list has learned. It follows from the rest, so saved work stays saved."""
        if listing.ranking is self.study.ranking and listing.revision is not self.study.revision:
            self.keep(revision=listing.revision)

    def keep(self, **changes: Any) -> None:
        """Change what is saved with the work, but is not worth asking to save."""
        is_saved, self._study = not self.is_unsaved, replace(self.study, **changes)
        self._saved = self._study if is_saved else self._saved

    def run(self, then: Step | None = Step.CANDIDATES) -> None:
        study, stages = self.study, self.stages
        self.notify("")
        work = partial(stages.rank, study.dataset, study.settings)
        self._start_run(Job("Starting", work, partial(self._take_ranking, then)))

    def with_model(self, then: Callable[[Fitted], object]) -> None:
        """Call `then` with the ranking's live model: now, or once it is rebuilt; never if that does not finish."""
        work = partial(self.stages.fitted, self.ranking)
        if self.has_model:
            then(work())
            return
        if self.worker.find("refit") is None:
            self._model_users = []
            self.worker.start(Job("Rebuilding the model", work, self._take_refit, key="refit"))
        self._model_users.append(then)

    def shut_down(self) -> None:
        for worker in self.workers:
            worker.shut_down()

    def _start_run(self, job: Job) -> None:
        job.key, job.cancelled, job.failed = "run", self.changed.emit, self._run_failed
        self.worker.start(job)
        self.changed.emit()

    def _run_failed(self, error: Exception) -> None:
        self.worker.show_refusal(error)
        self.changed.emit()

    def _take_ranking(self, then: Step | None, ranking: Ranking) -> None:
        """The review moves to the new list's table, and again if marks were made meanwhile."""
        from gpu_desktop.review.placing import Placement, place_review

        review, old = self.study.review, self.study.ranking or ranking

        def land(placed: Placement) -> None:
            if self.study.review is not review:
                self._take_ranking(then, ranking)
                return
            self.worker.cancel(self.worker.find("refit"))
            self.update(ranking=ranking, review=placed.review, revision=None, frozen_at=None)
            if then is not None:
                self.go_to(then)
            if old.dataset.table.columns[0] is not ranking.dataset.table.columns[0] and review.decisions:
                self.notify(placed.summary, "warning" if placed.review.missing else "good")

        work = partial(place_review, review, old.dataset, old.table, ranking.dataset)
        self._start_run(Job("Keeping your decisions", work, land))

    def _take_refit(self, fitted: Fitted) -> None:
        if fitted.warning:
            self.notify(fitted.warning, "warning", ("Run again", self.run))
        users, self._model_users = self._model_users, []
        self.changed.emit()
        for then in users:
            then(fitted)
