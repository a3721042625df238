"""Which columns the list shows, and in what order."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from gpu_desktop.analysis.browse.view import title_of
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.sheet import Sheet

_KEY = Qt.ItemDataRole.UserRole
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnsDialog(Sheet):
    def __init__(self, table: CandidateTable) -> None:
        super().__init__(table, "Choose the columns")
        self._table = table
        self.columns = named(QListWidget(), "Columns of the list")
        self.columns.setSpacing(2)
        self.columns.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        titles = dict(zip(table.keys, map(title_of, table.candidates.columns), strict=True))
        for key in table.keys_as_shown:
            item = QListWidgetItem(titles[key], self.columns)
            item.setData(_KEY, key)
            item.setCheckState(_UNTICKED if key in table.view.hidden else _TICKED)
        self.up_button = button("Move up", partial(self._move, -1))
        tools = column(
            self.up_button,
            button("Move down", partial(self._move, 1)),
            button("Tick all", partial(self._tick_all, _TICKED)),
            button("Tick none", partial(self._tick_all, _UNTICKED)),
            STRETCH,
        )
        self.finish(
            (row((self.columns, 1), tools), 1),
            label("This changes what you see, not what is learned from or exported.", "small", True),
            buttons=[button("Cancel", self.reject), button("Show these", self.accept, role="primary")],
            size=(460, 480),
        )
        self.accepted.connect(self._apply)

    def _items(self) -> list[QListWidgetItem]:
        return [self.columns.item(place) for place in range(self.columns.count())]

    def _move(self, by: int) -> None:
        place = self.columns.currentRow()
        if place >= 0 and 0 <= place + by < self.columns.count():
            self.columns.insertItem(place + by, self.columns.takeItem(place))
            self.columns.setCurrentRow(place + by)

    def _tick_all(self, state: Qt.CheckState) -> None:
        for item in self._items():
            item.setCheckState(state)

    def _apply(self) -> None:
        keys = tuple(item.data(_KEY) for item in self._items())
        hidden = tuple(item.data(_KEY) for item in self._items() if item.checkState() is _UNTICKED)
        self._table.show_columns(keys, hidden[1:] if hidden == keys else hidden)  # one must stay to click on
