"""The report as a PDF, set by Qt's text engine from the same page as the HTML report. Safe on the worker's thread."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.about import NAME
from gpu_desktop.base.files import atomic_write
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.charts.chart import DPI
from gpu_desktop.charts.palette import LIGHT
from gpu_desktop.export.report import report_page

_MARGINS = QMarginsF(18, 16, 18, 10)  # millimetres
_FOOTER = 28  # pixels
_ROOM_BELOW = 50  # for a chart's caption, or a table's first row


def write_pdf_report(target: Path, listing: Listing, progress: Progress = UNWATCHED, author: str = "") -> None:
    # Into memory first: Qt would not tell of a full disk.
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setResolution(DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(_MARGINS, QPageLayout.Unit.Millimeter)
    writer.setCreator(NAME)
    width, height = writer.width(), writer.height() - _FOOTER

    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDocumentMargin(0)
    document.setPageSize(QSizeF(width, height))
    document.setHtml(report_page(target, listing, progress.part(0, 0.7), (width, height), author=author))
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))

    _keep_headings_with_their_content(document, height)
    pages = document.pageCount()
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in progress.stage("Setting the pages", 0.7, 1).over(range(pages)):
            if page:
                writer.newPage()
            _paint_page(painter, document, QRectF(0, page * height, width, height))
            painter.setPen(LIGHT.muted)
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(QRectF(0, height, width, _FOOTER), corner, f"Page {page + 1} of {pages}")
    with atomic_write(target, listing.study.dataset.input_paths) as draft:
        draft.write_bytes(content.data().data())


def _keep_headings_with_their_content(document: QTextDocument, page_height: int) -> None:
    """Qt knows no such rule, so start a new page at any heading that would end one."""
    bounds = document.documentLayout().blockBoundingRect
    document.pageCount()  # Qt lays out lazily; this makes it finish
    block = document.begin()
    while block.isValid():
        content = block
        while content.isValid() and content.blockFormat().headingLevel():
            content = content.next()
        if content == block:
            block = block.next()
            continue
        if bounds(block).top() // page_height != (bounds(content).bottom() + _ROOM_BELOW) // page_height:
            shape = block.blockFormat()
            shape.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(shape)
            document.markContentsDirty(0, document.characterCount())  # a partial layout loses what follows
            document.pageCount()
        block = content


def _paint_page(painter: QPainter, document: QTextDocument, part: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = part
    context.palette.setColor(context.palette.ColorRole.Text, QColor(LIGHT.text))  # whatever the window's theme
    painter.save()
    painter.translate(0, -part.top())
    painter.setClipRect(part)
    document.documentLayout().draw(painter, context)
    painter.restore()
