"""A node's probability table: a row for each of its values, a column for each combination of its parents' values."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from gpu_desktop.charts.chart import shortened
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.gui.theme import LARGE, theme
from gpu_desktop.gui.widgets.controls import TableView, tooltip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_LONGEST_STATE = 16


class ProbabilityTable(TableView):
    def __init__(self) -> None:
        super().__init__("Probability table")
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.verticalHeader().show()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._probabilities: _Probabilities | None = None

    def show_node(self, density: DensityView, component: int, node: int) -> None:
        model = _Probabilities(density, component, node)
        self.setModel(model)
        self._probabilities = model  # the view does not own it
        lines = [line for parent in model.parents for state in parent.states for line in _heading(state).splitlines()]
        widest = max(map(self.fontMetrics().horizontalAdvance, lines or ["All positives"]))
        self.horizontalHeader().setMinimumSectionSize(max(round(1.15 * widest) + LARGE, 64))

    def forget(self) -> None:
        self.setModel(None)
        self._probabilities = None


def _heading(state: str) -> str:
    """Break a range such as "0.35 to 0.42" in two, so that more columns fit."""
    return "\nto ".join(shortened(part, _LONGEST_STATE) for part in state.split(" to ", 1))


class _Probabilities(QAbstractTableModel):
    def __init__(self, density: DensityView, component: int, node: int) -> None:
        super().__init__()
        network = density.components[component].network
        self.parents = [density.variables[parent] for parent in network.parents[node]]
        self._variable = density.variables[node]
        self._table = network.tables[node]

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._table.shape[1]

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._table.shape[0]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Vertical:
            state = self._variable.states[section]
            return shortened(state, _LONGEST_STATE) if role == _Role.DisplayRole else tooltip(state)
        if role == _Role.ToolTipRole:
            return tooltip(self._condition(section))
        return "\n".join(map(_heading, self._states(section))) or "All positives"

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        chance = float(self._table[index.column(), index.row()])
        if role == _Role.DisplayRole:
            return f"{chance:.1%}"
        if role == _Role.ToolTipRole:
            value = f"{self._variable.name} = {self._variable.states[index.row()]}"
            return tooltip(f"{self._condition(index.column())}: {chance:.1%} have {value}.")
        if role == _Role.BackgroundRole:
            return QColor(theme().palette.tint(theme().palette.accent, 0.42 * chance**0.7))
        return Qt.AlignmentFlag.AlignCenter if role == _Role.TextAlignmentRole else None

    def _states(self, section: int) -> list[str]:
        codes = np.unravel_index(section, [len(parent.states) for parent in self.parents])
        return [parent.states[code] for parent, code in zip(self.parents, codes, strict=True)]

    def _condition(self, section: int) -> str:
        values = [f"{each.name} = {state}" for each, state in zip(self.parents, self._states(section), strict=True)]
        return f"Of positives with {' and '.join(values)}" if values else "Of all positives"
