"""The search box and the choice of which rows to show."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gpu_desktop.base.errors import counted
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.query import Field, Show
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import Picker, label, search_box
from gpu_desktop.gui.widgets.layout import row

_TYPING_PAUSE_MS = 150


class SearchBar(QWidget):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._table = controller, table
        self.search = search_box("Search")
        self.search.setMinimumWidth(100)
        self.shown = Picker("Which rows to show", {show: show.value for show in Show}, letters=13)
        self.count = label(role="small")
        self.setLayout(row((self.search, 1), self.shown, self.count))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        self.search.textChanged.connect(lambda: self._pause.start())
        self.search.returnPressed.connect(table.setFocus)
        self.shown.activated.connect(self._ask)
        table.candidates.modelReset.connect(self._show_count)
        table.started_over.connect(self._reset)
        controller.listed.connect(self.refresh)
        controller.spot_checks_drawn.connect(self._show_spot_checks)

    def refresh(self) -> None:
        self._table.viewport().update()  # the line under the rows to review may have moved
        query = self._table.query
        if query.show is Show.TOP and self._controller.listing is not None and query.top != self._controller.budget:
            self._ask()

    def _ask(self) -> None:
        if self._controller.listing is not None:
            self._table.ask(search=self.search.text(), show=self.shown.value, top=self._controller.budget)

    def _reset(self) -> None:
        self.shown.show_value(Show.ALL)
        self.search.clear()
        self._pause.stop()

    def _show_spot_checks(self) -> None:
        self._reset()
        self.shown.show_value(Show.SPOT_CHECKS)
        self._table.ask(search="", show=Show.SPOT_CHECKS, sort_by=Field.RANK, descending=False)
        self._table.setFocus()

    def _show_count(self) -> None:
        self.count.setText(counted(len(self._table.candidates.rows), "row"))
