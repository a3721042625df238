"""Rows, columns and cards on the theme's spacing scale."""

from typing import Final, Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

from gpu_desktop.gui.widgets.controls import button, label
from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.gui.widgets.theme import LARGE, MEDIUM, SMALL

STRETCH: Final = "stretch"
# A part is a widget or a layout, one of them with its share of the spare room, or the spare room itself.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | Literal["stretch"]
Box = TypeVar("Box", bound=QBoxLayout)


def row(*parts: Part, gap: int = SMALL, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = SMALL, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def panel(layout: QLayout, role: str = "") -> QFrame:
    """Wrap a layout in a widget; `role` names a look in resources/style.qss."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    """Let a layout scroll downward when it is taller than its room."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(panel(layout, "scrolled"))
    return area


def clear(layout: QLayout) -> None:
    """Delete everything in a layout."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


class Card(QFrame):
    """A bordered surface. Add to `body`; with a title, `header` is the row that holds it and takes buttons."""

    def __init__(self, title: str = "", *parts: Part, margin: int = LARGE) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = column(*parts, margin=margin)
        self.setLayout(self.body)
        if title:
            self.title = label(title, "heading")
            self.header = row(self.title, STRETCH)
            self.body.insertLayout(0, self.header)


class Fold(QWidget):
    """Content that stays folded away under its title until asked for."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.toggle = button(title, icon="next", role="quiet")
        self.toggle.clicked.connect(self._flip)
        self.setLayout(column(row(self.toggle, STRETCH), (content, 1), gap=MEDIUM))
        content.hide()

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.toggle.setAccessibleDescription("Unfolded" if is_open else "Folded")
        set_icon(self.toggle, "down" if is_open else "next")

    def _flip(self) -> None:
        self.set_open(self.content.isHidden())


def _filled(layout: Box, parts: tuple[Part, ...], gap: int, margin: int) -> Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if isinstance(item, QWidget):
            layout.addWidget(item, share)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addStretch(1)
    return layout
