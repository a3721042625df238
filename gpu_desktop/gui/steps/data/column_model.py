"""The list of a table's columns. Each is summed up on the look-up thread when it first comes into view."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QMargins, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.features.binning import bin_names, cut_points
from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.steps.data.bars import paint_upright_bars
from gpu_desktop.gui.widgets.controls import tooltip
from gpu_desktop.gui.widgets.icons import icon
from gpu_desktop.gui.widgets.theme import SMALL, TINY, theme
from gpu_desktop.tables.columns.profile import Profile, profile_column
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import parse_numbers
from gpu_desktop.tables.table import TextColumn

KINDS = {
    Kind.CATEGORY: "Category",
    Kind.NUMBER: "Number",
    Kind.DATE: "Date",
    Kind.VALUES: "Several values",
    Kind.TEXT: "Free text",
}
ROLES = {
    Role.FEATURE: "Feature",
    Role.CARRIED: "Carried along",
    Role.ID: "ID",
    Role.LABEL: "Label",
    Role.GROUP: "Group",
    Role.TRUTH: "True class",
    Role.AMOUNT: "Amount",
    Role.TIME: "Time",
    Role.X: "Longitude or x",
    Role.Y: "Latitude or y",
}
HEADERS = ("Column", "Used as", "Kind", "Missing", "Spread", "First values")
NAME, ROLE, KIND, MISSING, SPREAD, EXAMPLES = range(len(HEADERS))

Index = QModelIndex | QPersistentModelIndex
_BATCH_SECONDS = 0.15
_TOP = QModelIndex()
_Data = Qt.ItemDataRole


@dataclass(frozen=True)
class Summary:
    profile: Profile | None
    examples: str
    bins: tuple[tuple[str, int], ...] = ()  # of a number or date: each bin's name and rows
    problem: str = ""  # why the cells cannot be read as their kind


def summarise(column: TextColumn, spec: ColumnSpec, progress: Progress) -> Summary:
    first = [text[:40] for text in dict.fromkeys([*column.cells(slice(200)), *column.texts[:7]]) if text.strip()]
    examples, profile = " · ".join(" ".join(text.split()) for text in first[:6]), None
    try:
        profile = profile_column(column, spec, progress)
        if spec.kind not in (Kind.NUMBER, Kind.DATE) or spec.question is not None:
            return Summary(profile, examples)
        values = parse_numbers(column, spec, progress)
    except InputError as error:
        return Summary(profile, examples, problem=str(error))
    cuts = cut_points(values)
    counts = np.bincount(np.searchsorted(cuts, values[np.isfinite(values)]), minlength=len(cuts) + 1)
    return Summary(profile, examples, tuple(zip(bin_names(cuts, spec.kind), counts.tolist(), strict=True)))


def role_in(dataset: Dataset, spec: ColumnSpec) -> Role:
    return Role.LABEL if spec.name == dataset.label_column else spec.role


class ColumnModel(QAbstractTableModel):
    summarised = Signal()

    def __init__(self, lookups: Worker) -> None:
        super().__init__()
        self.dataset: Dataset | None = None
        self.shown: list[int] = []  # the table's columns that pass the search
        self._search = ""
        self._lookups = lookups
        self._summaries: dict[ColumnSpec, Summary] = {}
        self._wanted: dict[int, None] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._summarise_wanted)

    def show_dataset(self, dataset: Dataset | None) -> None:
        is_same_table = dataset is not None and self.dataset is not None and dataset.table is self.dataset.table
        if is_same_table:
            self.dataset = dataset
            self._repaint()
            return
        self._lookups.cancel(self._lookups.find("summaries"))
        self.dataset, self._summaries, self._wanted = dataset, {}, {}
        self.search(self._search)

    def search(self, text: str) -> None:
        self.beginResetModel()
        self._search, wanted = text, text.strip().casefold()
        specs = self.dataset.columns if self.dataset else ()
        self.shown = [place for place, spec in enumerate(specs) if wanted in spec.name.casefold()]
        self.endResetModel()

    def summary(self, place: int) -> Summary | None:
        """Return the summary of the table's column at `place`; if there is none yet, have it made."""
        assert self.dataset is not None
        summary = self._summaries.get(_cells_as(self.dataset.columns[place]))
        if summary is None:
            self._wanted[place] = None
            self._timer.start()
        return summary

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> str | None:
        return HEADERS[section] if role == _Data.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        if self.dataset is None:
            return None
        place, field = self.shown[index.row()], index.column()
        spec = self.dataset.columns[place]
        if role == _Data.DisplayRole:
            return self._text(self.dataset, place, field)
        if role == _Data.ToolTipRole and field in (NAME, EXAMPLES):
            return tooltip(self._text(self.dataset, place, field))
        if role == _Data.ForegroundRole:
            given = role_in(self.dataset, spec)
            if field == ROLE and given not in (Role.FEATURE, Role.CARRIED):
                return QColor(theme().palette.accent)
            return QColor(theme().palette.muted) if given is Role.CARRIED or field == EXAMPLES else None
        if role == _Data.DecorationRole and field == NAME:
            return icon("warning", "warn") if _needs_a_look(spec, self.summary(place)) else None
        return None

    def _text(self, dataset: Dataset, place: int, field: int) -> str:
        spec = dataset.columns[place]
        if field <= KIND:
            return (spec.name, ROLES[role_in(dataset, spec)], KINDS[spec.kind])[field]
        summary = self.summary(place)
        if summary is None or field == SPREAD:
            return ""
        if field == EXAMPLES:
            return summary.examples
        return f"{summary.profile.missing:,}" if summary.profile and summary.profile.missing else ""

    def _summarise_wanted(self) -> None:
        dataset = self.dataset
        if dataset is None or self._lookups.find("summaries"):
            return
        wanted = [(dataset.table.columns[place], _cells_as(dataset.columns[place])) for place in self._wanted]
        self._wanted = {}

        def work(progress: Progress) -> dict[ColumnSpec, Summary]:
            # Stop soon, so that other look-ups get their turn; a repaint asks again for what is still in view.
            found, deadline = {}, time.monotonic() + _BATCH_SECONDS
            while wanted and time.monotonic() < deadline:
                column, spec = wanted.pop(0)
                found[spec] = summarise(column, spec, progress)
            return found

        def done(found: dict[ColumnSpec, Summary]) -> None:
            self._summaries |= found
            self._wanted = {}
            self.summarised.emit()
            self._repaint()

        if wanted:
            self._lookups.start(Job("", work, done, key="summaries"))

    def _repaint(self) -> None:
        if self.shown:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.shown) - 1, EXAMPLES))


class SpreadDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model, palette = index.model(), theme().palette
        assert isinstance(model, ColumnModel)
        place = model.shown[index.row()]
        summary, is_id = (
            model.summary(place),
            model.dataset is not None and model.dataset.columns[place].role is Role.ID,
        )
        if summary is not None and summary.profile is not None and not is_id:
            area = option.rect.marginsRemoved(QMargins(TINY, TINY + 1, SMALL, TINY + 1))
            counts = [bar.count for bar in summary.profile.bars]
            paint_upright_bars(painter, area, counts, palette.tint(palette.accent, 0.75))


def _cells_as(spec: ColumnSpec) -> ColumnSpec:
    """What a summary depends on: of the role, only whether the cells are IDs."""
    return spec if spec.role in (Role.FEATURE, Role.ID) else replace(spec, role=Role.FEATURE)


def _needs_a_look(spec: ColumnSpec, summary: Summary | None) -> bool:
    if spec.role is Role.CARRIED:
        return False
    notes = summary.profile.notes if summary and summary.profile else ()
    return spec.question is not None or bool(summary and summary.problem) or any(note.warning for note in notes)
