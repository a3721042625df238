"""One record at a time, for review by keyboard. The table, out of sight, keeps the place."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.verdict import tally_text
from gpu_desktop.charts.wording import chance_text
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.marking import Marking
from gpu_desktop.gui.steps.candidates.record_pane import RecordPane
from gpu_desktop.gui.steps.candidates.table import MARK_KEYS, CandidateTable
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, label
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, row
from gpu_desktop.gui.widgets.theme import LARGE

_PAGE_WIDTH = 900  # longer lines are hard to follow
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_KEYS = "C confirms, R rejects, U is unsure, N writes a note. ← and → turn the page, Esc goes back to the list."


class FocusView(QWidget):
    left = Signal()

    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._table = controller, table
        self.record = RecordPane(scale=1.2)
        self.record.installEventFilter(self)
        self.setFocusProxy(self.record)
        self.marking = Marking(controller, table, self.record)
        self.place, self.tally = ElidedLabel(role="strong"), label(role="small")
        self.back_button = button("The list", self.left.emit, "list", tip="Key: Esc")
        earlier = button("", partial(table.step, -1), "back", "quiet", "The record before")
        later = button("", partial(table.step, 1), "next", "quiet", "The next record, with no mark")
        for each in (*self.marking.buttons.values(), earlier, later):
            each.clicked.connect(self.record.setFocus)
        page = Card(
            "",
            row((self.place, 1), self.tally, self.back_button, gap=LARGE),
            (self.record, 1),
            self.marking.dispute,
            row(earlier, *self.marking.buttons.values(), later, (self.marking.note, 1)),
            ElidedLabel(_KEYS, "small"),
        )
        page.setMaximumWidth(_PAGE_WIDTH)
        self.setLayout(column(row(STRETCH, (page, 100), STRETCH)))
        table.chosen.connect(self._show_progress)
        controller.marked.connect(self._show_progress)

    def show_reasons(self, reasons: tuple[Reason, ...]) -> None:
        listing = self._table.candidates.listing
        self.record.show_row(listing.ranking if listing else None, self._table.current_row, reasons)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() is not QEvent.Type.KeyPress:
            return False
        if event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier):
            return False
        if event.key() in MARK_KEYS:
            if not event.isAutoRepeat():  # a key held down must not mark records unread
                self._table.mark(MARK_KEYS[event.key()])
        elif event.key() in _STEPS:
            self._table.step(_STEPS[event.key()])
        elif event.key() == Qt.Key.Key_N:
            self.marking.note.setFocus()
        else:
            return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _show_progress(self) -> None:
        table, listing, current = self._table, self._table.candidates.listing, self._table.current_row
        if listing is None or current is None:
            self.place.setText("No row to show")
            return
        chance = listing.chance(current) if listing.estimate.can_promise else None
        place = f"{table.currentIndex().row() + 1:,} of {len(table.candidates.rows):,}"
        self.place.setText(place if chance is None else f"{place}  ·  chance real {chance_text(chance)}")
        self.tally.setText(tally_text(self._controller.review))
