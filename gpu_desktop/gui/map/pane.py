"""A table of rows with their map beside it. Without a scene it is just the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.analysis.mapping.target_facts import target_facts
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.map_pixels import Surface
from gpu_desktop.gui.map.card import MapCard
from gpu_desktop.gui.map.target_list import TargetList
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.widgets.theme import SMALL

_WIDTHS = 320, 540  # of the table and of the map, on a small screen


class MapPane(QSplitter):
    picked = Signal(int)  # a row that the user chose on the map or among the targets

    def __init__(self, session: Session, table: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=SMALL)
        self._worker, self._key = session.inquiries, f"scene {id(self)}"
        self._row: int | None = None
        self.card = MapCard(session)
        self.targets = TargetList(session)
        self._lists = QStackedWidget()
        self._lists.addWidget(table)
        self._lists.addWidget(self.targets)
        self.addWidget(self._lists)
        self.addWidget(self.card)
        self.card.hide()
        self.card.targets_button.toggled.connect(self._list_targets)
        self.card.enlarge_button.toggled.connect(self._lists.setHidden)
        self.card.canvas.picked.connect(self._pick)
        self.targets.picked.connect(self._pick)

    @property
    def scene(self) -> Scene | None:
        surface = self.card.canvas.surface
        return surface.scene if surface else None

    def show_scene(self, scene: Scene | None) -> None:
        if scene is None:
            self.stop()
            self._take((None, {}))
        else:
            self.work_out_scene(lambda: scene)

    def work_out_scene(self, make: Callable[[], Scene | None]) -> None:
        """Call `make` off the window's thread. The last scene stays until then."""
        self._worker.start(Job("", partial(_prepared, make), self._take, key=self._key))

    def stop(self) -> None:
        self._worker.cancel(self._worker.find(self._key))

    def select(self, row: int | None) -> None:
        self._row = row
        if self.scene is not None:
            self.card.select(row)
            self.targets.select(row)

    def _pick(self, row: int) -> None:
        self.select(row)
        self.picked.emit(row)

    def _list_targets(self, is_wanted: bool) -> None:
        self._lists.setCurrentIndex(int(is_wanted))
        self.card.enlarge_button.setChecked(False)

    def _take(self, prepared: tuple[Surface | None, dict[str, Floats]]) -> None:
        surface, facts = prepared
        self.card.show_surface(surface)
        self.targets.show_targets(self.scene, facts)
        if surface is None:
            self._row = None
            self.card.hide()
            for each in (self.card.targets_button, self.card.enlarge_button):
                each.setChecked(False)
        elif self.card.isHidden():
            self.card.show()
            self.setSizes(list(_WIDTHS))
        self.select(self._row)


def _prepared(make: Callable[[], Scene | None], progress: Progress) -> tuple[Surface | None, dict[str, Floats]]:
    progress.check()
    scene = make()
    progress.check()
    return (None, {}) if scene is None else (Surface.of(scene), target_facts(scene))
