"""The structure graph to explore: zoom, pan, and choose a column by mouse or keyboard."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from gpu_desktop.charts.graph_layout import LABEL_SIZE, Box, GraphLayout, Link
from gpu_desktop.gui.widgets.controls import tooltip
from gpu_desktop.gui.widgets.theme import theme

ZOOM_STEP = 1.25
_ZOOMS = (0.1, 4.0)
_LARGEST_FIT = 1.25
_READABLE_ZOOM = 0.75
_DIRECTIONS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


def label_font() -> QFont:
    font = QApplication.font()
    font.setPixelSize(LABEL_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths scale with the zoom
    return font


class GraphView(QGraphicsView):
    chosen = Signal(object)  # the node that the user picked, or None

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Graph of the columns; the arrow keys move between them, plus and minus zoom")
        self._scene = QGraphicsScene(self)
        self.setScene(self._scene)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.graph = GraphLayout((), (), (), 1, 1)
        self.node: int | None = None
        self._names: list[str] = []
        self._fitted = True
        self._pressed_at = QPointF()
        theme().changed.connect(self._draw)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def neighbours(self) -> set[int]:
        ends = [{link.arc.parent, link.arc.child} for link in self.graph.links]
        return {node for pair in ends if self.node in pair for node in pair if node != self.node}

    def show_graph(self, graph: GraphLayout, names: list[str]) -> None:
        self.graph, self._names = graph, names
        self._scene.setSceneRect(0, 0, graph.width, graph.height)
        self._draw()
        self.fit()

    def highlight(self, node: int | None) -> None:
        self.node = node
        self._draw()
        if (box := self._box()) is not None:
            if self.zoom < _READABLE_ZOOM:
                self.zoom_by(_READABLE_ZOOM / self.zoom)
                self.centerOn(box.x, box.y)
            self.ensureVisible(_outline(box))

    def fit(self) -> None:
        room = self.viewport().size()
        self._zoom_to(min(room.width() / self.graph.width, room.height() / self.graph.height, _LARGEST_FIT))
        self._fitted = True

    def zoom_by(self, factor: float) -> None:
        self._zoom_to(min(max(self.zoom * factor, min(_ZOOMS[0], self.zoom)), _ZOOMS[1]))
        self._fitted = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120))
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance():
            return
        point = self.mapToScene(event.position().toPoint())
        self.chosen.emit(next((box.node for box in self.graph.boxes if _outline(box).contains(point)), None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _DIRECTIONS:
            if (box := self._box_toward(*_DIRECTIONS[key])) is not None:
                self.chosen.emit(box.node)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(1 / ZOOM_STEP if key == Qt.Key.Key_Minus else ZOOM_STEP)
        elif key == Qt.Key.Key_0:
            self.fit()
        else:
            super().keyPressEvent(event)

    def _zoom_to(self, zoom: float) -> None:
        self.setTransform(QTransform.fromScale(zoom, zoom))

    def _box(self) -> Box | None:
        return next((box for box in self.graph.boxes if box.node == self.node), None)

    def _box_toward(self, dx: int, dy: int) -> Box | None:
        start = self._box()
        if start is None:
            return next(iter(self.graph.boxes), None)
        costs = {}
        for box in self.graph.boxes:
            x, y = box.x - start.x, box.y - start.y
            if (ahead := x * dx + y * dy) > LABEL_SIZE:
                # Sideways keys stay in their layer while they can, so that every box can be reached.
                costs[box] = ahead + (100 * abs(y) if dx else 0.3 * abs(x))
        return min(costs, key=costs.__getitem__, default=None)

    def _draw(self) -> None:
        self._scene.clear()
        palette = theme().palette
        self.setBackgroundBrush(QColor(palette.surface))
        for link in self.graph.links:
            self._draw_link(link)
        neighbours = self.neighbours
        for box in self.graph.boxes:
            self._draw_box(box, box.node in neighbours)
        for caption, (x, y) in self.graph.captions:
            item = self._scene.addSimpleText(caption, label_font())
            item.setBrush(QColor(palette.muted))
            item.setPos(x, y)

    def _draw_link(self, link: Link) -> None:
        palette = theme().palette
        lit = self.node in (link.arc.parent, link.arc.child)
        ink = QColor(palette.accent if lit else palette.tint(palette.muted, 0.7 if self.node is None else 0.4))
        path = QPainterPath(QPointF(*link.points[0]))
        for curve in link.curves():
            path.cubicTo(*(QPointF(*point) for point in curve))
        head = QPolygonF([QPointF(*point) for point in link.arrowhead()])
        self._scene.addPath(path, QPen(ink, link.width)).setZValue(lit - 2)
        self._scene.addPolygon(head, QPen(Qt.PenStyle.NoPen), ink).setZValue(lit - 2)

    def _draw_box(self, box: Box, is_neighbour: bool) -> None:
        palette = theme().palette
        is_chosen = box.node == self.node
        colour = palette.accent if box.connected or is_chosen else palette.muted
        fill, edge = (1.0, 1.0) if is_chosen else (0.24, 1.0) if is_neighbour else (0.07, 0.4)
        shape = QPainterPath()
        shape.addRoundedRect(_outline(box), 6, 6)
        pen = QPen(QColor(palette.tint(colour, edge)), 1.6 if is_neighbour else 1)
        self._scene.addPath(shape, pen, QColor(palette.tint(colour, fill))).setToolTip(tooltip(self._names[box.node]))
        lines = box.label.splitlines()
        for index, line in enumerate(lines):
            item = self._scene.addSimpleText(line, label_font())
            item.setBrush(QColor(palette.on_accent if is_chosen else palette.text))
            centre = QPointF(box.x, box.y + (index - (len(lines) - 1) / 2) * (LABEL_SIZE + 3))
            item.setPos(centre - item.boundingRect().center())


def _outline(box: Box) -> QRectF:
    return QRectF(box.x - box.width / 2, box.y - box.height / 2, box.width, box.height)
