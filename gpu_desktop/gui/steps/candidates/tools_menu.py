"""What else can be done with the list, folded into one menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QMenu

from gpu_desktop.analysis.browse.columns import list_columns
from gpu_desktop.analysis.browse.roll_up import category_columns
from gpu_desktop.analysis.browse.view import Field, key_of
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.study import Order
from gpu_desktop.gui.shell.preferences import remember, reviewer_name
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.columns_dialog import ColumnsDialog
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.filter_dialog import FilterDialog
from gpu_desktop.gui.steps.candidates.merge_dialog import MergeDialog
from gpu_desktop.gui.steps.candidates.roll_up_dialog import RollUpDialog
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import literal
from gpu_desktop.gui.widgets.dialogs import PROJECT_SUFFIX, TABLE_PATTERNS, ask_open
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.project.decisions import decisions_in
from gpu_desktop.review.log import Decision

_DECISION_FILES = f"Exports and projects ({TABLE_PATTERNS} *{PROJECT_SUFFIX});;All files (*)"
_MOST_IN_A_MENU = 40


class ToolsMenu(QMenu):
    focus_wanted = Signal()
    scoring_wanted = Signal()

    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__(table)
        self._controller, self._session, self._table = controller, controller.session, table
        self.dialog: Sheet | None = None
        self._add("Filter…", self.filter, "Ctrl+L")
        self.search_in = self.addMenu("Search in one column")
        self._add("Choose the columns…", self.choose_columns)
        self._sum_up = self._add("Sum up by category…", self.sum_up)
        self.by_value = self._add("Order by expected value", self._order)
        self.by_value.setCheckable(True)
        self._add("Read one at a time", self.focus_wanted.emit, "Ctrl+E")
        self.addSeparator()
        self._add("Merge a colleague's decisions…", self.merge)
        self._add("The name on my decisions…", self._ask_name)
        self.addSeparator()
        self._add("Score another table…", self.scoring_wanted.emit)
        self.aboutToShow.connect(self._follow_list)
        table.filter_wanted.connect(self.filter)

    def filter(self, key: str = "") -> None:
        self._open(lambda listing: FilterDialog(self._controller, self._table, listing, key))

    def choose_columns(self) -> None:
        self._open(lambda _: ColumnsDialog(self._table))

    def sum_up(self) -> None:
        self._open(partial(RollUpDialog, self._session, self._table))

    def merge(self) -> None:
        if not self._controller.is_ready or not (
            path := ask_open(self._table, "Open their decisions", _DECISION_FILES)
        ):
            return
        controller, ranking = self._controller, self._session.ranking

        def preview(theirs: list[Decision]) -> None:
            if controller.is_ready and controller.listing and controller.listing.ranking is ranking:
                self.dialog = dialog = MergeDialog(
                    self._table, controller.listing, controller.review, theirs, path.name
                )
                dialog.accepted.connect(lambda: controller.take(dialog.action()))
                self._table.started_over.connect(dialog.reject)
                dialog.open()

        self._session.worker.start(Job("Reading the decisions", partial(decisions_in, path, ranking.dataset), preview))

    def _add(self, text: str, act: Callable[[], object], keys: str = "") -> QAction:
        action = self.addAction(text, lambda: act())
        action.setShortcut(keys)
        return action

    def _open(self, make: Callable[[Listing], Sheet]) -> None:
        if self._controller.is_ready and self._controller.listing:
            self.dialog = make(self._controller.listing)
            self._table.started_over.connect(self.dialog.reject)
            self.dialog.open()

    def _follow_list(self) -> None:
        if (listing := self._controller.listing) is None:
            return
        self.by_value.setVisible(listing.amounts is not None)
        self.by_value.setChecked(listing.by_value)
        self._sum_up.setEnabled(bool(category_columns(listing)))
        self.search_in.clear()
        columns = [each for each in list_columns(listing).values() if not isinstance(each, Field)]
        for column in columns[:_MOST_IN_A_MENU]:
            self.search_in.addAction(literal(column.name), partial(self._table.ask, search_in=key_of(column)))

    def _order(self) -> None:
        self._session.update(order=Order.VALUE if self.by_value.isChecked() else Order.CHANCE)

    def _ask_name(self) -> None:
        name, is_given = QInputDialog.getText(self._table, "Reviewer", "Sign my decisions as", text=reviewer_name())
        if is_given:
            remember("reviewer", name.strip())
