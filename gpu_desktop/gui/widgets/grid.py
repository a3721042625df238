"""A table to look at, whose cells are asked for only as they come into view."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from gpu_desktop.charts.chart import wrapped
from gpu_desktop.gui.widgets.cells import cell_line
from gpu_desktop.gui.widgets.controls import TableView, tooltip
from gpu_desktop.gui.widgets.theme import HUGE

Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int], str]  # by line and column
_TOP = QModelIndex()
_MEASURED_LINES, _MEASURED_COLUMNS, _WIDEST = 20, 200, 320
_HEADING_LETTERS = 26


class _Cells(QAbstractTableModel):
    headings: Sequence[str] = ()
    count = 0
    figures: Collection[int] = ()
    cell: Cell
    ticked: Callable[[int], bool] | None = None

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.headings):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return wrapped(self.headings[section], _HEADING_LETTERS)
        return tooltip(self.headings[section]) if role == Qt.ItemDataRole.ToolTipRole else self._aligned(section, role)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return cell_line(self.cell(index.row(), index.column()))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.cell(index.row(), index.column()))
        if role == Qt.ItemDataRole.CheckStateRole and self.ticked and not index.column():
            return Qt.CheckState.Checked if self.ticked(index.row()) else Qt.CheckState.Unchecked
        return self._aligned(index.column(), role)

    def _aligned(self, section: int, role: int) -> Qt.AlignmentFlag | None:
        is_right = role == Qt.ItemDataRole.TextAlignmentRole and section in self.figures
        return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter if is_right else None


class Grid(TableView):
    chosen = Signal(int)  # the line in hand

    def __init__(self, name: str) -> None:
        super().__init__(name, padded=True)
        self.ticked: Callable[[int], bool] | None = None  # if set, each line gets a tick box
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setSelectionModel(QItemSelectionModel(self._cells, header))  # or it visits every row to paint itself
        header.sectionPressed.disconnect()

    @property
    def line(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def show_cells(self, headings: Sequence[str], count: int, cell: Cell, figures: Collection[int] = ()) -> None:
        """The columns in `figures` are set to the right."""
        cells, width_of = self._cells, self.fontMetrics().horizontalAdvance
        cells.beginResetModel()
        cells.headings, cells.count, cells.cell, cells.figures = headings, count, cell, figures
        cells.ticked = self.ticked
        cells.endResetModel()
        for section, heading in enumerate(headings[:_MEASURED_COLUMNS]):
            widths = [width_of(cell_line(cell(line, section))[:80]) for line in range(min(count, _MEASURED_LINES))]
            widths += [round(1.15 * width_of(line)) for line in wrapped(heading, _HEADING_LETTERS).split("\n")]
            room = 1 if section or not self.ticked else 2  # rows are ticked by their first column, such as a title
            self.setColumnWidth(section, min(max(widths), room * _WIDEST) + room * HUGE)

    def show_lines(self, headings: Sequence[str], lines: Sequence[Sequence[str]]) -> None:
        self.show_cells(headings, len(lines), lambda line, section: lines[line][section])

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.chosen.emit(current.row())

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row on this thread."""
