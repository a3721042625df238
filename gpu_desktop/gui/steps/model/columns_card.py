"""The columns that matter and, one choice away, how the score moves with each. A curve is worked out when chosen."""

from collections.abc import Sequence

from gpu_desktop.analysis.explain.response import Response, fold_models, response
from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.bars import influence_charts
from gpu_desktop.charts.chart import Chart
from gpu_desktop.charts.response import response_chart, response_title
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.chart_view import ChartCard
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.validation.cross_fitting import Model


class ColumnsCard(ChartCard):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._curves: dict[Chart, str] = {}  # an entry of the choice, and its column
        self._models: Sequence[Model] = ()
        self.choice.activated.connect(self._ask)

    def show_ranking(self, ranking: Ranking | None) -> None:
        self._cancel()
        self._curves, self._models = {}, ()
        if ranking is not None:
            texts = {spec.name for spec in ranking.dataset.features if spec.kind in (Kind.TEXT, Kind.VALUES)}
            names = [influence.column for influence in ranking.influences if influence.column not in texts]
            self._curves = {Chart(response_title(name), "", lambda *_: None): name for name in names}
        self.show_charts(*(influence_charts(ranking) if ranking else ()), *self._curves)

    def _cancel(self) -> None:
        self._session.inquiries.cancel(self._session.inquiries.find("response"))

    def _ask(self) -> None:
        self._cancel()
        if self.choice.value in self._curves:
            self.view.show_chart(None, "Working it out…")
            self._session.with_model(self._work_out)

    def _work_out(self, fitted: Fitted) -> None:
        name, kept = self._curves.get(self.choice.value), self._models
        if name is None:  # the user has moved on while the model was rebuilt
            return

        def work(progress: Progress) -> tuple[Sequence[Model], Response]:
            models = kept or fold_models(fitted, progress)
            return models, response(fitted, models, name, progress)

        self._session.inquiries.start(Job("", work, self._show, key="response"))

    def _show(self, result: tuple[Sequence[Model], Response]) -> None:
        self._models, curve = result
        self.view.show_chart(response_chart(curve))
