"""Tab 5: what did it learn?"""

from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.charts.distributions import distribution_charts
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.steps.model.account_card import AccountCard
from gpu_desktop.gui.steps.model.columns_card import ColumnsCard
from gpu_desktop.gui.steps.model.graph_card import GraphCard
from gpu_desktop.gui.steps.model.node_card import NodeCard
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.chart_view import ChartCard
from gpu_desktop.gui.widgets.layout import column, panel, row
from gpu_desktop.gui.widgets.theme import LARGE, SMALL


class ModelTab(Tab):
    needs = Step.RUN
    icon = "network"
    shows_ranking = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ranking: Ranking | None = None
        self.account = AccountCard()
        self.graph = GraphCard(session)
        self.distributions = ChartCard(session)
        self.influences = ColumnsCard(session)
        self.node = NodeCard(session)

        self._charts = column((self.distributions, 1), (self.influences, 1))
        self._side = QStackedWidget()
        self._side.addWidget(panel(self._charts))
        self._side.addWidget(self.node)
        self._left = column(self.account, (self.graph, 1))
        self._whole = row((self._left, 3), (self._side, 2))
        self.body.addLayout(self._whole, 1)
        self.body.setSpacing(SMALL)
        self.body.setContentsMargins(LARGE, SMALL, LARGE, SMALL)

        self.graph.view.chosen.connect(self.choose)
        self.graph.component_changed.connect(self._show_component)
        self.graph.enlarge_button.toggled.connect(self._make_room)
        self.node.closed.connect(self._close_node)

    def first_control(self) -> QWidget | None:
        return self.graph.view if self.graph.isVisible() else None

    def refresh(self) -> None:
        self.node.arc_rules.refresh()
        ranking = self.session.ranking
        if ranking is self._ranking:
            return
        self._ranking = ranking
        density = ranking.density
        self.account.show_ranking(ranking)
        self.influences.show_ranking(ranking)
        self.distributions.show_charts(*distribution_charts(ranking))
        # Without a graph, the two charts take its room, side by side.
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self.graph.hide()  # stacked on the charts even for a moment, it would stretch the window
        self._whole.setDirection(across if density else down)
        self._whole.setStretch(0, 3 if density else 0)
        self._charts.setDirection(down if density else across)
        self.graph.setVisible(density is not None)
        self.graph.show_density(density)

    def forget(self) -> None:
        if self._ranking is not None:
            self._ranking = None
            self.graph.show_density(None)
            self.node.probabilities.forget()
            self.distributions.show_charts()
            self.influences.show_ranking(None)

    def choose(self, node: int | None) -> None:
        """Light up a column of the network and show its details, or go back to the charts."""
        self.graph.highlight(node)
        self._side.setCurrentIndex(int(node is not None))
        self._make_room()
        if node is not None and self._ranking and self._ranking.density:
            self.node.show_node(self._ranking.density, self.graph.component, node)

    def _make_room(self) -> None:
        is_enlarged = self.graph.enlarge_button.isChecked() and self.graph.isVisibleTo(self)
        self.account.setVisible(not is_enlarged)
        self._side.setVisible(not is_enlarged or self.graph.view.node is not None)

    def _close_node(self) -> None:
        self.choose(None)
        self.graph.view.setFocus()

    def _show_component(self) -> None:
        self.node.what_if.show_network(self._ranking.density if self._ranking else None, self.graph.component)
        self.choose(self.graph.view.node)
