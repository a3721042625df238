"""Tab 4: what do I look at next?"""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QWidget

from gpu_desktop.gui.shell.session import Session, Step
from gpu_desktop.gui.steps.candidates.checks_bar import ChecksBar
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.outputs import Outputs
from gpu_desktop.gui.steps.candidates.review_bar import ReviewBar
from gpu_desktop.gui.steps.candidates.row_card import RowCard
from gpu_desktop.gui.steps.candidates.search_bar import SearchBar
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.steps.candidates.verdict_card import VerdictCard
from gpu_desktop.gui.steps.tab import Tab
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
        self.review = ReviewBar(controller)
        self.row_card = RowCard(controller, table)

        tools = row((self.search_bar, 1), self.checks.reminder, self.exports)
        halves = QSplitter(childrenCollapsible=False, handleWidth=SMALL)
        halves.addWidget(panel(column(tools, (table, 1))))
        halves.addWidget(self.row_card)
        halves.setSizes(list(_WIDTHS))
        self.body.addWidget(self.verdict)
        self.body.addWidget(self.checks)
        self.body.addWidget(halves, 1)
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
        table.started_over.connect(self._focus_table)

    def first_control(self) -> QWidget:
        return self.table

    def refresh(self) -> None:
        self.controller.follow()
        self.checks.show_ranking(self.session.ranking)

    def forget(self) -> None:
        if self.controller.listing is not None or self.session.lookups.find("listing"):
            self.controller.forget()
        self.checks.show_ranking(None)

    def _focus_table(self) -> None:
        if self.table.isVisible():
            self.table.setFocus()
