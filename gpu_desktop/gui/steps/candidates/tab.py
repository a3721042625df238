"""Tab 4: what do I look at next?"""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QWidget

from gpu_desktop.gui.map.candidates import CandidatesMap
from gpu_desktop.gui.shell.exports import menu_button
from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.steps.candidates.checks_bar import ChecksBar
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.filter_bar import FilterBar
from gpu_desktop.gui.steps.candidates.focus_view import FocusView
from gpu_desktop.gui.steps.candidates.outputs import Outputs
from gpu_desktop.gui.steps.candidates.record_pane import text_columns
from gpu_desktop.gui.steps.candidates.review_bar import ReviewBar
from gpu_desktop.gui.steps.candidates.row_card import RowCard
from gpu_desktop.gui.steps.candidates.search_bar import SearchBar
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.steps.candidates.tools_menu import ToolsMenu
from gpu_desktop.gui.steps.candidates.verdict_card import VerdictCard
from gpu_desktop.gui.steps.tab import Tab
from gpu_desktop.gui.widgets.controls import button
from gpu_desktop.gui.widgets.layout import column, panel, row
from gpu_desktop.gui.widgets.theme import LARGE, SMALL

_WIDTHS = 868, 372  # of the list and of the chosen row, on a small screen


class CandidatesTab(Tab):
    needs = Step.RUN
    icon = "list"
    shows_ranking = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.controller = controller = ListController(session, self)
        self.verdict = VerdictCard(controller)
        self.checks = ChecksBar(session)
        self.table = table = CandidateTable(controller)
        self.search_bar = SearchBar(controller, table)
        self.exports = Outputs(controller, table)
        self.review = ReviewBar(controller, table)
        self.row_card = RowCard(controller, table)
        self.filter_bar = FilterBar(controller, table)
        self.map = CandidatesMap(controller, table)
        self.focus_view = FocusView(controller, table)
        self.tools = ToolsMenu(controller, table)
        self.tools_button = menu_button("Tools", "filter", {})
        self.tools_button.setMenu(self.tools)
        self.read_button = button("Read", self.read, "read", tip="One record at a time, by keyboard.")

        tools = row((self.search_bar, 1), self.checks.reminder, self.read_button, self.tools_button, self.exports)
        halves = QSplitter(childrenCollapsible=False, handleWidth=SMALL)
        halves.addWidget(panel(column(tools, self.filter_bar, (self.map, 1))))
        halves.addWidget(self.row_card)
        halves.setSizes(list(_WIDTHS))
        self._overview = panel(column(self.verdict, self.checks, (halves, 1)))
        self.focus_view.hide()
        self.body.addWidget(self._overview, 1)
        self.body.addWidget(self.focus_view, 1)
        self.body.addWidget(self.review)
        self.body.setSpacing(SMALL)
        self.body.setContentsMargins(LARGE, SMALL, LARGE, SMALL)
        keys = QKeySequence.StandardKey
        for key, action in (
            (keys.Undo, controller.undo),
            (keys.Redo, controller.redo),
            (keys.Find, self.search_bar.search.setFocus),
        ):
            QShortcut(key, self, action)
        self.map.card.enlarge_button.toggled.connect(self.verdict.setHidden)
        table.started_over.connect(self._start_over)
        self.row_card.explained.connect(self.focus_view.show_reasons)
        self.tools.focus_wanted.connect(self.read)
        self.tools.scoring_wanted.connect(self.exports.score_table)
        self.focus_view.left.connect(lambda: self.read(False))

    def read(self, one_at_a_time: bool = True) -> None:
        self._overview.setHidden(one_at_a_time)
        self.focus_view.setVisible(one_at_a_time)
        if self.isVisible():
            self.first_control().setFocus()

    def first_control(self) -> QWidget:
        return self.table if self.focus_view.isHidden() else self.focus_view

    def refresh(self) -> None:
        self.controller.follow()
        self.checks.show_ranking(self.session.ranking)

    def forget(self) -> None:
        if self.controller.listing is not None or self.session.lookups.find("listing"):
            self.controller.forget()
        self.checks.show_ranking(None)

    def _start_over(self) -> None:
        listing = self.controller.listing
        self.read_button.setVisible(listing is not None and bool(text_columns(listing.ranking)))
        self.read(False)
