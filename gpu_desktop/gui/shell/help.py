"""The manual, read offline, and the About box."""

import sys
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from gpu_desktop.base.about import NAME, VERSION, bundled
from gpu_desktop.gui.shell.manual_page import WEB, ManualPage
from gpu_desktop.gui.widgets.controls import button, label, named, search_box
from gpu_desktop.gui.widgets.icons import app_icon
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, LARGE, MEDIUM

_REFERENCE = ("files", "combining", "review", "maps", "results", "counts", "methods", "command-line")
_NOT_FOR_USERS = ("architecture", "benchmarks", "installers")
# In the order a new user needs them: the walk-through, a page for each job, and then the reference.
USER_PAGES = sorted(
    (page.stem for page in bundled("docs").glob("*.md") if not page.stem.startswith(_NOT_FOR_USERS)),
    key=lambda name: (name != "walk-through", _REFERENCE.index(name) if name in _REFERENCE else -1, name),
)
_SIZE = QSize(1080, 680)
_SIDE_WIDTH = 220


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{NAME} user guide")
        self._paths = [bundled("docs") / f"{name}.md" for name in USER_PAGES]
        self.search = search_box("Search the guide")
        self.verdict = label(role="small", wrap=True)
        self.pages = named(QListWidget(), "Pages of the guide")
        self.pages.setWordWrap(True)
        self.pages.addItems([_title(path) for path in self._paths])
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = ManualPage()
        for each in (self.pages, self.search, self.verdict):
            each.setFixedWidth(_SIDE_WIDTH)
        self.verdict.hide()
        self.setLayout(row(column(self.search, self.verdict, self.pages), (self.page, 1), gap=MEDIUM, margin=LARGE))
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(2 * HUGE, 3 * HUGE)))
        self.pages.currentRowChanged.connect(lambda index: self._turn_to(self._paths[index]))
        self.page.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find_next)
        self.search.textChanged.connect(self.verdict.hide)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.pages.setCurrentRow(0)

    def turn_to_step(self, number: int | None) -> None:
        """Show the walk-through, from its start or at the heading of one of the six steps."""
        self._turn_to(self._paths[0])
        self.page.setFocus()
        if number is not None:
            self.page.scroll_to_heading(str(number))

    def _turn_to(self, path: Path) -> None:
        with QSignalBlocker(self.pages):
            self.pages.setCurrentRow(self._paths.index(path) if path in self._paths else -1)
        self.page.show_file(path)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in WEB:
            QDesktopServices.openUrl(link)
        elif path := self.page.target_of(link):
            self._turn_to(path)
            self.page.scroll_to_heading(link.fragment())

    def _find_next(self) -> None:
        """Find the next match on this page, or else the first on a later one, going round."""
        wanted, start = self.search.text().strip(), self.pages.currentRow() + 1
        if not wanted or self.page.find(wanted):
            return
        for path in self._paths[start:] + self._paths[:start]:
            if wanted.casefold() in " ".join(path.read_text(encoding="utf-8").casefold().split()):
                self._turn_to(path)
                self.page.moveCursor(QTextCursor.MoveOperation.Start)
                if self.page.find(wanted):
                    return
        self.verdict.setText("Not found in the guide.")
        self.verdict.show()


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
            "with GEOS (LGPL 2.1), and with NumPy, SciPy, pandas, scikit-learn, Matplotlib, pgmpy, GDAL and PROJ."
        )
        words = column(label(NAME, "title"), label(f"Version {VERSION}", "muted"), label(text, wrap=True))
        close = button("Close", self.accept, role="primary")
        self.licences = button("Licences", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(licences_file())))
        buttons = row(STRETCH, self.licences, close)
        self.setLayout(column(row(column(picture, STRETCH), (words, 1), gap=HUGE), buttons, margin=HUGE))
        self.licences.setVisible(licences_file().is_file())
        self.setFixedWidth(540)
        close.setFocus()


def licences_file() -> Path:
    """Where an installer keeps the licences of all that it holds. Under pip, each library brings its own."""
    folder = Path(sys.executable).parent
    return (folder.with_name("Resources") if sys.platform == "darwin" else folder) / "LICENCES.txt"


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
