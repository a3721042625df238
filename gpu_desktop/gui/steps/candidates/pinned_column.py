"""Keeping each row's ID in sight while a wide table is scrolled sideways."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView, QWidget

from gpu_desktop.gui.widgets.theme import SMALL, colours, theme


class PinnedColumn(QWidget):
    """A picture of one column, over the table's left edge. A second view would double the cost of each selection."""

    def __init__(self, table: QTableView, section: int) -> None:
        super().__init__(table)
        self._table, self._section = table, section
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        header = table.horizontalHeader()
        for signal in (table.horizontalScrollBar().valueChanged, header.geometriesChanged, header.sectionResized):
            signal.connect(self.follow)

    def follow(self) -> None:
        table, room = self._table, self._table.viewport().geometry()
        width = min(table.columnWidth(self._section), room.width() // 3)
        self.setGeometry(room.united(table.horizontalHeader().geometry()).adjusted(0, 0, width - room.width(), 0))
        self.setVisible(table.columnViewportPosition(self._section) < 0 < width)
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        table, model, shades = self._table, self._table.model(), colours(theme().palette)
        heading, first = table.horizontalHeader().height(), table.rowAt(0)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), shades["surface"])
            painter.setPen(shades["text"])
            for row in range(first, model.rowCount()) if first >= 0 else ():
                cell = QRect(0, heading + table.rowViewportPosition(row), self.width(), table.rowHeight(row))
                if cell.top() > self.height():
                    break
                index = model.index(row, self._section)
                is_selected = table.selectionModel().isSelected(index)
                painter.fillRect(cell, shades["selection" if is_selected else "stripe" if row % 2 else "surface"])
                self._write(painter, cell, index.data())
            painter.setPen(QColor(shades["border"]))
            painter.drawLine(0, heading - 1, self.width(), heading - 1)
            painter.drawLine(self.rect().topRight(), self.rect().bottomRight())
            font = painter.font()
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(shades["muted"])
            title = model.headerData(self._section, Qt.Orientation.Horizontal)
            self._write(painter, QRect(0, 0, self.width(), heading), " ".join(title.split()))

    def _write(self, painter: QPainter, cell: QRect, text: str) -> None:
        room = cell.adjusted(SMALL, 0, -SMALL, 0)
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)
