"""The values of a column with their counts, to search and to tick."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from gpu_desktop.gui.widgets.cells import cell_line
from gpu_desktop.gui.widgets.controls import label, named, search_box
from gpu_desktop.gui.widgets.layout import column

_MOST_LISTED = 300


class ValueList(QWidget):
    def __init__(self, empty_name: str = "") -> None:
        super().__init__()
        self.ticked: set[str] = set()
        self._counts: Sequence[tuple[str, int]] = ()
        self._empty_name = empty_name
        self.search, self.items = search_box("Find a value"), named(QListWidget(), "Values to keep")
        self.items.setSpacing(2)
        self._more = label(role="small")
        self.setLayout(column(self.search, (self.items, 1), self._more))
        self.search.textChanged.connect(self._list)
        self.items.itemChanged.connect(self._tick)
        self.items.itemPressed.connect(self._flip)  # Qt sends this for a press beside the box, and not on it

    def show_counts(self, counts: Sequence[tuple[str, int]], ticked: Collection[str] = ()) -> None:
        self.ticked = set(ticked)
        self._counts = sorted(counts, key=lambda pair: (pair[0] not in self.ticked, -pair[1]))
        self.search.clear()
        self._list()

    def _list(self) -> None:
        sought = self.search.text().casefold()
        found = [(name, count) for name, count in self._counts if sought in name.casefold()]
        self.items.clear()
        for name, count in found[:_MOST_LISTED]:
            item = QListWidgetItem(f"{cell_line(name) or self._empty_name}  ({count:,})")
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked)
            self.items.addItem(item)
        more = len(found) - _MOST_LISTED
        self._more.setText(f"And {more:,} rarer ones: type to find them." if more > 0 else "")

    def _flip(self, item: QListWidgetItem) -> None:
        is_ticked = item.checkState() is Qt.CheckState.Checked
        item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)

    def _tick(self, item: QListWidgetItem) -> None:
        change = self.ticked.add if item.checkState() is Qt.CheckState.Checked else self.ticked.discard
        change(item.data(Qt.ItemDataRole.UserRole))
