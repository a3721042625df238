"""Known positives as pasted IDs."""

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.id_lists import split_ids
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.gui.widgets.controls import Picker, label
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM

_TYPING_PAUSE = 250  # milliseconds


class IdColumn(Picker):
    def __init__(self) -> None:
        super().__init__("Column to look the IDs up in", letters=22)
        self.setPlaceholderText("Choose a column")
        self.line = panel(row(label("Look them up in the column"), self, STRETCH))

    def show_dataset(self, dataset: Dataset, source: IdList | None) -> None:
        self.offer({name: " ".join(name.splitlines()) for name in dataset.table.names})
        self.show_value((source and source.column) or dataset.id_column)

    def choose(self, name: str) -> None:
        self.show_value(name)
        self.activated.emit(self.currentIndex())


class PastedSource(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._timer.timeout.connect(self.chosen)
        self.positives = self._box("IDs of known positives", "Paste or type the IDs, one on each line or with commas")
        self.negatives = self._box("IDs of confirmed negatives", "Only rows that were checked and found negative")
        self.column = IdColumn()
        self.column.activated.connect(self.chosen)
        boxes = row(
            (column(label("Known positives", "strong"), self.positives), 3),
            (column(label("Confirmed negatives (optional)", "strong"), self.negatives), 2),
            gap=LARGE,
        )
        self.setLayout(column((boxes, 1), self.column.line, gap=MEDIUM))

    @property
    def source(self) -> IdList | None:
        ids, negative = (tuple(split_ids(box.toPlainText())) for box in (self.positives, self.negatives))
        return IdList(ids, negative, self.column.value) if ids else None

    def show_dataset(self, dataset: Dataset) -> None:
        source = (
            dataset.positives if isinstance(dataset.positives, IdList) and not dataset.positives.path else IdList(())
        )
        self._timer.stop()
        self.column.show_dataset(dataset, source)
        for box, ids in ((self.positives, source.ids), (self.negatives, source.negative)):
            with QSignalBlocker(box):
                box.setPlainText("\n".join(ids))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._timer.isActive():  # the last keys must count, also when the user hurries on
            self._timer.stop()
            self.chosen.emit()

    def _box(self, name: str, hint: str) -> QPlainTextEdit:
        box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
        box.setAccessibleName(name)
        box.textChanged.connect(lambda: self._timer.start())
        return box
