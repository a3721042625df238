"""Telling the user something without stopping them: a banner, and a page that says what to do first."""

import re
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from gpu_desktop.gui.widgets.controls import button, label, restyle
from gpu_desktop.gui.widgets.icons import IconView
from gpu_desktop.gui.widgets.layout import STRETCH, clear, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM, SMALL, TINY

Level = Literal["info", "good", "warning", "error"]
Offer = tuple[str, Callable[[], object]]  # a button's words, and what it does

_COLOURS = {"info": "accent", "good": "good", "warning": "warn", "error": "bad"}
_READABLE_WIDTH = 480
_FLAG_HINT = re.compile(r" \(--[a-z][^()]*\)")


def without_flags(message: str) -> str:
    """Drop the hints that a message has for the command line, such as " (--sheet)"."""
    return _FLAG_HINT.sub("", message)


class Banner(QFrame):
    """A coloured strip with a message and, where there is a remedy, its buttons. Hidden until it has a message."""

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.level: Level = "info"
        self.buttons: list[QPushButton] = []
        self._icon = IconView("info")
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = row()
        line = row(self._icon, (self._text, 1), self._offers)
        line.setContentsMargins(MEDIUM, TINY, SMALL, TINY)
        self._text.setContentsMargins(0, TINY, 0, TINY)
        if closable:
            line.addWidget(button("", self.hide, "close", "quiet", "Dismiss this message"))
        self.setLayout(line)
        self.hide()

    @property
    def text(self) -> str:
        """The message that is up, if any."""
        return "" if self.isHidden() else self._text.text()

    def say(self, text: str, level: Level = "info", *offers: Offer) -> None:
        """Show a message; an empty one hides the banner."""
        text = without_flags(text)
        if text and text != self.text and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        self.level = level
        self._text.setText(text)
        self._icon.use(level, _COLOURS[level])
        restyle(self, level=level)
        clear(self._offers)
        self.buttons = [button(words, action) for words, action in offers]
        for each in self.buttons:
            self._offers.addWidget(each)
            each.show()  # the layout would do so only on the next turn of the event loop
        self.setVisible(bool(text))


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do about it."""

    def __init__(self, icon: str = "info", title: str = "", text: str = "", offer: Offer | None = None) -> None:
        super().__init__()
        self.title = label(role="title", wrap=True)
        self.text = label(role="muted", wrap=True)
        self.button = button("", self._accept, role="primary")
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
            each.setMaximumWidth(_READABLE_WIDTH)
        parts = [row(STRETCH, IconView(icon, "muted", 48), STRETCH)]
        parts += [row(STRETCH, (each, 100), STRETCH) for each in (self.title, self.text)]
        self.setLayout(column(STRETCH, *parts, row(STRETCH, self.button, STRETCH), STRETCH, gap=MEDIUM, margin=HUGE))
        self.say(title, text, offer)

    def say(self, title: str, text: str = "", offer: Offer | None = None) -> None:
        self._offer = offer
        self.title.setText(title)
        self.text.setText(text)
        self.button.setText(offer[0] if offer else "")
        self.button.setAccessibleName(offer[0] if offer else "Continue")
        self.button.setVisible(offer is not None)

    def _accept(self) -> None:
        if self._offer is not None:
            self._offer[1]()
