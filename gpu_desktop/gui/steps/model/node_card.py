"""One column of the network: its probability table, what goes with its values, and the expert's rules for it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from gpu_desktop.base.errors import counted, quoted
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.steps.model.arc_rules import ArcRules
from gpu_desktop.gui.steps.model.probability_table import ProbabilityTable
from gpu_desktop.gui.steps.model.what_if import WhatIf
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, label, named
from gpu_desktop.gui.widgets.layout import Card, column, panel, row
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY


class NodeCard(Card):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.name = ElidedLabel(role="heading")
        self.caption = label(role="small", wrap=True)
        self.probabilities = ProbabilityTable()
        self.what_if = WhatIf(session)
        self.arc_rules = ArcRules(session)
        table = column(self.caption, (self.probabilities, 1))
        table.setContentsMargins(0, SMALL, 0, 0)
        self.pages = named(QTabWidget(), "About this column")
        self.pages.tabBar().setAccessibleName("About this column")
        self.pages.addTab(panel(table), "Probabilities")
        self.pages.addTab(self.what_if, "What if")
        self.pages.addTab(self.arc_rules, "Require or forbid")
        self.close_button = button("", self.closed.emit, "close", "quiet", "Back to the charts")
        self.body.addLayout(row((self.name, 1), self.close_button))
        self.body.addWidget(self.pages, 1)
        self.body.setContentsMargins(MEDIUM, TINY, MEDIUM, MEDIUM)
        self.body.setSpacing(0)

    def show_node(self, density: DensityView, component: int, node: int) -> None:
        names = [variable.name for variable in density.variables]
        all_parents = density.components[component].network.parents
        parents = all_parents[node]
        children = [child for child, own in enumerate(all_parents) if node in own]
        self.name.setText(names[node])
        whose = "positives" if len(density.components) == 1 else "this tree's positives"
        caption = f"How often {whose} have each value of {quoted(names[node])}"
        caption += ", given the columns whose arrows point to it." if parents else "."
        if left_out := self.probabilities.show_node(density, component, node):
            caption += f" Left out, as too rare to learn from: {counted(left_out, 'case')}."
        self.caption.setText(caption)
        self.what_if.show_node(node)
        self.arc_rules.show_node(names, node, [*parents, *children])
