"""How the review is going against the promise, and what to do with it: undo, audit, re-rank."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from gpu_desktop.analysis.rank.audit import audit_sentence
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.review import Mark, rows_marked, tally
from gpu_desktop.base.errors import counted
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.query import Show
from gpu_desktop.gui.widgets.controls import Picker, button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM

_USUAL_AUDIT = 30
_LARGEST_AUDIT = 1000
_HINT = "Mark rows as you check them: C confirms, R rejects, U is unsure."


class ReviewBar(QWidget):
    def __init__(self, controller: ListController) -> None:
        super().__init__()
        self._controller, self._session = controller, controller.session
        self.dialog: AuditDialog | None = None
        self._outgoing: Ranking | None = None  # the list that a re-ranking is to replace
        self.status = label(wrap=True)
        self.audit_status = label(role="strong", wrap=True)
        self.undo_button = button("", controller.undo, "undo", "quiet", "Undo the last mark or note")
        self.redo_button = button("", controller.redo, "redo", "quiet", "Redo")
        self.audit_button = button("Audit sample…", self._ask_audit, "dice", tip="Check a random sample of the list.")
        tip = "Learn again, with confirmed rows as positives and rejected ones as real negatives."
        self.rerank_button = button("Re-rank with my decisions", self._rerank, "refresh", tip=tip)
        history = row(self.undo_button, self.redo_button, gap=0)
        words = column(self.audit_status, self.status, gap=0)
        self.setLayout(row(history, (words, 1), self.audit_button, self.rerank_button))
        controller.marked.connect(self._show_marks)
        controller.listed.connect(self._tell_reranked)

    def refresh(self) -> None:
        """Offer to re-rank only while there are decisions that the list has not learned from."""
        is_new = False
        if (listing := self._controller.listing) is not None:
            learned = {Mark.CONFIRMED: listing.ranking.confirmed_rows, Mark.REJECTED: listing.ranking.rejected_rows}
            made = self._controller.decisions
            is_new = not all(np.array_equal(rows_marked(made, mark), rows) for mark, rows in learned.items())
        self.rerank_button.setEnabled(is_new and not self._session.is_running)

    def _rerank(self) -> None:
        self._outgoing = self._session.ranking
        self._session.rerank()

    def _tell_reranked(self) -> None:
        listing = self._controller.listing
        if self._outgoing is None or (listing is not None and listing.ranking is self._outgoing):
            return
        self._outgoing = None
        if listing is not None and (count := len(listing.ranking.reviewed_scores)):
            where = (
                f"To see them again, change “{Show.ALL.value}” to “{Show.CONFIRMED.value}” or “{Show.REJECTED.value}”."
            )
            self._session.notify(f"Re-ranked, and took {counted(count, 'decided row')} off the list. {where}", "good")

    def _show_marks(self) -> None:
        controller = self._controller
        self.refresh()
        self.undo_button.setEnabled(controller.can_undo)
        self.redo_button.setEnabled(controller.can_redo)
        self.audit_button.setEnabled(controller.listing is not None)
        if controller.listing is None:
            self.status.setText("")
            return
        so_far = tally(controller.decisions, controller.listing.ranking, controller.listing.outlook)
        audit = audit_sentence(self._session.study.review)
        # Without a promise there is nothing to hold the hit rate against, nor a count of what is left.
        counts = f"{so_far.confirmed:,} confirmed, {so_far.rejected:,} rejected."
        progress = (
            (str(so_far) if controller.listing.is_promised else counts) if so_far.confirmed + so_far.rejected else ""
        )
        self.status.setText(progress or _HINT)
        self.audit_status.setText(audit)
        self.audit_status.setVisible(bool(audit))

    def _ask_audit(self) -> None:
        replaces = self._session.study.review.audit is not None
        self.dialog = dialog = AuditDialog(self, self._controller.budget, len(self._session.ranking.rows), replaces)
        dialog.accepted.connect(lambda: self._controller.start_audit(dialog.population.value, dialog.count.value()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()


class AuditDialog(QDialog):
    def __init__(self, parent: QWidget, budget: int, total: int, replaces: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Draw an audit sample")
        tops = {size: f"the top {size:,}" for size in (budget, 3 * budget, 10 * budget) if size < total}
        self.population = Picker("Where to draw from", tops | {total: f"all {total:,} rows"})
        self.count = named(QSpinBox(minimum=1), "Rows to draw")
        words = (
            "The estimates assume that your known positives are typical. An audit needs no assumption: check every "
            "row of a random sample and mark it, and you get a count of real positives with an exact range. "
            "Four times as many rows make the range about half as wide."
        )
        if replaces:
            words += "\n\nThis replaces the sample that you drew before. Your marks stay."
        draw = button("Draw the sample", self.accept, role="primary")
        draw.setDefault(True)
        choice = row(label("Draw"), self.count, label("rows at random from"), (self.population, 1))
        buttons = row(STRETCH, button("Cancel", self.reject), draw)
        self.setLayout(
            column(
                label("Check the promise on a random sample", "heading"),
                label(words, wrap=True),
                choice,
                buttons,
                gap=MEDIUM,
                margin=HUGE,
            )
        )
        self.setMinimumWidth(480)
        self.population.currentIndexChanged.connect(self._limit)
        self.population.show_value(budget if budget > 2 * _USUAL_AUDIT else total)
        self._limit()
        self.count.setValue(_USUAL_AUDIT)

    def _limit(self) -> None:
        self.count.setMaximum(min(self.population.value, _LARGEST_AUDIT))
