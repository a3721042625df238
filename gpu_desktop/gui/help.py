"""The manual, read offline, and the About box."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from gpu_desktop.base.about import NAME, VERSION, bundled
from gpu_desktop.gui.icons import app_icon
from gpu_desktop.gui.theme import HUGE, LARGE, MEDIUM, SMALL, TINY, theme
from gpu_desktop.gui.widgets.controls import button, label, search_box
from gpu_desktop.gui.widgets.layout import STRETCH, column, row

# Pages named here come first, in the order in which a new user needs them.
FIRST_PAGES = ("guide", "walk-through", "files", "results", "methods", "command-line")
_PICTURE_WIDTH = 680


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{NAME} help")
        self._paths = sorted(bundled("docs").glob("*.md"), key=_reading_order)
        self.pages = QListWidget()
        self.pages.setAccessibleName("Pages of the manual")
        self.pages.addItems([_title(path) for path in self._paths])
        self.pages.setWordWrap(True)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.search = search_box("Search the manual")
        self.page = _PageView()
        for each in (self.pages, self.search):
            each.setFixedWidth(220)
        self.setLayout(row(column(self.search, self.pages), (self.page, 1), gap=MEDIUM, margin=LARGE))
        self.resize(1020, 640)
        self.pages.currentRowChanged.connect(lambda index: self.page.show_file(self._paths[index]))
        self.page.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find_next)
        self.pages.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        names = [path.name for path in self._paths]
        if link.fileName() in names:
            self.pages.setCurrentRow(names.index(link.fileName()))
        self.page.scroll_to_heading(link.fragment())

    def _find_next(self) -> None:
        """Find the next match on this page, or else the first on a later one, going round."""
        wanted = self.search.text().strip()
        if not wanted or self.page.find(wanted):
            return
        for step in range(1, len(self._paths) + 1):
            index = (self.pages.currentRow() + step) % len(self._paths)
            if wanted.casefold() in self._paths[index].read_text(encoding="utf-8").casefold():
                self.pages.setCurrentRow(index)
                self.page.moveCursor(QTextCursor.MoveOperation.Start)
                self.page.find(wanted)
                return


class _PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")

    def show_file(self, path: Path) -> None:
        self._folder = path.parent
        self.setMarkdown(path.read_text(encoding="utf-8"))
        self.document().setDocumentMargin(LARGE)
        self._loosen()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | None:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture, ratio = QImage(str(self._folder / QUrl(name).path())), self.devicePixelRatioF()
        if picture.width() > _PICTURE_WIDTH * ratio:
            picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(max(1.0, picture.width() / _PICTURE_WIDTH))
        return picture

    def scroll_to_heading(self, anchor: str) -> None:
        block = self.document().begin()
        while anchor and block.isValid():
            if block.blockFormat().headingLevel() and _letters(block.text()) == _letters(anchor):
                self.moveCursor(QTextCursor.MoveOperation.End)  # so that the heading comes in at the top
                self.setTextCursor(QTextCursor(block))
                return
            block = block.next()

    def _loosen(self) -> None:
        """Give headings and tables the room that Qt's Markdown reader denies them."""
        block = self.document().begin()
        while block.isValid():
            shape = block.blockFormat()
            if shape.headingLevel():
                shape.setTopMargin(LARGE)
                shape.setBottomMargin(SMALL)
            shape.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(shape)
            block = block.next()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(TINY)
                look.setBorderCollapse(True)
                look.setBorderBrush(QColor(theme().palette.border))
                table.setFormat(look)


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"About {NAME}")
        picture = label()
        picture.setPixmap(app_icon().pixmap(72))
        text = (
            "Finds the rows of a table that are most like the ones you know to be positive.\n\n"
            "GPU stands for Generative Positive-Unlabeled learning; no graphics card is involved. "
            "Your data never leaves this computer.\n\n"
            "Free software under the MIT licence. Built with Qt and PySide6, which are used under the LGPL 3, "
            "and with NumPy, SciPy, pandas, scikit-learn, Matplotlib and pgmpy."
        )
        words = column(label(NAME, "title"), label(f"Version {VERSION}", "muted"), label(text, wrap=True))
        close = button("Close", self.accept, role="primary")
        self.setLayout(column(row(column(picture, STRETCH), (words, 1), gap=HUGE), row(STRETCH, close), margin=HUGE))
        self.setFixedWidth(540)


def _reading_order(path: Path) -> tuple[int, str]:
    return (FIRST_PAGES.index(path.stem) if path.stem in FIRST_PAGES else len(FIRST_PAGES), path.stem)


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
