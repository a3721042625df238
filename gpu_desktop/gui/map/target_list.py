"""The targets as a list, best first."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import counted
from gpu_desktop.export.gis_targets import TARGET_FORMATS, write_targets
from gpu_desktop.gui.shell.exports import export
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import TableView, button, label, tooltip
from gpu_desktop.gui.widgets.layout import column, row

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_COLUMNS = {  # a fact's heading, format and meaning
    "target": ("Target", "{:,}", "Targets are numbered by their best row."),
    "rows": ("Rows", "{:,}", "How many top rows lie together here."),
    "probability": ("Chance", "{:.0%}", "The chance that its best row is real."),
    "km_to_known": ("To known", "{:,.1f} km", "How far it is from the nearest known positive."),
    "to_known": ("To known", "{:,.6g}", "How far it is from the nearest known positive, in the table's units."),
}


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._facts: list[tuple[str, Floats]] = []

    def show_facts(self, facts: dict[str, Floats]) -> None:
        self.beginResetModel()
        self._facts = [(name, values) for name, values in facts.items() if name in _COLUMNS]
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self._facts[0][1]) if self._facts and not parent.isValid() else 0

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self._facts)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name, values = self._facts[index.column()]
        return _COLUMNS[name][1].format(values[index.row()]) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self._facts):
            return None
        heading, _, meaning = _COLUMNS[self._facts[section][0]]
        answers: dict[int, str] = {Qt.ItemDataRole.DisplayRole: heading, Qt.ItemDataRole.ToolTipRole: tooltip(meaning)}
        return answers.get(role)


class TargetList(QWidget):
    picked = Signal(int)  # the best row of the target that the user chose

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: Scene | None = None
        self._is_following = False
        self._model = _Model(self)
        self.view = TableView("Targets", padded=True)
        self.view.setModel(self._model)
        self.view.setSelectionMode(TableView.SelectionMode.SingleSelection)
        header = self.view.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(30)  # with 0, a hidden list would measure all its rows
        header.setStretchLastSection(True)
        self.summary = label(role="small", wrap=True)
        self.export_button = button("Export targets…", self._export, "export")
        self.setLayout(column((self.view, 1), row((self.summary, 1), self.export_button)))
        self.view.selectionModel().selectionChanged.connect(self._pick)

    def show_targets(self, scene: Scene | None, facts: dict[str, Floats]) -> None:
        self._scene = scene
        self._model.show_facts(facts)
        if scene is not None:
            self.summary.setText(f"{counted(len(scene.targets), 'target')} of {len(scene.targets.rows):,} rows")

    def select(self, row: int | None) -> None:
        target = None if self._scene is None or row is None else self._scene.targets.holding(row)
        self._is_following = True
        if target is None:
            self.view.clearSelection()
        else:
            self.view.setCurrentIndex(self._model.index(target, 0))
        self._is_following = False

    def _pick(self) -> None:
        chosen = self.view.selectionModel().selectedRows()
        if chosen and self._scene is not None and not self._is_following:
            self.picked.emit(int(self._scene.targets.best[chosen[0].row()]))

    def _export(self) -> None:
        scene = self._scene
        export(self, self._session, "targets", TARGET_FORMATS, lambda target, _: write_targets(target, scene))
