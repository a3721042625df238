"""The structure graph with its controls: which tree, zoom, and saving it as a picture or a network."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontMetricsF

from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.chart import Chart
from gpu_desktop.charts.graph_layout import GraphLayout, lay_out
from gpu_desktop.charts.wording import NOT_CAUSES, STRUCTURE_HELP, STRUCTURE_TITLE
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.export.network import FORMATS, write_network
from gpu_desktop.gui.shell.exports import export, menu_button, save_chart_as
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.model.graph_view import ZOOM_STEP, GraphView, label_font
from gpu_desktop.gui.widgets.chart_view import HELP_NAME, explain_at
from gpu_desktop.gui.widgets.controls import ElidedLabel, Picker, button, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, Card, row
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY


class GraphCard(Card):
    component_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._density: DensityView | None = None
        self.view = GraphView()
        self.trees = Picker("Tree of the mixture", letters=14)
        self.trees.setToolTip(tooltip("Each tree describes one kind of positive; its weight is that kind's share."))
        self.columns = Picker("Go to a column", letters=18)
        self.columns.setPlaceholderText("Go to a column")
        self._help = button("", lambda: explain_at(self._help, STRUCTURE_HELP), "help", "quiet", HELP_NAME)
        self.save_button = save = menu_button(
            "Save", "save", {"Picture…": self.save_picture, "Network file…": self.save_network}
        )
        self.enlarge_button = button("Enlarge", tip="Give the graph the whole tab.")
        self.enlarge_button.setCheckable(True)
        zooms = (
            button("", partial(self.view.zoom_by, 1 / ZOOM_STEP), "minus", "quiet", "Zoom out"),
            button("", partial(self.view.zoom_by, ZOOM_STEP), "plus", "quiet", "Zoom in"),
            button("", self.view.fit, "fit", "quiet", "Show the whole graph"),
        )
        hint = ElidedLabel(f"{NOT_CAUSES} Click a column for more.", "small")
        self.body.addLayout(row((ElidedLabel(STRUCTURE_TITLE, "heading"), 1), self._help, save, gap=TINY))
        self.body.addWidget(hint)
        self.body.addWidget(self.view, 1)
        self.body.addLayout(row(self.columns, self.trees, STRETCH, *zooms, self.enlarge_button, gap=TINY))
        self.body.setContentsMargins(MEDIUM, SMALL, SMALL, SMALL)
        self.body.setSpacing(TINY)
        self.trees.activated.connect(self._show_component)
        self.columns.activated.connect(lambda: self.view.chosen.emit(self.columns.value))

    @property
    def component(self) -> int:
        return int(self.trees.value or 0)

    def show_density(self, density: DensityView | None) -> None:
        self._density = density
        weights = [component.weight for component in density.components] if density else []
        heaviest = sorted(range(len(weights)), key=lambda index: -weights[index])
        self.trees.offer(
            {index: f"Tree {place}, weight {weights[index]:.0%}" for place, index in enumerate(heaviest, 1)}
        )
        self.trees.setVisible(len(weights) > 1)
        self.columns.offer(dict(enumerate(self._names())))
        self.highlight(None)
        self._show_component()

    def highlight(self, node: int | None) -> None:
        self.view.highlight(node)
        self.columns.show_value(node)

    def save_picture(self) -> None:
        assert self._density is not None
        names, arcs = self._names(), self._density.components[self.component].arcs

        def make_chart() -> Chart:
            from gpu_desktop.charts.structure import structure_chart  # loads matplotlib

            return structure_chart(names, arcs)

        save_chart_as(self, self._session, "graph of the columns", make_chart)

    def save_network(self) -> None:
        density, component = self._density, self.component
        assert density is not None
        export(self, self._session, "network", FORMATS, lambda target, _: write_network(density, component, target))

    def _names(self) -> list[str]:
        return [variable.name for variable in self._density.variables] if self._density else []

    def _show_component(self) -> None:
        names, font = self._names(), label_font()
        arcs = self._density.components[self.component].arcs if self._density else ()

        def work(progress: Progress) -> GraphLayout:
            return lay_out(names, arcs, QFontMetricsF(font).horizontalAdvance)

        self.view.show_graph(GraphLayout((), (), (), 1, 1), [])
        if names:
            self._session.lookups.start(Job("", work, lambda graph: self.view.show_graph(graph, names), key="graph"))
        self.component_changed.emit()
