"""The search box and the choice of which rows to show."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gpu_desktop.analysis.browse.view import Show, View
from gpu_desktop.base.errors import counted
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import Picker, label, search_box, tooltip
from gpu_desktop.gui.widgets.layout import row

_TYPING_PAUSE_MS = 150
_SHOWN = {
    Show.ALL: "All candidates",
    Show.TOP: "The top ones",
    Show.OPEN: "Not yet marked",
    Show.CONFIRMED: "Confirmed",
    Show.REJECTED: "Rejected",
    Show.UNSURE: "Unsure",
    Show.SPOT_CHECKS: "Spot checks",
    Show.CONFLICTS: "Conflicts",
    Show.KNOWN: "Known positives",
    Show.EVERY_ROW: "Every row",
}


class SearchBar(QWidget):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._table = controller, table
        self._budget = 0  # as the top ones were last shown
        self.search = search_box("Search")
        self.search.setMinimumWidth(100)
        self.search.setToolTip(tooltip('Finds the rows that hold all of your words. Put "a phrase" in quotes.'))
        self.shown = Picker("Which rows to show", _SHOWN, letters=13)
        self.count = label(role="small")
        self.setLayout(row((self.search, 1), self.shown, self.count))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        self.search.textChanged.connect(lambda: self._pause.start())
        self.search.returnPressed.connect(table.setFocus)
        self.shown.activated.connect(self._ask)
        table.arranged.connect(self._show_view)
        table.started_over.connect(self._pause.stop)
        controller.listed.connect(self._follow_budget)
        controller.spot_checks_drawn.connect(self._show_spot_checks)

    def _follow_budget(self) -> None:
        if self._controller.listing is not None and self._budget != self._controller.budget:
            self._budget = self._controller.budget
            if self._table.view.show is Show.TOP:
                self._table.ask()

    def _ask(self) -> None:
        self._table.ask(search=self.search.text(), show=self.shown.value)

    def _show_spot_checks(self) -> None:
        self._table.ask(search="", filters=(), show=Show.SPOT_CHECKS, sort_by=View.sort_by, descending=False)
        self._table.setFocus()

    def _show_view(self) -> None:
        view, has_opinions = self._table.view, bool(self._controller.review.second_opinions)
        offered = {show: words for show, words in _SHOWN.items() if show is not Show.CONFLICTS or has_opinions}
        self.shown.offer(offered | {view.show: _SHOWN[view.show]})
        self.shown.show_value(view.show)
        if not self._pause.isActive() and self.search.text() != view.search:
            self.search.setText(view.search)
            self._pause.stop()
        self.count.setText(counted(len(self._table.candidates.rows), "row"))
