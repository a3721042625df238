"""Tab 4: what do I look at next?"""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QWidget

from gpu_desktop.gui.candidates.checks_bar import ChecksBar
from gpu_desktop.gui.candidates.desk import Desk
from gpu_desktop.gui.candidates.finder import Finder
from gpu_desktop.gui.candidates.outputs import Outputs
from gpu_desktop.gui.candidates.review_bar import ReviewBar
from gpu_desktop.gui.candidates.row_card import RowCard
from gpu_desktop.gui.candidates.table import CandidateTable
from gpu_desktop.gui.candidates.verdict_card import VerdictCard
from gpu_desktop.gui.session import Session, Step
from gpu_desktop.gui.tabs.base import Tab
from gpu_desktop.gui.theme import LARGE, SMALL
from gpu_desktop.gui.widgets.layout import column, panel, row

_WIDTHS = 868, 372  # of the list and of the chosen row, on a small screen


class CandidatesTab(Tab):
    needs = Step.RUN
    icon = "list"
    shows_ranking = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk = desk = Desk(session, self)
        self.verdict = VerdictCard(desk)
        self.checks = ChecksBar(session)
        self.table = table = CandidateTable(desk)
        self.finder = Finder(desk, table)
        self.exports = Outputs(desk, table)
        self.review = ReviewBar(desk)
        self.row_card = RowCard(desk, table)

        tools = row((self.finder, 1), self.checks.reminder, self.exports)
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
        for key, action in ((keys.Undo, desk.undo), (keys.Redo, desk.redo), (keys.Find, self.finder.search.setFocus)):
            QShortcut(key, self, action)
        table.started_over.connect(self._focus_table)

    def first_control(self) -> QWidget:
        return self.table

    def refresh(self) -> None:
        self.desk.follow()
        self.checks.show_ranking(self.session.ranking)
        for part in (self.verdict, self.finder, self.review):
            part.refresh()

    def forget(self) -> None:
        if self.desk.listing is not None or self.session.lookups.find("listing"):
            self.desk.forget()
        self.checks.show_ranking(None)

    def _focus_table(self) -> None:
        if self.table.isVisible():
            self.table.setFocus()
