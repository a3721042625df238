"""Known positives as chosen values of a column."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QHeaderView, QWidget

from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.sources import ColumnValues
from gpu_desktop.dataset.stacking import SOURCE_COLUMN
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.controls import Picker, TableView, label, search_box, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import MEDIUM
from gpu_desktop.tables.cells import comparable, folded, tidy
from gpu_desktop.tables.columns.references import RECORD, REVIEW
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.table import TextColumn

POSITIVE, ROWS, NEGATIVE = range(3)
MOST_VALUES = 300
_FEW_VALUES = 20
_LABEL_NAME = re.compile(r"label|class|known|positive|target|status|confirmed|outcome|flag", re.IGNORECASE)


@dataclass(frozen=True)
class Values:
    counts: tuple[tuple[str, int], ...]  # the ticked ones and the commonest
    distinct: int


def likely_label(dataset: Dataset) -> str:
    """Suggest the column that says what is known: by its role, its name, its few values and its place."""

    def likelihood(place: int) -> tuple[int, ...]:
        spec, cells = dataset.columns[place], dataset.table.columns[place]
        distinct = len(cells.texts)
        fits = 1 < distinct <= _FEW_VALUES and spec.role is not Role.TRUTH
        mostly_empty = fits and distinct <= 4 and (cells.cells(slice(1000)) == "").mean() > 0.5
        return spec.role is Role.LABEL, fits, bool(_LABEL_NAME.search(spec.name)), mostly_empty, distinct == 2, place

    return dataset.columns[max(range(len(dataset.columns)), key=likelihood)].name


def has_label_column(dataset: Dataset) -> bool:
    """Tell whether any column could say what is known; in a table of IDs and measurements, none does."""
    name = likely_label(dataset)
    is_layer = name in dataset.added_names or dataset.table.reading.format == "raster"  # its classes are conditions
    is_of_export = name == SOURCE_COLUMN or (RECORD in dataset.table.names and name not in REVIEW)
    return dataset.spec(name).role is Role.LABEL or (
        not (is_layer or is_of_export) and len(dataset.table.column(name).texts) <= _FEW_VALUES
    )


def count_values(cells: TextColumn, search: str, ticked: set[str], progress: Progress) -> Values:
    """Count a column's values as labels are matched, where case and padding do not matter."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    rows, search = cells.counts(), folded(search)
    for block in progress.over(blocks(len(rows), 10_000)):
        for text, count in zip(cells.texts[block], rows[block].tolist(), strict=True):
            key = comparable(text)
            if count and (not search or search in folded(text)):
                counts[key] += count
                spellings.setdefault(key, text)
    common = dict(counts.most_common(MOST_VALUES))
    shown = {key: counts[key] for key in sorted(ticked) if key in counts and key not in common} | common
    pairs = [(tidy(spellings[key]), count) for key, count in shown.items()]
    return Values(tuple(sorted(pairs, key=lambda pair: not pair[0])), len(counts))  # the empty cell comes last


class ColumnSource(QWidget):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._positive: dict[str, str] = {}  # by the form in which they are compared
        self._negative: dict[str, str] = {}
        self.shown_values: list[str] = []
        self.column = Picker("Column that says which rows are known", letters=22)
        self.search = search_box("Find a value")
        self.search.setMaximumWidth(220)
        self._suggested = label("Suggested", "badge")
        self._rows = QStandardItemModel(0, 3, self)
        self._rows.setHorizontalHeaderLabels(["Tick the values that mean positive", "Rows", "Confirmed negative"])
        self._rows.horizontalHeaderItem(NEGATIVE).setToolTip(
            tooltip("Optional. Only for rows that were checked and found negative; they are left off the list.")
        )
        self.values = _TickTable("Values of the column")
        self.values.setModel(self._rows)
        self.values.horizontalHeader().setSectionResizeMode(POSITIVE, QHeaderView.ResizeMode.Stretch)
        self.values.setColumnWidth(NEGATIVE, 180)
        self._more = label(role="small")
        self.is_truth = QCheckBox("This column holds the true class of every row, as in a benchmark")
        self.is_truth.setToolTip(
            tooltip("Step 6 then hides some of the positives, and measures how well they are found.")
        )
        top = row(label("Column"), self.column, self._suggested, STRETCH, self.search)
        self._suggested.setFixedHeight(self._suggested.fontMetrics().height() + MEDIUM // 2)
        self.setLayout(column(top, (self.values, 1), self._more, self.is_truth))

        self.column.activated.connect(self._change_column)
        self.search.textChanged.connect(self._list_values)
        self.values.clicked.connect(self._toggle)
        self.is_truth.clicked.connect(self.chosen)

    @property
    def source(self) -> ColumnValues | None:
        if not self._positive:
            return None
        return ColumnValues(self.column.value, tuple(self._positive.values()), tuple(self._negative.values()))

    def show_dataset(self, dataset: Dataset) -> None:
        given = dataset.positives
        source = given if isinstance(given, ColumnValues) else ColumnValues(likely_label(dataset), ())
        self.column.offer({name: " ".join(name.splitlines()) for name in dataset.table.names})
        self.column.show_value(source.column)
        is_likely = dataset.spec(source.column).role is Role.LABEL or _LABEL_NAME.search(source.column)
        self._suggested.setVisible(bool(is_likely) and not source.positive)
        self.is_truth.setChecked(dataset.label_is_truth)
        self._start_with(source)

    def _change_column(self) -> None:
        if self.column.value != self._column_name:
            self._suggested.hide()
            self._start_with(ColumnValues(self.column.value, ()))
            self.chosen.emit()

    def _start_with(self, source: ColumnValues) -> None:
        self._column_name = source.column
        self._positive = {comparable(value): value for value in source.positive}
        self._negative = {comparable(value): value for value in source.negative}
        self._show_values(Values((), 0))
        self.search.clear()
        self._list_values()

    def _list_values(self) -> None:
        cells = self._session.dataset.table.column(self._column_name)
        self.search.setVisible(len(cells.texts) > _FEW_VALUES)
        work = partial(count_values, cells, self.search.text(), {*self._positive, *self._negative})
        self._session.lookups.start(Job("", work, self._show_values, key="label-values"))

    def _show_values(self, values: Values) -> None:
        self.shown_values = [text for text, _ in values.counts]
        self._rows.setRowCount(0)
        for text, count in values.counts:
            words = " ".join(text[:200].splitlines()) or "(empty)"
            items = [QStandardItem(words), QStandardItem(f"{count:,}"), QStandardItem()]
            items[POSITIVE].setToolTip(tooltip(text))
            items[NEGATIVE].setAccessibleText(f"{words} is a confirmed negative")
            for item in items:
                item.setEditable(False)
            self._rows.appendRow(items)
        self._more.setText(f"The {MOST_VALUES} commonest of {values.distinct:,} values. Search for the others.")
        self._more.setVisible(values.distinct > MOST_VALUES)
        self._show_ticks()
        self.values.selectionModel().setCurrentIndex(self._rows.index(0, 0), QItemSelectionModel.SelectionFlag.NoUpdate)

    def _toggle(self, index: QModelIndex) -> None:
        text = self.shown_values[index.row()]
        ticked, other = (
            (self._negative, self._positive) if index.column() == NEGATIVE else (self._positive, self._negative)
        )
        other.pop(comparable(text), None)
        if ticked.pop(comparable(text), None) is None:
            ticked[comparable(text)] = text
        self._show_ticks()
        self.chosen.emit()

    def _show_ticks(self) -> None:
        for place, text in enumerate(self.shown_values):
            for field, ticked in ((POSITIVE, self._positive), (NEGATIVE, self._negative)):
                state = Qt.CheckState.Checked if comparable(text) in ticked else Qt.CheckState.Unchecked
                self._rows.item(place, field).setCheckState(state)


class _TickTable(TableView):
    """A click anywhere in a cell ticks it, and so does the space bar."""

    def __init__(self, name: str) -> None:
        super().__init__(name, padded=True)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)
