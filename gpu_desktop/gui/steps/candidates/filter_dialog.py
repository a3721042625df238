"""One more filter: values of a category, a range of numbers or dates, or words in a text."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget

from gpu_desktop.analysis.browse.columns import categories_of, kind_of, list_columns
from gpu_desktop.analysis.browse.filters import EMPTY_NAME, parse_bound
from gpu_desktop.analysis.browse.view import Column, Field, Filter, title_of
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import Picker, button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.gui.widgets.value_list import ValueList
from gpu_desktop.review.log import Review
from gpu_desktop.tables.columns.spec import Kind

_VALUES, _RANGE, _WORDS = range(3)
_PAGES = {Kind.CATEGORY: _VALUES, Kind.VALUES: _VALUES, Kind.NUMBER: _RANGE, Kind.DATE: _RANGE, Kind.TEXT: _WORDS}


class FilterDialog(Sheet):
    def __init__(self, controller: ListController, table: CandidateTable, listing: Listing, key: str = "") -> None:
        super().__init__(table, "Filter the list")
        self._controller, self._table, self._listing = controller, table, listing
        self._columns = {name: each for name, each in list_columns(listing).items() if each is not Field.REASONS}
        self.column = Picker("Column", {name: title_of(each) for name, each in self._columns.items()}, letters=28)
        self.values = ValueList(EMPTY_NAME)
        self.low, self.high = named(QLineEdit(), "From"), named(QLineEdit(), "Up to")
        self.words = named(QLineEdit(placeholderText="Words that the cell must hold"), "Words")
        self.negated = named(QCheckBox("Leave these rows out instead"), "Leave these rows out instead")
        self._pages = QStackedWidget()
        for page in (
            column(self.values),
            column(row(label("From"), self.low, label("up to"), self.high), STRETCH),
            column(self.words, STRETCH),
        ):
            self._pages.addWidget(panel(page))
        self.apply_button = button("Filter", self._apply, role="primary")
        parts = row(label("Column"), (self.column, 1)), (self._pages, 1), self.negated
        self.finish(*parts, buttons=[button("Cancel", self.reject), self.apply_button], size=(480, 460))
        self.column.activated.connect(self._show_column)
        users = [name for name, each in self._columns.items() if not isinstance(each, Field)]
        self.column.show_value(key if key in self._columns else users[min(1, len(users) - 1)])
        self._show_column()

    def _show_column(self) -> None:
        chosen = self._columns[self.column.value]
        kind = kind_of(self._listing, chosen)
        self._pages.setCurrentIndex(_PAGES[kind])
        self.problem.say("")
        for box in (self.low, self.high):
            box.clear()
            box.setPlaceholderText("YYYY-MM-DD" if kind is Kind.DATE else "any %" if chosen is Field.CHANCE else "any")
        self.values.show_counts([])
        if _PAGES[kind] == _VALUES:
            work = partial(_counts, self._listing, self._controller.review, chosen)
            self.start(self._controller.session.inquiries, work, self.values.show_counts)

    def _rule(self) -> Filter:
        rule, page = partial(Filter, self.column.value, negated=self.negated.isChecked()), self._pages.currentIndex()
        if page == _VALUES and self.values.ticked:
            return rule(values=tuple(sorted(self.values.ticked)))
        if page == _WORDS and self.words.text().strip():
            return rule(words=self.words.text().strip())
        chosen = self._columns[self.column.value]
        low, high = (parse_bound(self._listing, chosen, box.text()) for box in (self.low, self.high))
        if low is None and high is None:
            raise InputError(("Tick at least one value.", "Give at least one end.", "Type at least one word.")[page])
        if low is not None and high is not None and low > high:
            raise InputError("The range ends before it starts. Swap the two.")
        return rule(low=low, high=high)

    def _apply(self) -> None:
        try:
            self._table.ask(filters=tuple(dict.fromkeys((*self._table.view.filters, self._rule()))))
        except InputError as error:
            self.problem.say(str(error), "error")
        else:
            self.accept()


def _counts(listing: Listing, review: Review, chosen: Column, progress: Progress) -> list[tuple[str, int]]:
    categories = categories_of(listing, review, chosen, progress)
    counts = categories.sums(np.arange(len(listing.positions)))
    return [(categories.names[at], int(counts[at])) for at in np.flatnonzero(counts)]
