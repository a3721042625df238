"""The buttons and the note by which the row in hand is marked."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QWidget

from gpu_desktop.charts.wording import decision_text
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.steps.candidates.table_model import MARK_LOOKS, MARK_VERBS
from gpu_desktop.gui.widgets.controls import button, label, named
from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.review.log import Mark


class Marking(QObject):
    """Its owner finds a place for `buttons`, `note` and `dispute`. Enter in the note gives the focus to `home`."""

    def __init__(self, controller: ListController, table: CandidateTable, home: QWidget) -> None:
        super().__init__(home)
        self._controller, self._table = controller, table
        self.buttons = {
            mark: button(verb, partial(self._press, mark), MARK_LOOKS[mark][0], tip=f"Key: {verb[0]}. Again to clear.")
            for mark, verb in MARK_VERBS.items()
        }
        for mark, each in self.buttons.items():
            each.setCheckable(True)
            set_icon(each, *MARK_LOOKS[mark])
        self.note = named(QLineEdit(placeholderText="Add a note (N)", maxLength=2000), "Note on this row")
        self.dispute = label(role="strong", wrap=True)
        self.dispute.hide()
        self.note.textEdited.connect(self._write_note)
        self.note.returnPressed.connect(home.setFocus)
        table.chosen.connect(self._show_selection)
        controller.marked.connect(self._show_decision)

    def _show_selection(self) -> None:
        listing, rows = self._table.candidates.listing, self._table.selected_rows()
        can_mark = listing is not None and len(rows) > 0 and bool(listing.ranking.is_listed[rows].all())
        for each in self.buttons.values():
            each.setEnabled(can_mark)
        self.note.setEnabled(can_mark and len(rows) == 1)
        self._show_decision()

    def _show_decision(self) -> None:
        review, row = self._controller.review, self._table.current_row if self.note.isEnabled() else None
        ours, theirs = (None, None) if row is None else (review.by_row.get(row), review.conflicts.get(row))
        for mark, each in self.buttons.items():
            each.setChecked(ours is not None and ours.mark is mark and theirs is None)
        if ours and theirs:
            said = f"{ours.reviewer or 'You'}: {ours.mark}. {theirs.reviewer}: {decision_text(theirs).lower()}."
            self.dispute.setText(f"{said} Mark it again to settle this.")
        self.dispute.setVisible(bool(ours and theirs))
        if self.note.text() != (text := ours.note if ours else ""):
            self.note.setText(text)

    def _press(self, mark: Mark) -> None:
        self._table.mark(mark if self.buttons[mark].isChecked() else None)
        self._show_decision()

    def _write_note(self, text: str) -> None:
        if (row := self._table.current_row) is not None:
            self._controller.note(row, text)
