"""The table of candidates: searching, sorting, selecting and marking by key, at any length."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QMenu

from gpu_desktop.base.arrays import Ints
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.chance_bar import ChanceBar
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.steps.candidates.pinned_column import PinnedColumn
from gpu_desktop.gui.steps.candidates.query import Field, Query, Show, arrange, reordered
from gpu_desktop.gui.steps.candidates.table_model import MARK_LOOKS, MARK_VERBS, CandidateModel, Index, cell_line
from gpu_desktop.gui.widgets.controls import TableView
from gpu_desktop.gui.widgets.icons import icon
from gpu_desktop.gui.widgets.theme import HUGE, SMALL, TINY, theme
from gpu_desktop.review.log import Mark, Route

_MARK_KEYS: dict[int, Mark | None] = {
    Qt.Key.Key_C: Mark.CONFIRMED,
    Qt.Key.Key_R: Mark.REJECTED,
    Qt.Key.Key_U: Mark.UNSURE,
    Qt.Key.Key_Delete: None,
    Qt.Key.Key_Backspace: None,
}
_NAME_COLUMN, _CHANCE_COLUMN = 1, 2
_MOST_COPIED = 10_000
_MEASURED_CELLS = 2000
_WIDEST_LETTERS = 28
_LETTERS = {Field.CHANCE: 11, Field.DECISION: 11, Field.REASONS: 55}


class CandidateTable(TableView):
    chosen = Signal()  # the current row or the selection changed
    note_wanted = Signal()
    started_over = Signal()  # a new list, with no search and in rank order

    def __init__(self, controller: ListController) -> None:
        super().__init__("Ranked candidates")
        self.setAccessibleDescription("Keys: C confirms, R rejects, U is unsure, Delete clears, N notes, S sorts.")
        self._controller = controller
        self.query = self._shown = Query()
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

    def ask(self, **changes: Any) -> None:
        """Change fields of the query, and show the answer when it comes."""
        self.query = query = replace(self.query, **changes)
        listing, review, audit = self._controller.listing, self._controller.review, self._controller.spot_check_rows
        if listing is None:
            return
        order = Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(self.candidates.columns.index(query.sort_by), order)
        job = Job("", lambda progress: arrange(listing, query, review, audit, progress), self._show_rows, key="rows")
        self._controller.session.lookups.start(job)

    def sort_by(self, section: int) -> None:
        column = self.candidates.columns[section]
        column = Field.RANK if column is Field.REASONS else column
        again = column is self.query.sort_by
        self.ask(
            sort_by=column, descending=not self.query.descending if again else column in (Field.CHANCE, Field.SCORE)
        )

    def mark(self, mark: Mark | None) -> None:
        """Mark the selected rows; after a single one, move on to the next."""
        rows = self.selected_rows()
        self._controller.mark(rows, mark, Route.LIST if self._shown.reads_down else Route.SEARCH)
        if mark is not None and len(rows) == 1 and self._controller.is_ready:
            self._go_to(min(self.currentIndex().row() + 1, len(self.candidates.rows) - 1))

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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        plain = not event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
        if plain and event.key() in _MARK_KEYS:
            self.mark(_MARK_KEYS[event.key()])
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
                words = "No row matches your search." if self.query.search.strip() else "No such rows yet."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, words)
            elif replace(self._shown, top=0) == Query() and self._controller.budget < len(listing.rows):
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
        self.scrollTo(index)
        self.horizontalScrollBar().setValue(sideways)

    def _show_list(self) -> None:
        old, new = self.candidates.listing, self._controller.listing
        if old is not None and new is not None and old.ranking is new.ranking:
            self.candidates.listing = new
            if new.revision is not old.revision and self._shown.is_by_rank and self._shown.show is not Show.SPOT_CHECKS:
                shown, place = self.candidates.rows, max(self.currentIndex().row(), 0)
                marked = self._controller.review.rows_marked(*Mark)
                held = [shown[place : place + 2], self.selected_rows(), marked, np.fromiter(self._seen, int)]
                self.candidates.rows = reordered(shown, new, np.concatenate(held))
            self.viewport().update()
            self.pinned.update()
            return
        lookups = self._controller.session.lookups
        lookups.cancel(lookups.find("rows"))
        self.query = self._shown = Query()
        self._seen.clear()
        self.candidates.show_list(new)
        self.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self._size_columns()
        self.horizontalScrollBar().setValue(0)
        self.started_over.emit()
        if new is not None:  # take up the review where it was left
            self._go_to(
                int(np.isin(self.candidates.rows, self._controller.review.rows_marked(*Mark)).argmin()), _NAME_COLUMN
            )
        self.chosen.emit()

    def _show_rows(self, rows: Ints) -> None:
        """Stay with the current row while it is among those shown, but start at the top of a new order."""
        current, section, sideways = self.current_row, self.currentIndex().column(), self.horizontalScrollBar().value()
        resorted = (self.query.sort_by, self.query.descending) != (self._shown.sort_by, self._shown.descending)
        self._shown = self.query
        self._seen.clear()
        self.candidates.show_rows(rows)
        if len(rows):
            self._go_to(0 if resorted else int((rows == current).argmax()), _NAME_COLUMN if section < 0 else section)
        self.horizontalScrollBar().setValue(sideways)
        self.chosen.emit()

    def _size_columns(self) -> None:
        """Go by the letters of the first rows: measuring each cell would take long in a wide table."""
        model, metrics = self.candidates, self.fontMetrics()
        letter = metrics.horizontalAdvance("0")
        sample = model.rows[: np.clip(_MEASURED_CELLS // max(len(model.columns), 1), 2, 40)].tolist()
        for section, column in enumerate(model.columns):
            longest = max((cell_line(model.text(row, column)) for row in sample), key=len)
            title = model.headerData(section, Qt.Orientation.Horizontal)
            width = max(
                1.15 * max(map(metrics.horizontalAdvance, title.split("\n"))), metrics.horizontalAdvance(longest[:80])
            )
            width = min(width, letter * _WIDEST_LETTERS)
            if isinstance(column, Field):
                width = max(width, letter * _LETTERS.get(column, len(f"{len(model.rows):,}") - 1))
            self.setColumnWidth(section, round(width) + HUGE)
