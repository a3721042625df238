"""One whole row, set to be read: long text first, with the words that counted, and links that wait for a click."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from PySide6.QtGui import QColor, QDesktopServices, QFont, QShowEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.explain.words import highlighted
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.gui.widgets.cells import without_rounding_error
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL, TINY, theme
from gpu_desktop.tables.columns.references import RECORD
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind

_LINK = re.compile(r"((?:https?://|\b10\.\d{4,9}/)[^\s<>\"]*[^\s<>\".,;:)\]])", re.IGNORECASE)
_LONGEST_HEADLINE, _LONGEST_CELL, _MOST_CELLS = 300, 50_000, 300


def text_columns(ranking: Ranking) -> list[ColumnSpec]:
    return [spec for spec in ranking.dataset.features if spec.kind is Kind.TEXT]


class RecordPane(QTextBrowser):
    """Built with a cursor, never from markup, so a cell is only ever text."""

    def __init__(self, scale: float = 1.0) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The whole row")
        self.setProperty("role", "page")
        self._scale = scale
        self._shown: tuple[Ranking, int, Sequence[Reason]] | None = None
        self.anchorClicked.connect(QDesktopServices.openUrl)
        theme().changed.connect(self._set_text)

    def show_row(self, ranking: Ranking | None, row: int | None, reasons: Sequence[Reason] = ()) -> None:
        is_same = self._shown is not None and self._shown[:2] == (ranking, row)
        scrolled = self.verticalScrollBar().value() if is_same else 0
        self._shown = None if ranking is None or row is None else (ranking, row, reasons)
        if self.isVisible():
            self._set_text()
            self.verticalScrollBar().setValue(scrolled)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._set_text()

    def _set_text(self) -> None:
        self.clear()
        if self._shown is None:
            return
        ranking, row, reasons = self._shown
        reasons = [each for each in reasons if each.word not in ENGLISH_STOP_WORDS]  # or every "and" would light up
        texts, muted = text_columns(ranking), theme().palette.muted
        others = [spec for spec in ranking.dataset.columns if spec not in texts and spec.name != RECORD]
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for spec in (texts + others)[:_MOST_CELLS]:
            if not (cell := without_rounding_error(ranking.table.column(spec.name).cell(row).strip())):
                continue
            if spec not in texts:
                self._start_block(cursor, TINY, 100)
                cursor.insertText(f"{spec.name}:  ", self._look(1, muted))
                look = self._look(1)
            else:
                is_headline = cursor.atStart() and len(texts) > 1 and len(cell) <= _LONGEST_HEADLINE
                self._start_block(cursor, MEDIUM if self._scale > 1 else SMALL, 110 if is_headline else 130)
                look = self._look(self._scale * (1.25 if is_headline else 1))
                look.setFontWeight(QFont.Weight.DemiBold if is_headline else QFont.Weight.Normal)
            cell = cell[:_LONGEST_CELL] + " …" * (len(cell) > _LONGEST_CELL)
            is_worded = spec.is_feature and spec.kind in (Kind.TEXT, Kind.VALUES)
            _write(
                cursor, cell, look, reasons if is_worded else (), spec.separator if spec.kind is Kind.VALUES else None
            )
        if (more := len(texts) + len(others) - _MOST_CELLS) > 0:
            self._start_block(cursor, 0, 100)
            cursor.insertText(f"And {more:,} more columns, which the table shows.", self._look(1, muted))
        cursor.endEditBlock()

    def _start_block(self, cursor: QTextCursor, gap: int, spacing: int) -> None:
        shape = QTextBlockFormat()
        shape.setBottomMargin(gap)
        shape.setLineHeight(spacing, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        if not cursor.atStart():
            cursor.insertBlock()
        cursor.setBlockFormat(shape)

    def _look(self, scale: float, colour: str = "") -> QTextCharFormat:
        look = QTextCharFormat()
        look.setFontPointSize(self.font().pointSizeF() * scale)
        look.setForeground(QColor(colour or theme().palette.text))
        return look


def _write(
    cursor: QTextCursor, cell: str, look: QTextCharFormat, reasons: Sequence[Reason], separator: str | None
) -> None:
    palette = theme().palette
    for place, part in enumerate(_LINK.split(cell)):
        if place % 2:
            link = QTextCharFormat(look)
            link.setAnchor(True)
            link.setAnchorHref(f"https://doi.org/{quote(part)}" if part.startswith("10.") else part)
            link.setToolTip("Opens in your browser")
            link.setForeground(QColor(palette.accent))
            link.setFontUnderline(True)
            cursor.insertText(part, link)
            continue
        for piece, effect in highlighted(part, reasons, separator):
            marked = QTextCharFormat(look)
            if effect:
                marked.setBackground(QColor(palette.tint(palette.accent if effect > 0 else palette.warn, 0.22)))
                marked.setToolTip("Speaks for this row" if effect > 0 else "Speaks against this row")
            if effect < 0:  # colour alone must not carry the meaning
                marked.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            cursor.insertText(piece, marked)
