"""The first thing a user sees: their own table, a sample, or recent work."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gpu_desktop.gui.shell.opening import Opener
from gpu_desktop.gui.shell.preferences import recent_files
from gpu_desktop.gui.widgets.controls import ElidedLabel, button, label
from gpu_desktop.gui.widgets.dialogs import PROJECT_SUFFIX
from gpu_desktop.gui.widgets.icons import IconView
from gpu_desktop.gui.widgets.layout import STRETCH, Card, clear, column, panel, row, scrolling
from gpu_desktop.gui.widgets.theme import HUGE, LARGE, MEDIUM, SMALL, TINY
from gpu_desktop.gui.widgets.tile import Tile
from gpu_desktop.tables.samples import SAMPLES, Sample

_WIDEST = 1160
_RECENT_SHOWN = 5


class Welcome(QWidget):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        self.open = button("Open a file…", opener.choose_file, "open", "primary")
        self.paste = button("Paste a table", opener.paste, "paste", tip="Copy the cells with their header first")
        self.samples = {sample.name: self._sample_tile(sample) for sample in SAMPLES}
        self.recent: list[Tile] = []
        self._recent_list = column(gap=0)
        self._recent_card = Card("Recent", self._recent_list, STRETCH)
        pitch = (
            "You know that some rows are positive and nothing about the rest. Get those ranked, with how many should "
            "be real and why. Your data stays on this computer."
        )
        page = panel(
            column(
                column(
                    label("Find the rows worth a closer look", "display"), label(pitch, "muted", wrap=True), gap=TINY
                ),
                row((self._drop_area(), 2), (self._recent_card, 1), gap=LARGE),
                column(
                    label("Or try a sample", "heading"), row(*((tile, 1) for tile in self.samples.values()), gap=LARGE)
                ),
                gap=LARGE,
            )
        )
        page.setMaximumWidth(_WIDEST)
        self.setLayout(column(scrolling(column(STRETCH, row(STRETCH, (page, 1000), STRETCH), STRETCH, gap=0))))

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent_list)
        self.recent = []
        for path in recent_files()[:_RECENT_SHOWN]:
            icon = IconView("file" if path.suffix == PROJECT_SUFFIX else "table", side=LARGE)
            tile = Tile(
                f"Open {path.name}",
                row(icon, ElidedLabel(path.name), (ElidedLabel(str(path.parent), "small"), 1), margin=SMALL),
            )
            tile.setProperty("role", "quiet")
            tile.clicked.connect(partial(self._opener.open_path, path))
            self._recent_list.addWidget(tile)
            self.recent.append(tile)
        self._recent_card.setVisible(bool(self.recent))

    def _drop_area(self) -> QWidget:
        invitation = label("Drop your table here", "title")
        formats = label("CSV, Excel, references (RIS), GIS files, or a saved project", "muted")
        for each in (invitation, formats):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        icon = row(STRETCH, IconView("table", "accent", 40), STRETCH)
        buttons = row(STRETCH, self.open, self.paste, STRETCH, margin=SMALL)
        return panel(column(STRETCH, icon, invitation, formats, buttons, STRETCH, margin=HUGE), "drop")

    def _sample_tile(self, sample: Sample) -> Tile:
        heading = row((label(sample.title, "strong", wrap=True), 1), IconView("next", "accent", LARGE))
        content = column(heading, label(sample.question, wrap=True), STRETCH, ElidedLabel(sample.credit, "small"))
        content.setContentsMargins(LARGE, MEDIUM, LARGE, MEDIUM)
        tile = Tile(f"Open the sample: {sample.title}", content)
        tile.setAccessibleDescription(sample.question)
        tile.clicked.connect(lambda: self._opener.open_sample(sample))
        return tile
