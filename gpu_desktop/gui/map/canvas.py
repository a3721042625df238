"""The map itself. Frames are drawn on the look-up thread; until the next is ready, the last is moved and stretched."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QFont, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.map_overlay import Layer, Overlay
from gpu_desktop.charts.map_pixels import Surface
from gpu_desktop.charts.map_view import Viewport, scale_bar
from gpu_desktop.gui.map.painting import image_of, paint_legend, paint_overlay, paint_ring, paint_scale_bar, rectangle
from gpu_desktop.gui.shell.worker import Job, Worker
from gpu_desktop.gui.widgets.theme import HUGE, SMALL, theme

ZOOM_STEP = 1.6
KEYS = "Arrow keys move the map, + and - zoom, Home shows all of it, and Enter chooses the row at its centre."
_ZOOMS = 0.5, 20_000  # against the whole map
_REACH = 6  # pixels from a click to what it means
_PAN = 60
_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (_PAN, 0),
    Qt.Key.Key_Right: (-_PAN, 0),
    Qt.Key.Key_Up: (0, _PAN),
    Qt.Key.Key_Down: (0, -_PAN),
}
_REDRAWING = (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange)


@dataclass(frozen=True)
class _Order:
    surface: Surface
    view: Viewport
    scale: float
    layers: frozenset[Layer]


@dataclass(frozen=True, eq=False)
class _Frame:
    order: _Order
    image: QImage
    rows: Ints  # at each of its pixels
    overlay: Overlay


def _render(order: _Order, font: QFont, progress: Progress) -> _Frame:
    progress.check()
    rows, pixels = order.surface.picture(order.view, order.scale, Layer.OUTSIDE in order.layers)
    image, overlay = image_of(pixels), Overlay.of(order.surface, order.view, order.layers)
    image.setDevicePixelRatio(order.scale)
    with QPainter(image) as painter:
        painter.setFont(font)
        paint_overlay(painter, overlay)
    return _Frame(order, image, rows, overlay)


class MapCanvas(QWidget):
    picked = Signal(int)
    pointed = Signal(object)  # the row under the pointer, or None

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker, self._key = worker, f"map {id(self)}"
        self.surface: Surface | None = None
        self.layers = frozenset(Layer)
        self.row: int | None = None
        self._moved_to: Viewport | None = None  # None while all of the map is shown
        self._frame: _Frame | None = None
        self._grip: QPointF | None = None
        self._is_dragged = self._is_keyed = False
        self.setAccessibleName("Map")
        self.setAccessibleDescription(KEYS)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(260, 120)

    @property
    def view(self) -> Viewport:
        assert self.surface is not None
        width, height = self.width() - self._legend_width(), self.height()
        moved = self._moved_to
        return self.surface.whole(width, height) if moved is None else replace(moved, width=width, height=height)

    @property
    def is_drawn(self) -> bool:
        return self._frame is not None and self._frame.order == self._order()

    def show_surface(self, surface: Surface | None) -> None:
        """New scores for the same places leave the view where it is."""
        if surface is None or self.surface is None or surface.scene.places is not self.surface.scene.places:
            self._worker.cancel(self._worker.find(self._key))
            self._moved_to = self._frame = self.row = None
        self.surface = surface
        self._draw()

    def show_layers(self, layers: frozenset[Layer]) -> None:
        self.layers = layers
        self._draw()

    def select(self, row: int | None) -> None:
        """Ring a row, and bring it into sight."""
        self.row = row
        if row is not None and self.surface is not None and self.surface.places.is_placed[row]:
            x, y = self.surface.places.x[row], self.surface.places.y[row]
            if not self.view.shows(*self.view.pixel(x, y)):
                self._move_to(replace(self.view, x=x, y=y))
        self.update()

    def point_of(self, row: int) -> QPointF:
        assert self.surface is not None
        return QPointF(*map(float, self.view.pixel(self.surface.places.x[row], self.surface.places.y[row])))

    def fit(self) -> None:
        self._move_to(None)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        if self.surface is not None:
            view = self.view
            zoom = self.surface.whole(view.width, view.height).unit / view.unit
            at = self._centre() if at is None else at
            self._move_to(view.zoomed(float(np.clip(zoom * factor, *_ZOOMS)) / zoom, at.x(), at.y()))

    def row_at(self, point: QPointF) -> int | None:
        """A marker that is near, or else the nearest coloured pixel's row."""
        if (frame := self._frame) is None or point.x() >= self.view.width:
            return None
        at = np.array(frame.order.view.pixel(*self.view.place(np.array(point.x()), np.array(point.y()))))
        for each in reversed(frame.overlay.markers):
            distances = np.hypot(*(each.points - at).T)
            if distances.min(initial=np.inf) <= each.radius:
                return int(each.rows[distances.argmin()])
        pixel, reach = (at * frame.order.scale).astype(int), round(_REACH * frame.order.scale)
        (left, top), (right, bottom) = (pixel - reach).clip(0), (pixel + reach + 1).clip(0)
        down, across = np.nonzero((patch := frame.rows[top:bottom, left:right]) >= 0)
        if not len(down):
            return None
        nearest = np.hypot(across + left - pixel[0], down + top - pixel[1]).argmin()
        return int(patch[down[nearest], across[nearest]])

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWING:
            self._draw()
        elif event.type() == QEvent.Type.Leave:
            self.pointed.emit(None)
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.surface is None or self._frame is None:
            return
        view, drawn = self.view, self._frame.order.view
        (left, right), (top, bottom) = drawn.place(np.array([0, drawn.width]), np.array([0, drawn.height]))
        ground = QRect(0, 0, view.width, view.height)
        with QPainter(self) as painter:
            painter.setFont(self._small_font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            legend = self.rect().adjusted(view.width + SMALL, 0, 0, 0)
            paint_legend(painter, legend, self.surface.scene, self.layers)
            painter.setClipRect(ground)
            painter.fillRect(ground, theme().palette.background)
            painter.drawImage(rectangle(view.rectangles(np.array([[left, bottom, right, top]]))[0]), self._frame.image)
            if self.row is not None and self.surface.places.is_placed[self.row]:
                paint_ring(painter, self.point_of(self.row))
            paint_scale_bar(painter, *scale_bar(self.surface.places, view), view.height)
            if self.hasFocus():
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(theme().palette.accent)
                painter.drawRect(ground)
                if self._is_keyed:
                    paint_ring(painter, self._centre(), 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.surface is not None:
            self._grip, self._is_dragged, self._is_keyed = event.position(), False, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None or self.surface is None:
            self.pointed.emit(self.row_at(event.position()))
            return
        shift = event.position() - self._grip
        if self._is_dragged or shift.manhattanLength() >= QApplication.startDragDistance():
            self._grip, self._is_dragged = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._move_to(self.view.panned(shift.x(), shift.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and not self._is_dragged:
            self._pick(event.position())
        self._grip = None
        self.unsetCursor()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(ZOOM_STEP**2, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _PANS and self.surface is not None:
            slow = 0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._move_to(self.view.panned(slow * _PANS[key][0], slow * _PANS[key][1]))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(1 / ZOOM_STEP if key == Qt.Key.Key_Minus else ZOOM_STEP)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_0):
            self.fit()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.surface is not None:
            self._pick(self._centre())
        else:
            super().keyPressEvent(event)
            return
        self._is_keyed = True

    def _pick(self, point: QPointF) -> None:
        if (row := self.row_at(point)) is not None:
            self.select(row)
            self.picked.emit(row)

    def _centre(self) -> QPointF:
        return QPointF(self.view.width / 2, self.view.height / 2)

    def _small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        return font

    def _legend_width(self) -> int:
        names = ["Unfamiliar", *(marker.value for marker in self.surface.scene.marks)] if self.surface else [""]
        return round(0.87 * max(map(self.fontMetrics().horizontalAdvance, names))) + HUGE + SMALL

    def _move_to(self, view: Viewport | None) -> None:
        self._moved_to = view
        self._draw()

    def _order(self) -> _Order | None:
        return _Order(self.surface, self.view, self.devicePixelRatioF(), self.layers) if self.surface else None

    def _draw(self) -> None:
        """A frame under way is awaited, or a long drag would never let one finish."""
        self.update()
        if (order := self._order()) and self.isVisible() and not self.is_drawn and not self._worker.find(self._key):
            self._worker.start(Job("", partial(_render, order, self._small_font()), self._take, key=self._key))

    def _take(self, frame: _Frame) -> None:
        self._frame = frame
        self._draw()
