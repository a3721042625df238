"""How the review is going against the promise, and what to do with it: undo, audit, re-rank."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from gpu_desktop.analysis.audit import audit_sentence
from gpu_desktop.analysis.review import Mark, tally
from gpu_desktop.gui.candidates.desk import Desk
from gpu_desktop.gui.theme import HUGE, MEDIUM
from gpu_desktop.gui.widgets.controls import Picker, button, label
from gpu_desktop.gui.widgets.layout import STRETCH, column, row

_USUAL_AUDIT = 30
_LARGEST_AUDIT = 1000
_HINT = "Mark rows as you check them: C confirms, R rejects, U is unsure."


class ReviewBar(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._session = desk, desk.session
        self.dialog: AuditDialog | None = None
        self.status = label(role="small", wrap=True)
        self.undo_button = button("", desk.undo, "undo", "quiet", "Undo the last mark or note")
        self.redo_button = button("", desk.redo, "redo", "quiet", "Redo")
        self.audit_button = button("Audit…", self._ask_audit, "dice", tip="Check a random sample of the list.")
        tip = "Learn again, with confirmed rows as positives and rejected ones as real negatives."
        self.rerank_button = button("Re-rank with my decisions", self._session.rerank, "refresh", tip=tip)
        history = row(self.undo_button, self.redo_button, gap=0)
        self.setLayout(row(history, (self.status, 1), self.audit_button, self.rerank_button))
        desk.marked.connect(self._show_marks)

    def refresh(self) -> None:
        review, ranking = self._session.study.review, self._session.ranking
        has_lesson = review.count(Mark.CONFIRMED) or review.count(Mark.REJECTED) or len(ranking.reviewed_scores)
        self.rerank_button.setEnabled(bool(has_lesson) and not self._session.is_running)

    def _show_marks(self) -> None:
        desk = self._desk
        self.undo_button.setEnabled(desk.can_undo)
        self.redo_button.setEnabled(desk.can_redo)
        self.audit_button.setEnabled(desk.listing is not None)
        if desk.listing is None:
            self.status.setText("")
            return
        so_far = tally(desk.decisions, desk.listing.ranking, desk.listing.outlook)
        audit = audit_sentence(self._session.study.review)
        # Without a promise there is nothing to hold the hit rate against, nor a count of what is left.
        if desk.listing.ranking.has_check("no-signal") or desk.listing.ranking.has_check("leak"):
            progress = f"{so_far.confirmed:,} confirmed, {so_far.rejected:,} rejected."
        else:
            progress = str(so_far)
        self.status.setText(f"{progress} {audit}".strip() if so_far.confirmed + so_far.rejected else audit or _HINT)

    def _ask_audit(self) -> None:
        replaces = self._session.study.review.audit is not None
        self.dialog = dialog = AuditDialog(self, self._desk.budget, len(self._session.ranking.rows), replaces)
        dialog.accepted.connect(lambda: self._desk.start_audit(dialog.population.value, dialog.count.value()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()


class AuditDialog(QDialog):
    def __init__(self, parent: QWidget, budget: int, total: int, replaces: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Draw an audit sample")
        self.population = Picker("Where to draw from", {budget: f"the top {budget:,}", total: f"all {total:,} rows"})
        self.count = QSpinBox(minimum=1, accessibleName="Rows to draw")
        words = (
            "The estimates assume that your known positives are typical. An audit needs no assumption: check every "
            "row of a random sample and mark it, and you get a count of real positives with an exact range."
        )
        if replaces:
            words += "\n\nThis replaces the sample that you drew before. Your marks stay."
        draw = button("Draw the sample", self.accept, role="primary")
        draw.setDefault(True)
        choice = row(label("Draw"), self.count, label("rows at random from"), (self.population, 1))
        buttons = row(STRETCH, button("Cancel", self.reject), draw)
        self.setLayout(column(label(words, wrap=True), choice, buttons, gap=MEDIUM, margin=HUGE))
        self.setMinimumWidth(480)
        self.population.currentIndexChanged.connect(self._limit)
        self.population.show_value(budget if budget > 2 * _USUAL_AUDIT else total)
        self._limit()
        self.count.setValue(_USUAL_AUDIT)

    def _limit(self) -> None:
        self.count.setMaximum(min(self.population.value, _LARGEST_AUDIT))
