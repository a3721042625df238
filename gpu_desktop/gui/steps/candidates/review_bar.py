"""How far the review has come, and what steers it: undo, a frozen order, spot checks and the target for stopping."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from gpu_desktop.analysis.browse.view import Show
from gpu_desktop.analysis.rank.verdict import audit_text, stopping_text
from gpu_desktop.base.errors import counted
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.missing_dialog import MissingDialog
from gpu_desktop.gui.steps.candidates.spot_checks_dialog import SpotChecksDialog
from gpu_desktop.gui.steps.candidates.stopping_dialog import StoppingDialog
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import button, label, named, restyle, tooltip
from gpu_desktop.gui.widgets.layout import column, row

_HINT = "Mark rows as you check them: C confirms, R rejects, U is unsure. The list learns as you go."
_FREEZE = "Stop putting the rows below in a new order after each mark. The counts still learn from your marks."


class ReviewBar(QWidget):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._table = table
        self._controller = controller
        self.dialog: QDialog | None = None
        self.status = label(wrap=True)
        self.spot_check_status = label(role="strong", wrap=True)
        self.undo_button = button("", controller.undo, "undo", "quiet", "Undo the last mark or note")
        self.redo_button = button("", controller.redo, "redo", "quiet", "Redo")
        self.frozen = named(QCheckBox("Freeze the order"), "Freeze the order")
        self.frozen.setToolTip(tooltip(_FREEZE))
        self.stopping_button = button(
            "When to stop…", self._ask_target, "target", tip="Your finds so far, and your target."
        )
        self.spot_checks_button = button(
            "Spot checks…", self._ask_spot_checks, "dice", tip="Check a few random rows, to settle the total."
        )
        self.missing_button = button(
            "", self._show_missing, "warning", tip="Marks whose records are not in this table."
        )
        self.conflicts_button = button("", lambda: table.ask(show=Show.CONFLICTS, search="", filters=()), "warning")
        history = row(self.undo_button, self.redo_button, gap=0)
        words = column(self.spot_check_status, self.status, gap=0)
        troubles = self.missing_button, self.conflicts_button
        self.setLayout(row(history, (words, 1), *troubles, self.frozen, self.stopping_button, self.spot_checks_button))
        self.frozen.clicked.connect(controller.freeze)
        controller.marked.connect(self._show_marks)

    def _show_marks(self) -> None:
        controller, review = self._controller, self._controller.review
        listing = controller.listing if controller.is_ready else None
        stop = listing.stopping if listing and listing.revision.marked else None
        self.undo_button.setEnabled(review.last_done is not None)
        self.redo_button.setEnabled(review.last_undo is not None)
        self.spot_checks_button.setEnabled(listing is not None and len(listing.rows) > 0)
        self.frozen.setChecked(listing is not None and controller.session.study.frozen_at is not None)
        self.frozen.setVisible(stop is not None or self.frozen.isChecked())
        self.stopping_button.setVisible(stop is not None)
        for each, count, words in (
            (self.missing_button, len(review.missing), f"{len(review.missing):,} not placed…"),
            (self.conflicts_button, len(review.conflicts), counted(len(review.conflicts), "conflict")),
        ):
            each.setText(f" {words}")
            each.setAccessibleName(words)
            each.setVisible(count > 0)
        self.status.setText(_HINT if stop is None else stopping_text(stop))
        if self.status.property("role") != (role := "strong" if stop and stop.safe else ""):
            restyle(self.status, role=role)
        self.spot_check_status.setText(audit_text(review) or self._spot_checks_left())
        self.spot_check_status.setVisible(bool(self.spot_check_status.text()))

    def _spot_checks_left(self) -> str:
        rows, decisions = self._controller.review.spot_check_rows.tolist(), self._controller.review.by_row
        done = sum(row in decisions and decisions[row].mark is not None for row in rows)
        return f"Spot checks: {done:,} of {len(rows):,} marked." if done < len(rows) else ""

    def _show_missing(self) -> None:
        self.dialog = MissingDialog(self._controller, self._table)
        self.dialog.show()

    def _ask_target(self) -> None:
        self._open(StoppingDialog(self, self._controller))

    def _ask_spot_checks(self) -> None:
        self._open(SpotChecksDialog(self, self._controller))

    def _open(self, dialog: QDialog) -> None:
        self.dialog = dialog
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
