"""The filters in force, as chips that a click removes, and what to expect of the rows that pass them."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from gpu_desktop.analysis.browse.columns import list_columns
from gpu_desktop.analysis.browse.filters import filter_text
from gpu_desktop.analysis.browse.view import Filter, Show, title_of
from gpu_desktop.analysis.rank.verdict import expected_text
from gpu_desktop.base.errors import counted
from gpu_desktop.charts.chart import shortened
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, literal, named
from gpu_desktop.gui.widgets.layout import clear, row
from gpu_desktop.gui.widgets.messages import Offer
from gpu_desktop.gui.widgets.theme import TINY

_LETTERS = 70  # for all the chips together


class FilterBar(QWidget):
    def __init__(self, controller: ListController, table: CandidateTable) -> None:
        super().__init__()
        self._controller, self._table = controller, table
        self.chips: list[QPushButton] = []
        self._chip_row = row(gap=TINY)
        self.expected = ElidedLabel(role="small")
        tip = "Known positives and decided rows match too."
        self.elsewhere = button("", lambda: table.ask(show=Show.EVERY_ROW), role="quiet", tip=tip)
        self.setLayout(row(self._chip_row, (self.expected, 1), self.elsewhere))
        self.hide()
        table.arranged.connect(self._show_view)
        controller.listed.connect(self._count)

    def _show_view(self) -> None:
        table, listing = self._table, self._table.candidates.listing
        view = table.shown.view
        chips: list[Offer] = []
        if listing is not None:
            chips = [(filter_text(listing, each), partial(self._remove, each)) for each in view.filters]
            if view.search_in is not None:
                title = title_of(list_columns(listing)[view.search_in])
                chips.append((f"Search in {title}", lambda: table.ask(search_in=None)))
        clear(self._chip_row)
        self.chips = []
        for words, remove in chips:
            text = literal(shortened(words, max(_LETTERS // len(chips), 8)))
            chip = button(text, remove, "close", "chip", f"{words}. Click to remove.")
            self.chips.append(named(chip, f"Remove the filter {words}"))
            self._chip_row.addWidget(chip)
        self.elsewhere.setText(f"Show {counted(table.shown.elsewhere, 'other match', 'other matches')}")
        self.elsewhere.setVisible(table.shown.elsewhere > 0)
        self.setVisible(bool(chips) or view.is_filtered)
        self.expected.setText("")
        self._count()

    def _count(self) -> None:
        listing, rows = self._table.candidates.listing, self._table.candidates.rows
        if listing is not None and self._table.shown.view.is_filtered:
            job = Job("", lambda _: expected_text(listing, rows), self.expected.setText, key="expected")
            self._controller.session.inquiries.start(job)

    def _remove(self, rule: Filter) -> None:
        self._table.ask(filters=tuple(each for each in self._table.view.filters if each != rule))
        self._table.setFocus()
