"""One Markdown page of the manual, set in the window's own style."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from gpu_desktop.gui.widgets.theme import HUGE, LARGE, SMALL, TINY, colours, theme

PICTURE_WIDTH = 720
WEB = ("http", "https")
_LINE_SPACING = 125  # percent


class ManualPage(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.path = Path()
        theme().changed.connect(self._set_again)

    def show_file(self, path: Path) -> None:
        self.path = path
        self.setMarkdown(path.read_text(encoding="utf-8"))
        document, named = self.document(), colours(theme().palette)
        document.setDocumentMargin(LARGE)
        batch = QTextCursor(document)
        batch.beginEditBlock()  # or the page is laid out again after each change
        for block in self._blocks():
            _space_out(block, named)
            self._mend_links(block)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _rule(table, named)
        batch.endEditBlock()

    def target_of(self, link: QUrl) -> Path | None:
        """Return the page that a link leads to, if the manual has it."""
        path = self.path.parent / link.path() if link.path() else self.path
        return path if not link.scheme() and path.suffix == ".md" and path.is_file() else None

    def scroll_to_heading(self, start: str) -> bool:
        """Bring the heading that starts so, in its letters and digits, to the top."""
        headings = [block for block in self._blocks() if block.blockFormat().headingLevel()]
        found = [block for block in headings if _letters(block.text()).startswith(_letters(start))]
        if found:
            block = min(found, key=lambda each: _letters(each.text()) != _letters(start))
            self.setTextCursor(QTextCursor(block))
            top = self.document().documentLayout().blockBoundingRect(block).top()
            self.verticalScrollBar().setValue(round(top) - LARGE)
        return bool(found)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | None:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture, ratio = QImage(str(self.path.parent / QUrl(name).path())), self.devicePixelRatioF()
        if picture.width() > PICTURE_WIDTH * ratio:
            picture = picture.scaledToWidth(round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(max(1.0, picture.width() / PICTURE_WIDTH))
        return picture

    def _set_again(self) -> None:
        place = self.verticalScrollBar().value()
        self.show_file(self.path)
        self.verticalScrollBar().setValue(place)

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _mend_links(self, block: QTextBlock) -> None:
        """Make plain text of links to what only the source tree holds."""
        for span in block.textFormats():
            link = QUrl(span.format.anchorHref())
            if span.format.isAnchor() and link.scheme() not in WEB and self.target_of(link) is None:
                cursor = QTextCursor(self.document())
                cursor.setPosition(block.position() + span.start)
                cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(QTextCharFormat())


def _space_out(block: QTextBlock, named: dict[str, str]) -> None:
    shape, cursor = block.blockFormat(), QTextCursor(block)
    if shape.headingLevel():
        shape.setTopMargin(HUGE if block.position() else 0)
        shape.setBottomMargin(SMALL)
    elif shape.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        shape.setBackground(QColor(named["hover"]))
    elif not any(span.format.isImageFormat() for span in block.textFormats()):
        shape.setLineHeight(_LINE_SPACING, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    shape.setNonBreakableLines(False)
    cursor.setBlockFormat(shape)


def _rule(table: QTextTable, named: dict[str, str]) -> None:
    look = table.format()
    look.setCellPadding(TINY + 2)
    look.setCellSpacing(0)
    look.setBorder(1)
    look.setBorderCollapse(True)
    look.setBorderBrush(QColor(named["border"]))
    look.setTopMargin(SMALL)
    look.setBottomMargin(SMALL)
    table.setFormat(look)
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        shade = cell.format()
        shade.setBackground(QColor(named["stripe"]))
        cell.setFormat(shade)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
