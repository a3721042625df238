"""Known positives ticked in the table itself, for the user who has a few in mind and no file."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShortcut, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from gpu_desktop.analysis.browse.search import holding_all
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.sources import PickedRows
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import label, named, search_box
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import column, row
from gpu_desktop.tables.columns.references import RECORD
from gpu_desktop.tables.columns.spec import Kind, Role
from gpu_desktop.tables.table import Table

_TYPING_PAUSE_MS = 150


class PickedSource(QWidget):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dataset: Dataset | None = None
        self._picked = PickedRows(())
        self._rows: Ints = np.empty(0, dtype=np.int64)
        self.search = search_box("Search for a title, a name or an ID")
        self.only_ticked = named(QCheckBox("Only ticked rows"), "Only ticked rows")
        self.grid, self.count = Grid("Rows to tick. Space ticks the row in hand."), label(role="small")
        self.setLayout(column(row((self.search, 1), self.count, self.only_ticked), (self.grid, 1)))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._find)
        self.search.textChanged.connect(lambda: self._pause.start())
        self.search.returnPressed.connect(self.grid.setFocus)
        self.only_ticked.clicked.connect(self._find)
        self.grid.clicked.connect(self._flip)
        QShortcut(Qt.Key.Key_Space, self.grid, self._flip, context=Qt.ShortcutContext.WidgetShortcut)

    @property
    def source(self) -> PickedRows | None:
        return self._picked if self._picked.rows or self._picked.lost else None

    def show_dataset(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._picked = dataset.positives if isinstance(dataset.positives, PickedRows) else PickedRows(())
        self._show(dataset.table, self._rows[:0])
        self._find()

    def showEvent(self, event: QShowEvent) -> None:
        self._find()

    def _find(self) -> None:
        if self._dataset is None or not self.isVisible():
            return
        table, words, ticked = self._dataset.table, self.search.text(), self.only_ticked.isChecked() and self._picked

        def work(progress: Progress) -> Ints:
            found = np.flatnonzero(holding_all(words, table.columns, len(table), progress))
            return np.intersect1d(found, np.array(ticked.rows, dtype=int)) if ticked else found

        self._session.lookups.start(Job("", work, partial(self._show, table), key="rows to tick"))

    def _show(self, table: Table, rows: Ints) -> None:
        if self._dataset is None or self._dataset.table is not table:
            return
        specs = sorted(self._dataset.columns, key=lambda spec: (spec.role is not Role.ID, spec.kind is not Kind.TEXT))
        by_name, self._rows = dict(zip(table.names, table.columns, strict=True)), rows
        columns = [by_name[spec.name] for spec in specs if spec.name != RECORD]
        self.grid.ticked = lambda line: rows[line] in self._picked.rows
        self.grid.show_cells([each.name for each in columns], len(rows), lambda line, at: columns[at].cell(rows[line]))
        self.count.setText(counted(len(rows), "row"))

    def _flip(self) -> None:
        if self.grid.line is not None:
            row = int(self._rows[self.grid.line])
            negative = tuple(each for each in self._picked.negative if each != row)
            self._picked = replace(self._picked, rows=tuple(sorted({*self._picked.rows} ^ {row})), negative=negative)
            self.grid.viewport().update()
            self.chosen.emit()
