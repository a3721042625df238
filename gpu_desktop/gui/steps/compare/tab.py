"""Tab 6: can I trust it?"""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from gpu_desktop.analysis.compare.figures import with_estimate
from gpu_desktop.analysis.compare.job import compare
from gpu_desktop.analysis.compare.result import DEFAULT_METHODS, Comparison
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.compare.methods_card import MethodsCard
from gpu_desktop.gui.steps.compare.results_card import ResultsCard
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.layout import Card, row
from gpu_desktop.gui.widgets.messages import EmptyState
from gpu_desktop.gui.widgets.theme import LARGE, SMALL

_INVITATION = (
    "See how the methods do on your table",
    "Tick some methods and press Compare. Each learns from the same parts of your table and is tested on positives "
    "that it has not seen. This takes a good deal longer than one run.",
)
_WAITING = "Comparing…", "Each method appears here as soon as it has finished. You can use the other tabs meanwhile."


class CompareTab(Tab):
    needs = Step.KNOWN
    icon = "chart"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.methods = MethodsCard(session)
        self.results = ResultsCard(session)
        self._asked: tuple[object, ...] = ()
        self._invitation = EmptyState(self.icon)
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", self._invitation))
        self._stack.addWidget(self.results)
        self.body.addLayout(row(self.methods, (self._stack, 1)), 1)
        self.body.setSpacing(SMALL)
        self.body.setContentsMargins(LARGE, SMALL, LARGE, SMALL)
        self.methods.start_wanted.connect(self.start)
        session.worker.changed.connect(self._follow_worker)
        session.replaced.connect(self._tick_as_saved)
        self._tick_as_saved()

    def first_control(self) -> QWidget:
        return self.methods.start_button if self.results.comparison is None else self.results.pages

    def refresh(self) -> None:
        study, is_running = self.session.study, self.session.worker.find("compare") is not None
        self.methods.refresh()
        self._show_figures(is_running)
        self._invitation.say(*(_WAITING if is_running else _INVITATION))
        self._stack.setCurrentIndex(int(study.comparison is not None))
        if study.comparison_is_stale and not is_running:
            text = "This comparison is out of date: the table or the known positives have changed."
            self.out_of_date.say(text, "warning", ("Compare again", self.start))
        else:
            self.out_of_date.hide()

    def forget(self) -> None:
        self.session.lookups.cancel(self.session.lookups.find("figures"))
        self._asked = ()
        self.results.show_comparison(None)

    def start(self) -> None:
        study, stages = self.session.study, self.session.stages
        dataset, settings = study.dataset, self.methods.settings()

        def keep(comparison: Comparison) -> None:
            self.session.update(comparison=comparison, compared_dataset=dataset)

        job: Job = Job(
            "Comparing methods",
            lambda progress: compare(dataset, settings, progress, job.send, study, stages),
            keep,
            partial=keep,
            key="compare",
        )
        self.session.notify("")
        self.session.worker.start(job)

    def _show_figures(self, is_running: bool) -> None:
        """Estimated figures follow the list's estimate, which every mark moves."""
        study, lookups, stages = self.session.study, self.session.lookups, self.session.stages
        asked = (study.comparison, study.ranking, study.review, study.frozen_at, study.own_share, is_running)
        if asked == self._asked:
            return
        self._asked, comparison = asked, study.comparison
        lookups.cancel(lookups.find("figures"))
        show = partial(self.results.show_comparison, is_running=is_running)
        if (
            comparison is None
            or comparison.with_truth
            or not study.ranking
            or study.ranking.dataset != study.compared_dataset
        ):
            show(comparison)
            return

        def work(progress: Progress) -> Comparison:
            return with_estimate(comparison, stages.listing(study, progress).estimate)

        lookups.start(Job("", work, show, key="figures"))

    def _follow_worker(self) -> None:
        if self.isVisible() and self.waiting_for() is None:
            self.refresh()

    def _tick_as_saved(self) -> None:
        comparison = self.session.study.comparison if self.session.is_open else None
        self.methods.tick(comparison.settings.methods if comparison else DEFAULT_METHODS)
        self.methods.use_truth.setChecked(comparison is None or comparison.settings.use_truth)
