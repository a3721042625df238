"""Small histograms, painted directly: there can be thousands, and they must cost nothing."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.widgets.theme import SMALL, TINY, theme

_WIDEST_BAR = 14.0


def paint_upright_bars(painter: QPainter, area: QRect, counts: Sequence[int], colour: str) -> None:
    if not any(counts):
        return
    step, most = min(area.width() / len(counts), _WIDEST_BAR), max(counts)
    for index, count in enumerate(counts):
        height = max(1.0, area.height() * count / most) if count else 0.0
        bar = QRectF(area.left() + index * step, area.bottom() + 1 - height, max(step - 1, 1), height)
        painter.fillRect(bar, QColor(colour))


class NamedBars(QWidget):
    """One line for each value or bin: its name, a bar and its count."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.bars: Sequence[tuple[str, int]] = ()

    def show_bars(self, bars: Sequence[tuple[str, int]]) -> None:
        self.bars = bars
        self.setAccessibleDescription("; ".join(f"{name}: {count:,}" for name, count in bars))
        self.setFixedHeight(len(bars) * self._line_height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, metrics, height = theme().palette, self.fontMetrics(), self._line_height()
        most = max((count for _, count in self.bars), default=0) or 1
        names = min(max((metrics.horizontalAdvance(name) for name, _ in self.bars), default=0) + 1, self.width() // 2)
        room = self.width() - names - metrics.horizontalAdvance(f"{most:,}") - 2 * SMALL
        centred = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for index, (name, count) in enumerate(self.bars):
                line = QRect(0, index * height, self.width(), height)
                painter.setPen(QColor(palette.text))
                painter.drawText(line, centred, metrics.elidedText(name, Qt.TextElideMode.ElideRight, names))
                bar = QRectF(names + SMALL, line.top() + TINY, max(1, room * count / most), height - 2 * TINY)
                painter.fillRect(bar, QColor(palette.tint(palette.accent, 0.75)))
                painter.setPen(QColor(palette.muted))
                painter.drawText(line, centred | Qt.AlignmentFlag.AlignRight, f"{count:,}")

    def _line_height(self) -> int:
        return self.fontMetrics().height() + TINY
