"""All of a candidate's values, beside those of the known positives most like it."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QWidget

from gpu_desktop.analysis.explain.lookalikes import Lookalike
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.charts.chart import shortened
from gpu_desktop.gui.steps.candidates.table_model import Index
from gpu_desktop.gui.widgets.cells import cell_line
from gpu_desktop.gui.widgets.controls import Picker, TableView, tooltip
from gpu_desktop.gui.widgets.layout import column
from gpu_desktop.gui.widgets.theme import HUGE, TINY, theme
from gpu_desktop.tables.table import TextColumn

_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_HEADINGS = ("Column", "This row", "Known one")
_WIDEST_NAMES = 150
_WRAPPED_LINES = 40  # measuring them all would take long in a wide table


def lookalike_text(listing: Listing, other: Lookalike) -> str:
    return f"{shortened(listing.name(other.row), 40)} ({other.similarity:.0%} alike)"


class SideBySide(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.other = Picker("Known positive to compare with")
        self.values = TableView("This row's values, beside the known positive's")
        self._model = _Pairs(self)
        self.values.setModel(self._model)
        self.values.setWordWrap(True)
        self.values.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
        self.values.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.values.setVerticalScrollMode(TableView.ScrollMode.ScrollPerPixel)
        self.values.setStyleSheet(f"QTableView::item {{ padding: 2px {TINY}px; }}")
        self.values.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.values.horizontalHeader().sectionResized.connect(self.fit_lines)
        self.setLayout(column(self.other, (self.values, 1), gap=TINY))
        self.other.activated.connect(self._compare)

    def show_row(self, listing: Listing | None, row: int | None, found: tuple[Lookalike, ...] = ()) -> None:
        """Show a row, at first without its lookalikes, which take a moment to find."""
        self._model.show_ranking(None if listing is None or row is None else listing.ranking)
        self._model.row = row
        names = [each.name for each in self._model.columns[:_WRAPPED_LINES]]
        widest = max(map(self.fontMetrics().horizontalAdvance, [_HEADINGS[0], *names]))
        self.values.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.values.setColumnWidth(0, min(widest + HUGE, _WIDEST_NAMES))
        self.other.offer({each.row: lookalike_text(listing, each) for each in found} if listing else {})
        self._compare()

    def _compare(self) -> None:
        self._model.other = self.other.value
        self.fit_lines()
        self.values.viewport().update()

    def fit_lines(self) -> None:
        if self.isVisible():
            for line in range(min(self._model.rowCount(), _WRAPPED_LINES)):
                self.values.resizeRowToContents(line)


class _Pairs(QAbstractTableModel):
    """A line for each column, those that matter most first. Values that both rows share are coloured."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.row: int | None = None
        self.other: int | None = None
        self._ranking: Ranking | None = None
        self.columns: list[TextColumn] = []

    def show_ranking(self, ranking: Ranking | None) -> None:
        if ranking is self._ranking:
            return
        self.beginResetModel()
        self._ranking, self.columns, self.row, self.other = ranking, [], None, None
        if ranking is not None:
            places = {each.column: place for place, each in enumerate(ranking.influences)}
            self.columns = sorted(ranking.table.columns, key=lambda each: places.get(each.name, len(places)))
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return _HEADINGS[section] if (orientation, role) == (Qt.Orientation.Horizontal, _Role.DisplayRole) else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.ForegroundRole):
            return None
        cells = self.columns[index.row()]
        own, theirs = ("" if row is None else cells.cell(row) for row in (self.row, self.other))
        if role == _Role.ForegroundRole:
            palette = theme().palette
            return QColor(palette.muted if index.column() == 0 else palette.accent if own == theirs else palette.text)
        text = (cells.name, own, theirs)[index.column()]
        return cell_line(text) if role == _Role.DisplayRole else tooltip(text)
