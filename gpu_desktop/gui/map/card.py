"""The map with its buttons, and a line on the row under the pointer."""

from functools import partial

from PySide6.QtWidgets import QMenu

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.charts.map import HELP, map_chart
from gpu_desktop.charts.map_overlay import Layer, layers_of
from gpu_desktop.charts.map_pixels import Surface
from gpu_desktop.gui.map.canvas import KEYS, ZOOM_STEP, MapCanvas
from gpu_desktop.gui.shell.exports import save_chart_as
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.chart_view import HELP_NAME, explain_at
from gpu_desktop.gui.widgets.controls import ElidedLabel, button
from gpu_desktop.gui.widgets.layout import STRETCH, Card, row
from gpu_desktop.gui.widgets.theme import SMALL, TINY


class MapCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas = canvas = MapCanvas(session.lookups)
        self.targets_button = button("Targets", icon="target", tip="List groups of neighbouring top rows.")
        self.enlarge_button = button("Enlarge", tip="Give the map more room.")
        for each in (self.targets_button, self.enlarge_button):
            each.setCheckable(True)
        show = button("Show", tip="Choose what is drawn over the scores.")
        show.setMenu(menu := QMenu(show))
        show.setProperty("menu", True)
        self.layers = {layer: menu.addAction(layer.value) for layer in Layer}
        for action in self.layers.values():
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(self._show_layers)
        self.save_button = button("", self._save, "save", "quiet", "Save the map as a picture")
        self._help = button("", lambda: explain_at(self._help, f"{HELP} {KEYS}"), "help", "quiet", HELP_NAME)
        small_buttons = row(
            button("", partial(canvas.zoom_by, 1 / ZOOM_STEP), "minus", "quiet", "Zoom out"),
            button("", partial(canvas.zoom_by, ZOOM_STEP), "plus", "quiet", "Zoom in"),
            button("", canvas.fit, "fit", "quiet", "Show the whole map"),
            self._help,
            self.save_button,
            gap=0,
        )
        self.caption = ElidedLabel(role="small")
        self.body.addLayout(row(self.targets_button, show, self.enlarge_button, STRETCH, small_buttons, gap=TINY))
        self.body.addWidget(canvas, 1)
        self.body.addWidget(self.caption)
        self.body.setContentsMargins(SMALL, SMALL, SMALL, TINY)
        self.body.setSpacing(TINY)
        canvas.pointed.connect(self._describe)
        canvas.picked.connect(self._describe)

    def show_surface(self, surface: Surface | None) -> None:
        self.canvas.show_surface(surface)
        for layer, action in self.layers.items():
            action.setVisible(surface is not None and layer in layers_of(surface.scene))
        self._describe(None)

    def select(self, row: int | None) -> None:
        self.canvas.select(row)
        self._describe(row)

    def _describe(self, row: int | None) -> None:
        row, surface = self.canvas.row if row is None else row, self.canvas.surface
        self.caption.setText("" if surface is None or row is None else _about(surface.scene, row))

    def _show_layers(self) -> None:
        self.canvas.show_layers(frozenset(layer for layer, action in self.layers.items() if action.isChecked()))

    def _save(self) -> None:
        if (surface := self.canvas.surface) is not None:
            save_chart_as(
                self, self._session, "map", partial(map_chart, surface.scene, self.canvas.view, self.canvas.layers)
            )


def _about(scene: Scene, row: int) -> str:
    places, target = scene.places, scene.targets.holding(row)
    where = f"at {places.x[row]:.8g}, {places.y[row]:.8g}" if places.is_placed[row] else "has no place"
    facts = [f"{scene.name(row)} {where}"]
    facts += [marker.value.lower() for marker, rows in scene.marks.items() if row in rows]
    facts += [] if target is None else [f"in target {target + 1:,}"]
    facts += ["unfamiliar conditions"] if scene.outside is not None and scene.outside[row] else []
    return " · ".join(facts)
