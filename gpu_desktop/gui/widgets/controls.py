"""Labels, buttons and lists that show any text as text, and have a name for screen readers."""

import html
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QPushButton, QTableView, QWidget

from gpu_desktop.gui.widgets.icons import set_icon
from gpu_desktop.gui.widgets.theme import MEDIUM

LONGEST_TOOLTIP = 1000

AnyWidget = TypeVar("AnyWidget", bound=QWidget)


def named(widget: AnyWidget, name: str) -> AnyWidget:
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a plain-text label. Roles: display, title, heading, strong, muted, small, badge."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if wrap:
        result.setMinimumWidth(1)  # or one long word would widen the window
    return result


def tooltip(text: str) -> str:
    """Return `text` in the form in which a tooltip wraps it and shows its markup as text."""
    shown = text if len(text) <= LONGEST_TOOLTIP else text[:LONGEST_TOOLTIP] + "…"
    return f"<qt>{html.escape(shown).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Keep a button, menu or tab from taking an ampersand for a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, clicked: Callable[[], object] | None = None, icon: str = "", role: str = "", tip: str = ""
) -> QPushButton:
    """Return a button. Roles: primary (one on a screen) and quiet. Without a text, `tip` is its name."""
    result = QPushButton(f" {literal(text)}" if icon and text else literal(text))
    result.setProperty("role", role)
    result.setAccessibleName(text or tip)
    result.setToolTip(tooltip(tip))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the focus ring is for the keyboard
    if icon:
        set_icon(result, icon, "on_accent" if role == "primary" else "text")
    if clicked is not None:
        result.clicked.connect(lambda: clicked())
    return result


def search_box(name: str) -> QLineEdit:
    box = QLineEdit()
    box.setAccessibleName(name)
    box.setPlaceholderText(name)
    box.setClearButtonEnabled(True)
    set_icon(box.addAction(box.windowIcon(), QLineEdit.ActionPosition.LeadingPosition), "search", "muted")
    return box


def restyle(widget: QWidget, **properties: str) -> None:
    """Change the properties by which the style sheet picks a widget's look."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


class Picker(QComboBox):
    """A drop-down list of values, each with its words on screen. `activated` tells of the user's choices only."""

    def __init__(self, name: str, options: Mapping[Any, str] | None = None, letters: int = 14) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.values: list[Any] = []
        self.offer(options or {})

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str]) -> None:
        self.clear()
        self.values = list(options)
        self.addItems(list(options.values()))

    def show_value(self, value: Any) -> None:
        """Show `value`, or nothing if it is not on offer."""
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.showPopup()  # Qt would apply each value on the way to the wanted one
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change what passes under the pointer

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 2 * MEDIUM, 600))
        super().showPopup()


class ElidedLabel(QLabel):
    """One line that shrinks to its room, with the whole text in its tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class TableView(QTableView):
    """A table in the house style, which selects whole rows and lets Tab pass on to the next control."""

    def __init__(self, name: str, padded: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("padded", padded)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + MEDIUM)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering Python here takes the GIL once for the whole picture, not once for each question to the model.
        super().paintEvent(event)
