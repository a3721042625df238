"""Known positives from a second file or sheet, perhaps narrowed by one of its columns."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.positives_file import FileSource as FromFile
from gpu_desktop.dataset.positives_file import dividing_column, positives_in, read_second_table
from gpu_desktop.dataset.sources import IdList, Locations, Where, WholeRows
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.known.narrowing_dialog import NarrowingDialog, narrowing_columns
from gpu_desktop.gui.steps.known.pasted_source import IdColumn
from gpu_desktop.gui.widgets.controls import Picker, button, label
from gpu_desktop.gui.widgets.dialogs import ask_open
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.messages import EmptyState
from gpu_desktop.gui.widgets.theme import MEDIUM
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.table import Table


def other_sheets(dataset: Dataset) -> list[str]:
    reading = dataset.table.reading
    return [sheet for sheet in reading.sheets if sheet != reading.options.sheet]


class FileSource(QWidget):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.source: FromFile | None = None
        self._second: Table | None = None  # the whole file, if it was read here
        self.invitation = EmptyState("file")
        self.column = IdColumn()
        self.sheet = Picker("Sheet with the known positives", letters=22)
        self.sheet.setPlaceholderText("Choose a sheet")
        self._sheet_line = panel(row(label("Or take them from another sheet of your workbook"), self.sheet, STRETCH))
        self.narrow_button = button("Take only some of its rows…", self.narrow, "filter")
        self._where_line = panel(row(self.narrow_button, STRETCH))
        self.dialog: NarrowingDialog | None = None
        area = panel(column(self.invitation), "drop")
        self.setLayout(column((area, 1), self._where_line, self._sheet_line, self.column.line, gap=MEDIUM))
        self.sheet.activated.connect(lambda: self._read_sheet(self.sheet.value))
        self.column.activated.connect(self._change_column)

    def show_dataset(self, dataset: Dataset) -> None:
        sheets = other_sheets(dataset)
        self.sheet.offer({sheet: sheet for sheet in sheets})
        self._sheet_line.setVisible(bool(sheets))
        source = dataset.positives
        if source is not self.source:
            self._second = None
        if isinstance(source, WholeRows | Locations):
            self._show(source.table.name, source)
        elif isinstance(source, IdList) and source.path is not None:
            self._show(source.path.name, source)
        else:
            self._show("", None)

    def read(self, path: Path, sheet: str | None = None) -> None:
        def done(second: Table) -> None:
            self.sheet.show_value(sheet)
            self._take(second, (), f"Sheet {quoted(sheet)}" if sheet else path.name)

        work = partial(read_second_table, path, ReadOptions(sheet=sheet))
        self._session.worker.start(Job("Reading the known positives", work, done, key="positives"))

    @property
    def can_narrow(self) -> bool:
        return self.source is not None and self._second is not None and bool(narrowing_columns(self._second))

    def narrow(self) -> None:
        if self.source is not None and (second := self._second) is not None:
            dataset, name = self._session.dataset, self.invitation.title.text()
            likely = dividing_column(second, dataset.table, dataset.columns)
            self.dialog = dialog = NarrowingDialog(self, second, self.source.origin.where, likely)
            dialog.accepted.connect(lambda: self._take(second, dialog.where, name))
            dialog.open()

    def _take(self, second: Table, where: Where, name: str) -> None:
        def done(source: FromFile) -> None:
            self._session.notify("")
            self._second = second
            self._show(name, source)
            self.chosen.emit()

        work = partial(positives_in, second, self._session.dataset, where, None)
        self._session.worker.start(Job("Finding the known positives", work, done, key="positives"))

    def _read_sheet(self, sheet: str) -> None:
        if path := self._session.dataset.table.path:
            self.read(path, sheet)

    def _choose(self) -> None:
        if path := ask_open(self, "Open the file of known positives"):
            self.read(path)

    def _show(self, name: str, source: FromFile | None) -> None:
        self.source = source
        self.column.line.setVisible(isinstance(source, IdList))
        self._where_line.setVisible(self.can_narrow)
        if source is None:
            places = ", places" * self._session.dataset.has_places
            text = f"It can be a list of IDs{places}, or whole rows with the same columns as your table, in any order."
            self.invitation.say("Drop the file of known positives here", text, ("Choose a file…", self._choose))
            return
        if isinstance(source, IdList):
            self.column.show_dataset(self._session.dataset, source)
            text = f"A list of {counted(len(source.ids), 'ID')}."
        elif isinstance(source, Locations):
            text = f"{counted(len(source.table), 'place')}, each of which stands for the row that lies there."
        else:
            fate = (
                "Those that your table lacks are added to it" if source.is_complete else "They are found by their cells"
            )
            text = f"{counted(len(source.table), 'whole row')}. {fate}."
        where = source.origin.where
        for each in dict(where):
            text += f" Only where {quoted(each)} is {listed(value for other, value in where if other == each)}."
        self.invitation.say(name, text, ("Choose another file…", self._choose))

    def _change_column(self) -> None:
        if isinstance(self.source, IdList):
            self.source = replace(self.source, column=self.column.value)
            self.chosen.emit()
