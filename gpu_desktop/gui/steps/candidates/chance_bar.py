"""The bar beside each row's probability."""

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from gpu_desktop.gui.steps.candidates.table_model import CandidateModel, Index
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, theme


class ChanceBar(QStyledItemDelegate):
    def __init__(self, model: CandidateModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        listing, palette = self._model.listing, theme().palette
        chance = (
            listing.chance(int(self._model.rows[index.row()])) if listing and listing.estimate.can_promise else None
        )
        track = QRectF(option.rect).adjusted(option.fontMetrics.horizontalAdvance(">99%") + MEDIUM, 0, -SMALL, 0)
        if chance is None or track.width() <= 0:
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, colour in ((1.0, palette.border), (chance, palette.accent)):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(QRectF(track.left(), track.center().y() - 3, track.width() * share, 6), 3, 3)
        painter.restore()
