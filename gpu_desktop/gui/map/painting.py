"""A map's markers, scale bar and legend, painted over its colours."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from gpu_desktop.analysis.mapping.scene import Marker, Scene
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.charts.map import KEY_NAMES, SCALE_LABELS, SCALE_TITLE
from gpu_desktop.charts.map_overlay import INK, LABEL_SIZE, MARKER_LOOKS, PAPER, TARGET, Layer, Overlay, layers_of
from gpu_desktop.charts.map_pixels import HATCH, colour_scale
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY, theme

_CENTRED = Qt.AlignmentFlag.AlignCenter
_BESIDE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
_TALLEST_SCALE = 170


def image_of(pixels: Ints) -> QImage:
    shared = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
    return shared.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def rectangle(sides: Floats) -> QRectF:
    left, top, right, bottom = sides.tolist()
    return QRectF(left, top, right - left, bottom - top)


def paint_overlay(painter: QPainter, overlay: Overlay) -> None:
    faint = QColor(HATCH)
    faint.setAlphaF(0.45)
    painter.setPen(faint)
    painter.drawRects([rectangle(sides.round()) for sides in overlay.blocks])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for each in overlay.markers:
        _paint_markers(painter, each.marker, each.points, each.radius)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for number, sides in reversed(overlay.targets.items()):
        painter.setPen(QPen(QColor(TARGET), 1.5))
        painter.drawRect(rectangle(sides))
        width, height = painter.fontMetrics().horizontalAdvance(str(number)) + SMALL, LABEL_SIZE[1]
        tag = QRectF(max(sides[0] - 1, 0), max(sides[1] - height, 0), width, height)
        painter.fillRect(tag, TARGET)
        painter.setPen(PAPER)
        painter.drawText(tag, _CENTRED, str(number))


def paint_ring(painter: QPainter, centre: QPointF, radius: float = 9) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((INK, 4.5), (PAPER, 2)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawEllipse(centre, radius, radius)


def paint_scale_bar(painter: QPainter, length: float, name: str, bottom: int) -> None:
    width = max(length, painter.fontMetrics().horizontalAdvance(name)) + MEDIUM
    plate, ground = QRectF(TINY, bottom - 28, width, 24), QColor(theme().palette.surface)
    ground.setAlphaF(0.85)
    painter.fillRect(plate, ground)
    painter.setPen(theme().palette.text)
    painter.drawText(plate.adjusted(0, 0, 0, -6), _CENTRED, name)
    left, y = plate.center().x() - length / 2, plate.bottom() - 3.5
    painter.drawPolyline(
        [QPointF(left, y - 4), QPointF(left, y), QPointF(left + length, y), QPointF(left + length, y - 4)]
    )


def paint_legend(painter: QPainter, room: QRect, scene: Scene, layers: frozenset[Layer]) -> None:
    palette, line = theme().palette, painter.fontMetrics().height() + 2
    keys: list[Marker | Layer] = [*scene.marks] if Layer.MARKS in layers else []
    keys += [layer for layer in layers_of(scene) if layer in layers and layer in KEY_NAMES]
    painter.setPen(palette.muted)
    painter.drawText(QRectF(room.left(), room.top(), 0, line), _BESIDE, SCALE_TITLE)
    height = min(room.height() - (len(keys) + 2) * line - TINY, _TALLEST_SCALE)
    bar = QRectF(room.left(), room.top() + line + TINY, MEDIUM, max(height, 2 * line))
    painter.drawImage(bar, image_of(np.ascontiguousarray(colour_scale()[::-1, None])))
    painter.setPen(palette.text)
    step = 1 if bar.height() >= 5 * line else 2
    for share, name in list(SCALE_LABELS.items())[::-step]:
        painter.drawText(QRectF(bar.right() + TINY, bar.bottom() - share * bar.height(), 0, 0), _BESIDE, name)
    for at, key in enumerate(keys):
        swatch = QRectF(room.left(), bar.bottom() + (at + 1) * line - TINY, MEDIUM, MEDIUM)
        _paint_key(painter, key, swatch)
        painter.setPen(palette.text)
        name = key.value if isinstance(key, Marker) else KEY_NAMES[key]
        painter.drawText(swatch.translated(MEDIUM + TINY, 0), _BESIDE, name)


def _paint_key(painter: QPainter, key: Marker | Layer, swatch: QRectF) -> None:
    if isinstance(key, Marker):
        _paint_markers(painter, key, np.array([swatch.center().toTuple()]), 4)
    elif key is Layer.OUTSIDE:
        painter.fillRect(swatch, QColor(*colour_scale()[70].tolist()))
        painter.fillRect(swatch, QBrush(QColor(HATCH), Qt.BrushStyle.BDiagPattern))
    else:
        painter.setPen(QPen(QColor(TARGET), 1.5) if key is Layer.TARGETS else QPen(theme().palette.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(swatch.adjusted(0.5, 0.5, -0.5, -0.5))


def _paint_markers(painter: QPainter, marker: Marker, points: Floats, radius: float) -> None:
    corners, colour = MARKER_LOOKS[marker]
    shape = QPolygonF([QPointF(x, -y) for x, y in (corners * radius).tolist()])
    painter.setPen(QPen(QColor(INK), min(radius / 3, 1)))
    painter.setBrush(QColor(colour))
    for x, y in points.tolist():
        painter.drawPolygon(shape.translated(x, y))
