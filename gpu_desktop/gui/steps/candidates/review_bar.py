"""How the review is going against the promise, and what to do with it: undo and audit."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from gpu_desktop.analysis.rank.verdict import audit_text, tally_text
from gpu_desktop.gui.steps.candidates.controller import ListController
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
        self.status = label(wrap=True)
        self.audit_status = label(role="strong", wrap=True)
        self.undo_button = button("", controller.undo, "undo", "quiet", "Undo the last mark or note")
        self.redo_button = button("", controller.redo, "redo", "quiet", "Redo")
        self.audit_button = button("Audit sample…", self._ask_audit, "dice", tip="Check a random sample of the list.")
        history = row(self.undo_button, self.redo_button, gap=0)
        words = column(self.audit_status, self.status, gap=0)
        self.setLayout(row(history, (words, 1), self.audit_button))
        controller.marked.connect(self._show_marks)

    def _show_marks(self) -> None:
        review = self._controller.review
        self.undo_button.setEnabled(review.last_done is not None)
        self.redo_button.setEnabled(review.last_undo is not None)
        self.audit_button.setEnabled(self._controller.is_ready)
        self.status.setText(tally_text(review) or _HINT)
        self.audit_status.setText(audit_text(review))
        self.audit_status.setVisible(bool(self.audit_status.text()))

    def _ask_audit(self) -> None:
        assert self._controller.listing is not None
        replaces = self._session.study.review.spot_checks is not None
        self.dialog = dialog = AuditDialog(self, self._controller.budget, len(self._controller.listing.rows), replaces)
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
