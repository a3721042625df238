"""The ranked list as Qt's table sees it. Cells are looked up only as they come into view."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from gpu_desktop.analysis.browse.columns import kind_of, list_columns
from gpu_desktop.analysis.browse.view import Column, Field
from gpu_desktop.analysis.rank.listing import OFF_THE_LIST, Listing
from gpu_desktop.analysis.rank.verdict import amount_text
from gpu_desktop.base.arrays import Ints
from gpu_desktop.charts.chart import wrapped
from gpu_desktop.charts.reason_wording import reasons_text
from gpu_desktop.charts.wording import chance_text, decision_text
from gpu_desktop.gui.steps.candidates.controller import ListController
from gpu_desktop.gui.widgets.cells import cell_line
from gpu_desktop.gui.widgets.controls import tooltip
from gpu_desktop.gui.widgets.icons import icon
from gpu_desktop.gui.widgets.theme import theme
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.table import TextColumn

Index = QModelIndex | QPersistentModelIndex
MARK_VERBS = {Mark.CONFIRMED: "Confirm", Mark.REJECTED: "Reject", Mark.UNSURE: "Unsure"}
MARK_LOOKS = {Mark.CONFIRMED: ("check", "good"), Mark.REJECTED: ("close", "bad"), Mark.UNSURE: ("help", "warn")}

_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_HEADING_LETTERS = 15
_MEANINGS = {
    Field.RANK: "The row's place in the list; 1 is the most promising.",
    Field.ROW: "The row's number in your table, counted from 1.",
    Field.CHANCE: "The probability that this row is positive. It rests on an assumption at first, then on your marks.",
    Field.VALUE: "The chance that the row is real, times its amount.",
    Field.DECISION: "Your mark and note. Keys: C confirms, R rejects, U is unsure, Delete clears, N writes a note.",
    Field.SCORE: "The method's own score, by which the list is ordered.",
    Field.REASONS: "The values that lift the row's score most. Further down the list, choose a row to see them.",
}
_UNPROMISED = "No chance can be given for this list: the verdict above says why."


class CandidateModel(QAbstractTableModel):
    def __init__(self, controller: ListController, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.listing: Listing | None = None
        self.rows: Ints = np.empty(0, dtype=np.int64)  # of the ranking's table
        self.ranks: Ints | None = None  # among all rows, where known ones are shown too
        self.columns: list[Column] = []
        self.numeric: set[Column] = set()
        self._given: dict[int, str] = {}  # what the dataset itself says of a row

    def show_list(self, listing: Listing | None) -> None:
        self.beginResetModel()
        self.listing, self.rows, self.ranks, self.columns = listing, np.empty(0, dtype=np.int64), None, []
        if listing is not None:
            self.rows, self.columns = listing.with_decided(), list(list_columns(listing).values())
            numbers = (each for each in self.columns[3:] if kind_of(listing, each) is Kind.NUMBER)
            self.numeric = set(numbers)
            self._given = dict.fromkeys(listing.ranking.known_rows.tolist(), "Known positive")
            self._given |= dict.fromkeys(listing.ranking.negative_rows.tolist(), "Known negative")
        self.endResetModel()

    def show_rows(self, rows: Ints, ranks: Ints | None) -> None:
        self.beginResetModel()
        self.rows, self.ranks = rows, ranks
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _Role.DisplayRole:
            return column.value if isinstance(column, Field) else wrapped(column.name, _HEADING_LETTERS)
        if role == _Role.ToolTipRole:
            return tooltip(_MEANINGS[column] if isinstance(column, Field) else column.name)
        return self._alignment(column) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = int(self.rows[index.row()]), self.columns[index.column()]
        if role == _Role.DisplayRole:
            return cell_line(self.text(row, column))
        if role == _Role.ToolTipRole:
            return tooltip(_UNPROMISED if self._is_withheld(column) else self.text(row, column))
        if role == _Role.TextAlignmentRole:
            return self._alignment(column)
        if column is Field.DECISION and (decision := self._controller.review.by_row.get(row)) and decision.mark:
            picture, colour = MARK_LOOKS[decision.mark]
            if role == _Role.DecorationRole:
                return icon(picture, colour)
            if role == _Role.ForegroundRole:
                return QColor(getattr(theme().palette, colour))
        return None

    def text(self, row: int, column: Column) -> str:
        assert self.listing is not None
        if isinstance(column, TextColumn):
            return column.cell(row)
        if column is Field.ROW:
            return f"{row + 1:,}"
        if column is Field.DECISION:
            return self._given.get(row) or decision_text(self._controller.review.by_row.get(row))
        if column is Field.RANK and self.ranks is not None:
            return f"{self.ranks[row]:,}"
        if column is Field.SCORE:
            return f"{self.listing.revision.scores[row]:.3f}"
        position = int(self.listing.positions[row])
        if position == OFF_THE_LIST:
            return "–" if column is Field.RANK else ""
        if column is Field.RANK:
            return f"{position + 1:,}"
        if column is Field.CHANCE:
            return "–" if self._is_withheld(column) else chance_text(self.listing.estimate.probabilities[position])
        if column is Field.VALUE and self.listing.values is not None:
            value = float(self.listing.values[row])
            return "–" if self._is_withheld(column) or np.isnan(value) else amount_text(value)
        return "" if (reasons := self.listing.reasons(row)) is None else reasons_text(reasons)

    def _is_withheld(self, column: Column) -> bool:
        return (
            column in (Field.CHANCE, Field.VALUE) and self.listing is not None and not self.listing.estimate.can_promise
        )

    def _alignment(self, column: Column) -> Qt.AlignmentFlag:
        return _RIGHT if column in self.numeric else _LEFT
