"""A node's probability table: its parents' values at the top, and below them how often it has each of its own."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from gpu_desktop.base.arrays import Floats
from gpu_desktop.charts.chart import shortened, wrapped
from gpu_desktop.densities.counts import configurations
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.gui.widgets.controls import TableView, tooltip
from gpu_desktop.gui.widgets.theme import LARGE, SMALL, theme

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_NAME_LETTERS, _STATE_LETTERS = 16, 10
_DRAWS = 2000
_RARE = 0.02  # of the positives
_EVEN = 0.02  # the gap between the largest and smallest probability, where no row has moved them apart


class ProbabilityTable(TableView):
    def __init__(self) -> None:
        super().__init__("Probability table")
        self.setAlternatingRowColors(False)
        self.setWordWrap(True)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.verticalHeader().show()
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._probabilities: _Probabilities | None = None

    def show_node(self, density: DensityView, component: int, node: int) -> int:
        """Return how many combinations are left out, because no positive has taught the network about them."""
        model, metrics = _Probabilities(density, component, node), self.fontMetrics()
        self.setModel(model)
        self._probabilities = model  # the view does not own it
        widest = 0
        for line, parent in enumerate(model.parents):
            texts = [wrapped(state, _STATE_LETTERS) for state in parent.states]
            widest = max(widest, *(metrics.horizontalAdvance(part) for text in texts for part in text.split("\n")))
            if any("\n" in text for text in (*texts, model.headerData(line, Qt.Orientation.Vertical))):
                self.setRowHeight(line, 2 * metrics.height() + SMALL)
        self.horizontalHeader().setMinimumSectionSize(max(widest, metrics.horizontalAdvance("100.0%")) + LARGE)
        return model.left_out

    def forget(self) -> None:
        self.setModel(None)
        self._probabilities = None


def _shares(network: BayesianNetwork, node: int) -> Floats:
    """Return about what share of the positives has each combination of the parents' values."""
    codes = network.sample(_DRAWS, np.random.default_rng(0))
    drawn = configurations(codes, network.cardinalities, network.parents[node])
    return np.bincount(drawn, minlength=len(network.tables[node])) / _DRAWS


class _Probabilities(QAbstractTableModel):
    def __init__(self, density: DensityView, component: int, node: int) -> None:
        super().__init__()
        network = density.components[component].network
        self.parents = [density.variables[parent] for parent in network.parents[node]]
        self._variable = density.variables[node]
        table, shares = network.tables[node], _shares(network, node)
        # With nothing to learn from, the probabilities are even, which would read as a finding.
        self._shown = np.flatnonzero((np.ptp(table, axis=1) > _EVEN) | (shares >= min(_RARE, shares.max())))
        self._table = table[self._shown]
        self.left_out = len(table) - len(self._shown)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.parents) + self._table.shape[1]

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._table.shape[0]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if section < len(self.parents):
            name, opening = self.parents[section].name, "and" if section else "If"
            return f"{opening} {wrapped(name, _NAME_LETTERS)} is" if role == _Role.DisplayRole else tooltip(name)
        state = self._variable.states[section - len(self.parents)]
        return shortened(state, _NAME_LETTERS) if role == _Role.DisplayRole else tooltip(state)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        palette, state = theme().palette, index.row() - len(self.parents)
        chance = None if state < 0 else float(self._table[index.column(), state])
        if role == _Role.DisplayRole:
            return wrapped(self._states(index)[index.row()], _STATE_LETTERS) if chance is None else f"{chance:.1%}"
        if role == _Role.BackgroundRole:
            return QColor(palette.background if chance is None else palette.tint(palette.accent, 0.42 * chance**0.7))
        if role != _Role.ToolTipRole:
            return None
        values = [f"{each.name} = {value}" for each, value in zip(self.parents, self._states(index), strict=True)]
        whose = f"positives with {' and '.join(values)}" if values else "all positives"
        if chance is None:
            return tooltip(f"Among {whose}")
        return tooltip(f"Of {whose}, {chance:.1%} have {self._variable.name} = {self._variable.states[state]}.")

    def _states(self, index: Index) -> list[str]:
        codes = np.unravel_index(self._shown[index.column()], [len(parent.states) for parent in self.parents])
        return [parent.states[code] for parent, code in zip(self.parents, codes, strict=True)]
