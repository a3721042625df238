"""How the table divides into known and unlabeled rows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.steps.known.matching import Match
from gpu_desktop.gui.widgets.controls import label
from gpu_desktop.gui.widgets.layout import STRETCH, column, panel, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM, SMALL, TINY, colours, theme


class Counts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.known, self.unlabeled, self.negative = (label("–", "display") for _ in range(3))
        self._negatives = panel(column(self.negative, label("negatives", "muted"), gap=0))
        self._negatives.hide()
        self._bar = _ShareBar()
        known = column(self.known, label("known positives", "muted"), gap=0)
        unlabeled = column(self.unlabeled, label("rows to search", "muted"), gap=0)
        self.setLayout(column(row(known, unlabeled, self._negatives, STRETCH, gap=HUGE), self._bar, gap=MEDIUM))

    def show_match(self, match: Match) -> None:
        self.known.setText(f"{match.known:,}")
        self.unlabeled.setText(f"{match.unlabeled:,}")
        self.negative.setText(f"{match.negative:,}")
        self._negatives.setVisible(match.negative > 0)
        self._bar.parts = {"accent": match.known, "border": match.unlabeled, "muted": match.negative}
        self._bar.update()


class _ShareBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.parts = {"border": 1}
        self.setFixedHeight(SMALL)

    def paintEvent(self, event: QPaintEvent) -> None:
        named, total = colours(theme().palette), sum(self.parts.values()) or 1
        widths = {colour: max(TINY, self.width() * count / total) for colour, count in self.parts.items() if count}
        outline, left = QPainterPath(), 0.0
        outline.addRoundedRect(QRectF(self.rect()), TINY, TINY)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in widths.items():
                part = QPainterPath()
                part.addRect(left, 0, width * self.width() / sum(widths.values()), self.height())
                painter.fillPath(part & outline, QColor(named[colour]))
                left = part.boundingRect().right()
