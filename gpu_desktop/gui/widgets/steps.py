"""The numbered steps along the top of the window."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QTabBar

from gpu_desktop.gui.widgets.controls import tooltip
from gpu_desktop.gui.widgets.theme import colours, theme

_SIDE = 24


class StepBar(QTabBar):
    """Each tab has its number in a ring: solid for the current step, green for those that are complete."""

    def __init__(self, questions: dict[str, str]) -> None:
        super().__init__()
        self.setProperty("role", "steps")
        self.setAccessibleName("Steps")
        self.setExpanding(False)
        self.setIconSize(QSize(_SIDE, _SIDE + 2))
        self._complete: Sequence[bool] = [False] * len(questions)
        for index, (title, question) in enumerate(questions.items()):
            self.addTab(title)
            self.setTabToolTip(index, tooltip(question))
        self.currentChanged.connect(self._draw_rings)
        theme().changed.connect(self._draw_rings)
        self._draw_rings()

    def mark_complete(self, complete: Sequence[bool]) -> None:
        if complete != self._complete:
            self._complete = complete
            self._draw_rings()

    def _draw_rings(self) -> None:
        named = colours(theme().palette)
        for index, complete in enumerate(self._complete):
            if index == self.currentIndex():
                shades = ("accent", "accent", "on_accent")
            else:
                shades = ("good_wash", "good", "good") if complete else ("surface", "outline", "muted")
            self.setTabIcon(index, self._ring(index + 1, *(QColor(named[shade]) for shade in shades)))
            self.setAccessibleTabName(index, f"Step {index + 1}, {self.tabText(index)}{', done' if complete else ''}")

    def _ring(self, number: int, fill: QColor, edge: QColor, ink: QColor) -> QIcon:
        ring = QIcon()
        for scale in {1.0, 2.0, self.devicePixelRatioF()}:
            pixmap = QPixmap(self.iconSize() * scale)
            pixmap.setDevicePixelRatio(scale)
            pixmap.fill(Qt.GlobalColor.transparent)
            area = QRectF(1, 2.5, _SIDE - 2, _SIDE - 2)  # Qt sets a tab's icon higher than its words
            font = self.font()
            font.setBold(True)
            font.setPixelSize(_SIDE // 2)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(edge, 1.4))
                painter.setBrush(fill)
                painter.drawEllipse(area)
                painter.setPen(ink)
                painter.setFont(font)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(number))
            ring.addPixmap(pixmap)
        return ring
