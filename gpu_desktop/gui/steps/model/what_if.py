"""Fixing some columns' values, to see how the others shift among positives."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gpu_desktop.analysis.explain.network import Shifts, shifted_marginals
from gpu_desktop.charts.chart import shortened
from gpu_desktop.charts.shifts import shifts_chart
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.chart_view import ChartView
from gpu_desktop.gui.widgets.controls import Picker, button, label
from gpu_desktop.gui.widgets.layout import column, row
from gpu_desktop.gui.widgets.theme import SMALL


class WhatIf(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._density: DensityView | None = None
        self._component = self._node = 0
        self.fixed: dict[int, int] = {}
        self.value = Picker("Value to fix this column to")
        self.clear_button = button("Clear all", self._clear)
        self.summary = label(role="small", wrap=True)
        self.chart = ChartView(session)
        choice = row(label("Fix it to"), (self.value, 1), self.clear_button)
        caption = row((self.summary, 1), self.chart.help_button, self.chart.save_button, gap=0)
        layout = column(choice, caption, (self.chart, 1))
        layout.setContentsMargins(0, SMALL, 0, 0)
        self.setLayout(layout)
        self.value.activated.connect(self._fix)

    def show_network(self, density: DensityView | None, component: int) -> None:
        if density is not self._density:
            self.fixed = {}
        self._density, self._component = density, component
        self._infer()

    def show_node(self, node: int) -> None:
        assert self._density is not None
        self._node = node
        self.value.offer({None: "Any value"} | dict(enumerate(self._density.variables[node].states)))
        self.value.show_value(self.fixed.get(node))

    def _fix(self) -> None:
        fixed = self.fixed | {self._node: self.value.value}
        self.fixed = {node: state for node, state in fixed.items() if state is not None}
        self._infer()

    def _clear(self) -> None:
        self.fixed = {}
        self.value.show_value(None)
        self._infer()

    def _infer(self) -> None:
        inquiries = self._session.inquiries
        inquiries.cancel(inquiries.find("shifts"))
        self.clear_button.setEnabled(bool(self.fixed))
        if self._density is None or not self.fixed:
            self.summary.setText("")
            self.chart.show_chart(None, "Fix this column to a value, to see what goes with that value among positives.")
            return
        variables = self._density.variables
        values = [
            shortened(f"{variables[node].name} = {variables[node].states[at]}", 60) for node, at in self.fixed.items()
        ]
        whose = "positives" if len(self._density.components) == 1 else "this tree's positives"
        self.summary.setText(f"Among {whose} with {' and '.join(values)}, these become more common.")
        self.chart.show_chart(None, "Working it out…")
        work = partial(shifted_marginals, self._density, self._component, self.fixed)
        inquiries.start(Job("", work, self._show, key="shifts"))

    def _show(self, shifts: Shifts) -> None:
        assert self._density is not None
        self.summary.setText(f"{self.summary.text()} {shifts.note}".strip())
        self.chart.show_chart(shifts_chart(self._density.variables, shifts, self.fixed))
