"""The table of candidates: searching, sorting, selecting and marking by key, at any length."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QMenu

from gpu_desktop.analysis.browse.arrange import Arranged, arrange, reordered, route_of
from gpu_desktop.analysis.browse.columns import fitted_view
from gpu_desktop.analysis.browse.view import Field, Show, View, key_of
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.arrays import Ints
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.chance_bar import ChanceBar
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.pinned_column import PinnedColumn
from gpu_desktop.gui.steps.candidates.record_pane import text_columns
from gpu_desktop.gui.steps.candidates.table_model import MARK_LOOKS, MARK_VERBS, CandidateModel, Index
from gpu_desktop.gui.widgets.cells import cell_line
from gpu_desktop.gui.widgets.controls import TableView
from gpu_desktop.gui.widgets.icons import icon
from gpu_desktop.gui.widgets.theme import HUGE, SMALL, TINY, theme
from gpu_desktop.review.log import Mark

MARK_KEYS: dict[int, Mark | None] = {
    Qt.Key.Key_C: Mark.CONFIRMED,
    Qt.Key.Key_R: Mark.REJECTED,
    Qt.Key.Key_U: Mark.UNSURE,
    Qt.Key.Key_Delete: None,
    Qt.Key.Key_Backspace: None,
}
_NAME_COLUMN, _CHANCE_COLUMN = 1, 2
_MOST_COPIED = 10_000
_MEASURED_CELLS = 2000
_WIDEST_LETTERS, _HEADLINE_LETTERS = 28, 50
_ROWS_AHEAD = 2  # stay in sight below the row in hand
_LETTERS = {Field.CHANCE: 11, Field.VALUE: 9, Field.DECISION: 12, Field.REASONS: 55}


class CandidateTable(TableView):
    chosen = Signal()  # the current row or the selection changed
    note_wanted = Signal()
    started_over = Signal()  # a new list
    arranged = Signal()  # other rows are shown
    filter_wanted = Signal(str)  # on the column with this key

    def __init__(self, controller: ListController) -> None:
        super().__init__("Ranked candidates")
        self.setAccessibleDescription("Keys: C confirms, R rejects, U is unsure, Delete clears, N notes, S sorts.")
        self._controller = controller
        self.view = View()  # as asked for
        self.shown = Arranged(self.view, np.empty(0, dtype=np.int64))
        self._wanted: int | None = None  # the row to go to, once it is shown
        self._seen: set[int] = set()  # rows that have been in hand, which learning does not move
        self.candidates = CandidateModel(controller, self)
        self.pinned = PinnedColumn(self, _NAME_COLUMN)
        self.setModel(self.candidates)
        self.setItemDelegateForColumn(_CHANCE_COLUMN, ChanceBar(self.candidates, self))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + SMALL)
        header = self.horizontalHeader()
        # To paint itself, a header asks whether each whole column is selected, and that visits every row.
        header.setSelectionModel(QItemSelectionModel(self.candidates, header))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setStretchLastSection(True)
        self.setStyleSheet(f"QTableView::item {{ padding: 0 {TINY}px; }}")  # in line with the headings
        header.setSortIndicatorShown(True)
        header.setSectionsMovable(True)
        header.sectionClicked.connect(self.sort_by)
        header.sectionMoved.connect(self._keep_column_order)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        controller.listed.connect(self._show_list)
        controller.marked.connect(self.viewport().update)
        controller.revisited.connect(self.go_to_row)

    @property
    def current_row(self) -> int | None:
        index = self.currentIndex()
        return int(self.candidates.rows[index.row()]) if index.isValid() else None

    def selected_rows(self) -> Ints:
        """Return rows of the ranking's table, as ordered on screen. Qt's own list would hold an object for each."""
        picked = np.zeros(len(self.candidates.rows), dtype=bool)
        selection = self.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            picked[span.top() : span.bottom() + 1] = True
        return self.candidates.rows[picked]

    @property
    def keys(self) -> list[str]:
        """Of the columns, by section."""
        return [key_of(column) for column in self.candidates.columns]

    @property
    def keys_as_shown(self) -> list[str]:
        keys = self.keys
        return [keys[self.horizontalHeader().logicalIndex(place)] for place in range(len(keys))]

    def ask(self, **changes: Any) -> None:
        """Change fields of the view, and show the answer when it comes."""
        listing, review = self._controller.listing, self._controller.review
        if listing is None or not self._controller.is_ready:
            return
        self._keep(**changes)
        order = Qt.SortOrder.DescendingOrder if self.view.descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(self.keys.index(self.view.sort_by), order)
        work = partial(arrange, listing, self.view, review)
        self._controller.session.lookups.start(Job("", work, self._show_rows, key="rows"))

    def show_columns(self, columns: tuple[str, ...], hidden: tuple[str, ...]) -> None:
        header, sections = self.horizontalHeader(), {key: section for section, key in enumerate(self.keys)}
        for place, key in enumerate(key for key in columns if key in sections):
            header.moveSection(header.visualIndex(sections[key]), place)
        for key, section in sections.items():
            header.setSectionHidden(section, key in hidden)
        self._keep(columns=columns, hidden=hidden)

    def sort_by(self, section: int) -> None:
        column = self.candidates.columns[section]
        key = key_of(Field.RANK if column is Field.REASONS else column)
        best_first = column in (Field.CHANCE, Field.VALUE, Field.SCORE)
        self.ask(sort_by=key, descending=not self.view.descending if key == self.view.sort_by else best_first)

    def mark(self, mark: Mark | None) -> None:
        """Mark the selected rows; after a single one, move on to the next."""
        rows, listing = self.selected_rows(), self.candidates.listing
        if listing is None or not self._controller.is_ready:
            return
        if not listing.ranking.is_listed[rows].all():
            self._controller.session.refuse("Rows that were known from the start take no mark. Change those in step 2.")
            return
        self._controller.mark(rows, mark, route_of(self.shown.view, listing))
        if mark is not None and len(rows) == 1:
            self.step(1)

    def step(self, lines: int) -> None:
        if count := len(self.candidates.rows):
            self._go_to(int(np.clip(self.currentIndex().row() + lines, 0, count - 1)))

    def copy(self, section: int) -> None:
        """Put one column of the selected rows on the clipboard, a row to a line."""
        rows = self.selected_rows()
        if len(rows) > _MOST_COPIED:
            self._controller.session.refuse(f"At most {_MOST_COPIED:,} rows can be copied. Use Export for more.")
        elif len(rows):
            cells = (self.candidates.text(row, self.candidates.columns[section]) for row in rows.tolist())
            QApplication.clipboard().setText("\n".join(" ".join(cell.splitlines()) for cell in cells))

    def go_to_row(self, row: int) -> None:
        if len(places := np.flatnonzero(self.candidates.rows == row)):
            self._go_to(int(places[0]))

    def reveal(self, row: int) -> None:
        """Go to a row, and widen the view if that hides it."""
        if row not in self.candidates.rows and (listing := self.candidates.listing):
            self._wanted = row
            self.ask(search="", filters=(), show=Show.ALL if listing.ranking.is_listed[row] else Show.EVERY_ROW)
        self.go_to_row(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        plain = not event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
        if plain and event.key() in MARK_KEYS:
            self.mark(MARK_KEYS[event.key()])
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy(self.currentIndex().column())
        elif plain and event.key() == Qt.Key.Key_N:
            self.note_wanted.emit()
        elif plain and event.key() == Qt.Key.Key_S and self.currentIndex().isValid():
            self.sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row on this thread; the search box does it in the background."""

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self._seen.add(int(self.candidates.rows[current.row()]))
        covered = self.pinned.width() - self.columnViewportPosition(current.column())
        if self.pinned.isVisible() and current.column() != previous.column() and previous.isValid() and covered > 0:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - covered)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt's own version lists every selected cell for screen readers, which learn of the current row anyway.
        self.viewport().update()
        self.chosen.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (listing := self.candidates.listing) is None or not self._controller.is_ready:
            return
        with QPainter(self.viewport()) as painter:
            if not len(self.candidates.rows):
                painter.setPen(theme().palette.muted)
                words = "No row matches your search." if self.view.is_filtered else "No such rows yet."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, words)
            elif (
                self.shown.view.is_by_rank
                and not self.shown.view.is_narrowed
                and self._controller.budget < len(listing.rows)
            ):
                settled = len(self.candidates.rows) - len(listing.rows)
                edge = self.rowViewportPosition(settled + self._controller.budget)  # under the rows to review next
                painter.setPen(QPen(self.palette().accent(), 1, Qt.PenStyle.DashLine))
                painter.drawLine(0, edge, self.viewport().width(), edge)

    def _offer_menu(self, point: QPoint) -> None:
        if not self.selectionModel().hasSelection():
            return
        menu = QMenu(self)
        for mark, verb in MARK_VERBS.items():
            menu.addAction(icon(*MARK_LOOKS[mark]), f"{verb}\t{verb[0]}", partial(self.mark, mark))
        menu.addAction("Clear the mark\tDel", partial(self.mark, None))
        menu.addAction("Write a note\tN", self.note_wanted.emit)
        menu.addSeparator()
        menu.addAction(
            "Filter by this column…", partial(self.filter_wanted.emit, self.keys[self.currentIndex().column()])
        )
        menu.addAction("Copy", partial(self.copy, self.currentIndex().column()))
        menu.addAction("Copy the ID", partial(self.copy, _NAME_COLUMN))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.viewport().mapToGlobal(point))

    def _go_to(self, place: int, section: int | None = None) -> None:
        sideways = self.horizontalScrollBar().value()
        index = self.candidates.index(place, max(self.currentIndex().column(), 0) if section is None else section)
        flag = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(index, flag.NoUpdate)
        self.selectionModel().select(index, flag.ClearAndSelect | flag.Rows)
        self.scrollTo(index.siblingAtRow(min(place + _ROWS_AHEAD, len(self.candidates.rows) - 1)))
        self.scrollTo(index)
        self.horizontalScrollBar().setValue(sideways)

    def _keep(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        if self._controller.is_ready:
            self._controller.session.keep(view=self.view)

    def _keep_column_order(self) -> None:
        self._keep(columns=tuple(self.keys_as_shown))

    def _show_list(self) -> None:
        old, new = self.candidates.listing, self._controller.listing
        if old is not None and new is not None and old.ranking is new.ranking:
            self._follow_learning(old, new)
            return
        session = self._controller.session
        session.lookups.cancel(session.lookups.find("rows"))
        self.view = View() if new is None else fitted_view(new.study.view, new)
        self._seen.clear()
        self.candidates.show_list(new)
        self.shown = Arranged(View(), self.candidates.rows)
        self.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self._size_columns()
        self.horizontalScrollBar().setValue(0)
        self.started_over.emit()
        if new is not None:  # take up the review where it was left
            self.show_columns(self.view.columns, self.view.hidden)
            marked = self._controller.review.rows_marked(*Mark)
            self._go_to(int(np.isin(self.candidates.rows, marked).argmin()), _NAME_COLUMN)
            if self.view.is_narrowed or not self.view.is_by_rank:
                self.ask()
        self.arranged.emit()
        self.chosen.emit()

    def _follow_learning(self, old: Listing, new: Listing) -> None:
        self.candidates.listing, view = new, self.shown.view
        if new.by_value != old.by_value:
            self._wanted = int(new.rows[0]) if len(new.rows) else None
            self.ask(sort_by=View.sort_by, descending=False)
        elif new.revision is not old.revision and view.is_by_rank and view.show is not Show.SPOT_CHECKS:
            shown, place = self.candidates.rows, max(self.currentIndex().row(), 0)
            marked = self._controller.review.rows_marked(*Mark)
            held = [shown[place : place + 2], self.selected_rows(), marked, np.fromiter(self._seen, int)]
            self.candidates.rows = reordered(shown, new, np.concatenate(held))
        self.viewport().update()
        self.pinned.update()

    def _show_rows(self, shown: Arranged) -> None:
        """The row in hand stays in hand, unless the rows come in a new order or through a new filter."""
        section, sideways = self.currentIndex().column(), self.horizontalScrollBar().value()
        old, new = self.shown.view, shown.view
        is_new = (old.sort_by, old.descending) != (new.sort_by, new.descending) or set(new.filters) - set(old.filters)
        row = self._wanted if self._wanted is not None or is_new else self.current_row
        self.shown, self._wanted = shown, None
        self._seen.clear()
        self.candidates.show_rows(shown.rows, shown.ranks)
        self.show_columns(self.view.columns, self.view.hidden)
        if len(shown.rows):
            self._go_to(
                0 if row is None else int((shown.rows == row).argmax()), _NAME_COLUMN if section < 0 else section
            )
        self.horizontalScrollBar().setValue(sideways)
        self.arranged.emit()
        self.chosen.emit()

    def _size_columns(self) -> None:
        """Go by the letters of the first rows: measuring each cell would take long in a wide table."""
        model, metrics = self.candidates, self.fontMetrics()
        letter = metrics.horizontalAdvance("0")
        sample = model.rows[: np.clip(_MEASURED_CELLS // max(len(model.columns), 1), 2, 40)].tolist()
        texts = text_columns(model.listing.ranking) if model.listing else []
        for section, column in enumerate(model.columns):
            cells = [model.text(row, column) for row in sample]
            if not isinstance(column, Field) and column in model.numeric:  # a clipped number would misread
                cells += column.texts[:: len(column.texts) // (25 * len(sample)) + 1].tolist()
            longest = max(map(cell_line, cells), key=len)
            title = model.headerData(section, Qt.Orientation.Horizontal)
            width = max(
                1.15 * max(map(metrics.horizontalAdvance, title.split("\n"))), metrics.horizontalAdvance(longest[:80])
            )
            is_headline = bool(texts) and not isinstance(column, Field) and column.name == texts[0].name
            width = min(width, letter * (_HEADLINE_LETTERS if is_headline else _WIDEST_LETTERS))
            if isinstance(column, Field):
                width = max(width, letter * _LETTERS.get(column, len(f"{len(model.rows):,}") - 1))
            self.setColumnWidth(section, round(width) + HUGE)
