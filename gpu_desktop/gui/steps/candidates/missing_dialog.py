"""Marks whose records the table no longer has, and placing them again."""

from dataclasses import replace

from PySide6.QtCore import Qt

from gpu_desktop.charts.chart import shortened
from gpu_desktop.charts.wording import decision_text
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import button, label, literal
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import row
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.review.log import Action, Decision, MissingRecord, Route, now

_ADVICE = (
    "These marks are kept, but teach nothing. If a record is in the table after all, choose its row in the list "
    "behind this window, compare the cells, and place the mark."
)


class MissingDialog(Sheet):
    """Not modal: the user finds the row in the list."""

    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__(table, "Marks that found no record")
        self.setWindowFlag(Qt.WindowType.Tool)
        self._controller, self._table = controller, table
        self._missing: dict[MissingRecord, Decision] = {}
        self.marks, self.cells = Grid("Marks that found no record"), Grid("Its cells, beside the chosen row's")
        self.place_button = button("Place it", self._place, role="primary")
        buttons = [button("Close", self.reject), self.place_button]
        self.finish(
            label(_ADVICE, wrap=True), (row((self.marks, 2), (self.cells, 3)), 1), buttons=buttons, size=(820, 380)
        )
        self.marks.chosen.connect(self._go_to_guess)
        table.chosen.connect(self._compare)
        table.started_over.connect(self.reject)
        controller.marked.connect(self._list)
        self._list()

    @property
    def _record(self) -> MissingRecord | None:
        return None if self.marks.line is None else list(self._missing)[self.marks.line]

    def _list(self) -> None:
        if self._missing != self._controller.review.missing:
            self._missing = self._controller.review.missing
            lines = [(record.name, decision_text(made)) for record, made in self._missing.items()]
            self.marks.show_lines(["Record", "Mark"], lines)
            self.marks.selectRow(0)
        self._compare()

    def _go_to_guess(self) -> None:
        if self._record is not None and self._record.guess is not None:
            self._table.reveal(self._record.guess)
        self._compare()

    def _compare(self) -> None:
        listing, chosen, record = self._table.candidates.listing, self._table.current_row, self._record
        if listing is None or chosen is None or record is None:
            self.cells.show_lines([], [])
            self.place_button.setEnabled(False)
            return
        found = [(name, cell, listing.ranking.table.find(name)) for name, cell in record.cells]
        lines = [(name, cell, column.cell(chosen) if column else "") for name, cell, column in found]
        self.cells.show_lines(
            ["Column", "As marked", "The chosen row"], sorted(lines, key=lambda line: line[1] == line[2])
        )
        self.place_button.setText(literal(f"Place it on {shortened(listing.name(chosen), 30)}"))
        self.place_button.setEnabled(
            bool(listing.ranking.is_listed[chosen]) and chosen not in self._controller.review.by_row
        )

    def _place(self) -> None:
        record, chosen = self._record, self._table.current_row
        if record is not None and chosen is not None:
            moved = replace(self._missing[record], record=chosen, route=Route.UNKNOWN, score=None, chance=None)
            self._controller.take(Action((Decision(record, None, time=now()), moved)))
