"""The state that the tabs observe, and the actions that several of them need.

The window exists before the numerical libraries are loaded, so this module imports them only inside its methods.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.widgets.messages import Level, Offer

if TYPE_CHECKING:
    from gpu_desktop.analysis.rank.fitting import Fitted
    from gpu_desktop.analysis.rank.result import Ranking
    from gpu_desktop.analysis.rank.review import Review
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
    """One window's work. Marks are made on a ranking, so the keys of `study.review` follow `study.ranking.dataset`."""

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
        self.fitted: Fitted | None = None  # the live model of `study.ranking`; see `with_model`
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
    def uses_decisions(self) -> bool:
        """Whether the present ranking has learned from review decisions."""
        return self.study.ranking is not None and len(self.ranking.reviewed_scores) > 0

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
        self.is_open, self.project_path, self.fitted = study is not None, project_path, None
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

    def mark_saved(self, study: Study, path: Path) -> None:
        self._saved, self.project_path = study, path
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

    def run(self, with_decisions: bool | None = None, then: Step | None = Step.CANDIDATES) -> None:
        """Rank the dataset. Unless told, it learns from the review decisions if the present ranking did."""
        study = self.study
        if with_decisions is None:
            with_decisions = self.uses_decisions

        def work(progress: Progress) -> tuple[Ranking, Fitted, Review]:
            from gpu_desktop.analysis.rank.job import rank

            review = _review_for(study, study.dataset, progress.quiet())
            return *rank(study.dataset, study.settings, review if with_decisions else None, progress), review

        self.notify("")
        self._start_run(Job("Starting", work, lambda result: self._land(study, then, *result)))

    def rerank(self) -> None:
        """Rank again, with confirmed rows as positives and rejected ones as negatives."""
        self.run(with_decisions=True)

    def with_model(self, then: Callable[[Fitted], object]) -> None:
        """Call `then` with the ranking's live model: now, or once it is rebuilt; never if that does not finish."""
        if self.fitted is not None:
            then(self.fitted)
            return
        if self.worker.find("refit") is None:
            ranking = self.ranking

            def work(progress: Progress) -> Fitted:
                from gpu_desktop.analysis.rank.fitting import refit

                return refit(ranking, progress)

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

    def _land(self, before: Study, then: Step | None, ranking: Ranking, fitted: Fitted, review: Review) -> None:
        now = self.study
        if now.review is not before.review:  # marks were made meanwhile, and need their keys for the new list too

            def work(progress: Progress) -> Review:
                return _review_for(now, ranking.dataset, progress)

            self._start_run(
                Job("Keeping your decisions", work, lambda kept: self._land(now, then, ranking, fitted, kept))
            )
            return
        self.worker.cancel(self.worker.find("refit"))
        self.fitted = fitted
        self.update(ranking=ranking, review=review)
        if then is not None:
            self.go_to(then)

    def _take_refit(self, fitted: Fitted) -> None:
        self.fitted = fitted
        if fitted.warning:
            self.notify(fitted.warning, "warning", ("Run again", self.run))
        users, self._model_users = self._model_users, []
        self.changed.emit()
        for then in users:
            then(fitted)


def _review_for(study: Study, dataset: Dataset, progress: Progress) -> Review:
    from gpu_desktop.analysis.rank.review import carry_over

    return study.review if study.ranking is None else carry_over(study.review, study.ranking.dataset, dataset, progress)
