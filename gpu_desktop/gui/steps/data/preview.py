"""The rows as they were read, beside the guesses that they were read by."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.shell.opening import Opener
from gpu_desktop.gui.steps.data.column_model import Index
from gpu_desktop.gui.steps.data.reading_form import ReadingForm, changed
from gpu_desktop.gui.widgets.controls import TableView, button, label, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row, scrolling
from gpu_desktop.gui.widgets.theme import HUGE, LARGE, MEDIUM
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.table import Table

_TOP = QModelIndex()
_Data = Qt.ItemDataRole
_LONGEST_CELL = 200  # characters drawn
_FITTED_COLUMNS, _WIDEST_COLUMN = 100, 280


class CellModel(QAbstractTableModel):
    table: Table | None = None

    def show_table(self, table: Table | None) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if self.table is None else len(self.table)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if self.table is None else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        if self.table is None or role not in (_Data.DisplayRole, _Data.ToolTipRole):
            return None
        text = self.table.columns[section].name if orientation == Qt.Orientation.Horizontal else f"{section + 1:,}"
        return " ".join(text.splitlines()) if role == _Data.DisplayRole else tooltip(text)

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        if self.table is None or role not in (_Data.DisplayRole, _Data.ToolTipRole):
            return None
        text = self.table.columns[index.column()].cell(index.row())
        return " ".join(text[:_LONGEST_CELL].splitlines()) if role == _Data.DisplayRole else tooltip(text)


class Preview(QWidget):
    def __init__(self, opener: Opener, side_width: int) -> None:
        super().__init__()
        self._opener = opener
        self.model = CellModel(self)
        self.view = TableView("Rows as they were read", padded=True)
        self.view.setModel(self.model)
        self.view.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.view.verticalHeader().show()
        self.form = ReadingForm()
        self.form.edited.connect(self._change)
        self.guess_again = button("Guess again", self._guess, "refresh")
        self._advice = label(role="small", wrap=True)
        parts = label("How it was read", "heading"), self._advice, self.form, row(STRETCH, self.guess_again)
        card = panel(column(scrolling(column(*parts, STRETCH, margin=LARGE))), "card")
        card.setFixedWidth(side_width)
        self.setLayout(row((self.view, 1), card, gap=MEDIUM))

    def show_table(self, table: Table | None) -> None:
        if table is not self.model.table:
            self.model.show_table(table)
            self._fit_columns()
        if table is None:
            return
        source = self._opener.source_to_read_again()
        self.form.show_options(table.reading.options)
        self.form.setEnabled(source is not None)
        self.guess_again.setVisible(source is not None and source.options != ReadOptions(sheet=source.options.sheet))
        self._advice.setText(
            "If the rows look wrong, change a setting here. Your file is never altered."
            if source
            else "The project holds this table, but not the file that it came from. To read that differently, "
            "use File > Open a new version of the table."
        )

    def _fit_columns(self) -> None:
        metrics, table = self.view.fontMetrics(), self.model.table
        for place, cells in enumerate(table.columns[:_FITTED_COLUMNS] if table else ()):
            longest = max(cells.cells(slice(30)), key=len, default="")[:_LONGEST_CELL]
            width = max(round(1.2 * metrics.horizontalAdvance(cells.name)), metrics.horizontalAdvance(longest))
            self.view.setColumnWidth(place, min(width + HUGE, _WIDEST_COLUMN))

    def _change(self, name: str, value: Any) -> None:
        if source := self._opener.source_to_read_again():
            self._opener.read_again(replace(source, options=changed(source.options, name, value)))

    def _guess(self) -> None:
        if source := self._opener.source_to_read_again():
            self._opener.read_again(replace(source, options=ReadOptions(sheet=source.options.sheet)))
