"""Known positives from outside the table: a second file or sheet, or pasted IDs."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gpu_desktop.base.errors import counted, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.id_lists import split_ids
from gpu_desktop.dataset.positives_file import read_positives
from gpu_desktop.dataset.sources import IdList, WholeRows
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import Picker, label
from gpu_desktop.gui.widgets.dialogs import ask_open
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.messages import EmptyState
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM
from gpu_desktop.tables.options import ReadOptions

_TYPING_PAUSE = 250  # milliseconds


def other_sheets(dataset: Dataset) -> list[str]:
    reading = dataset.table.reading
    return [sheet for sheet in reading.sheets if sheet != reading.options.sheet]


class _IdColumn(Picker):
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


class FileSource(QWidget):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.source: IdList | WholeRows | None = None
        self.invitation = EmptyState("file")
        self.column = _IdColumn()
        self.sheet = Picker("Sheet with the known positives", letters=22)
        self.sheet.setPlaceholderText("Choose a sheet")
        self._sheet_line = panel(row(label("Or take them from another sheet of your workbook"), self.sheet, STRETCH))
        area = panel(column(self.invitation), "drop")
        self.setLayout(column((area, 1), self._sheet_line, self.column.line, gap=MEDIUM))
        self.sheet.activated.connect(lambda: self._read_sheet(self.sheet.value))
        self.column.activated.connect(self._change_column)

    def show_dataset(self, dataset: Dataset) -> None:
        sheets = other_sheets(dataset)
        self.sheet.offer({sheet: sheet for sheet in sheets})
        self._sheet_line.setVisible(bool(sheets))
        source = dataset.positives
        if isinstance(source, WholeRows):
            self._show(source.table.name, source)
        elif isinstance(source, IdList) and source.path is not None:
            self._show(source.path.name, source)
        else:
            self._show("", None)

    def read(self, path: Path, sheet: str | None = None) -> None:
        dataset = self._session.dataset

        def work(progress: Progress) -> IdList | WholeRows:
            return read_positives(path, dataset, ReadOptions(sheet=sheet), progress)

        def done(source: IdList | WholeRows) -> None:
            self._session.notify("")
            self.sheet.show_value(sheet)
            self._show(f"Sheet {quoted(sheet)}" if sheet else path.name, source)
            self.chosen.emit()

        self._session.worker.start(Job("Reading the known positives", work, done, key="positives"))

    def _read_sheet(self, sheet: str) -> None:
        if path := self._session.dataset.table.path:
            self.read(path, sheet)

    def _choose(self) -> None:
        if path := ask_open(self, "Open the file of known positives"):
            self.read(path)

    def _show(self, name: str, source: IdList | WholeRows | None) -> None:
        self.source = source
        self.column.line.setVisible(isinstance(source, IdList))
        if source is None:
            text = "It can be a list of IDs, or whole rows with the same columns as your table, in any order."
            self.invitation.say("Drop the file of known positives here", text, ("Choose a file…", self._choose))
            return
        if isinstance(source, IdList):
            self.column.show_dataset(self._session.dataset, source)
            text = f"A list of {counted(len(source.ids), 'ID')}."
        else:
            text = f"{counted(len(source.table), 'whole row')}. Those that your table lacks are added to it."
        self.invitation.say(name, text, ("Choose another file…", self._choose))

    def _change_column(self) -> None:
        if isinstance(self.source, IdList):
            self.source = replace(self.source, column=self.column.value)
            self.chosen.emit()


class PastedSource(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._timer.timeout.connect(self.chosen)
        self.positives = self._box("IDs of known positives", "Paste or type the IDs, one on each line or with commas")
        self.negatives = self._box("IDs of confirmed negatives", "Only rows that were checked and found negative")
        self.column = _IdColumn()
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
