"""The line icons of resources/icons, in the theme's colours."""

from functools import cache

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QWidget

from gpu_desktop.base.about import bundled
from gpu_desktop.gui.widgets.theme import colours, theme

_SIDES = (16, 20, 24, 32, 48)  # 16 points at 100% to 300%


def app_icon() -> QIcon:
    return QIcon(str(bundled("resources") / "app.svg"))


def icon(name: str, colour: str = "text") -> QIcon:
    """Return an icon in one of the current palette's colours. It does not follow a change of theme; `set_icon` does."""
    named = colours(theme().palette)
    return _icon(name, named[colour], named["faint"])


def set_icon(target: QAbstractButton | QAction, name: str, colour: str = "text") -> None:
    """Give a button or an action an icon that follows the theme."""
    (target.findChild(_Tinter, options=Qt.FindChildOption.FindDirectChildrenOnly) or _Tinter(target)).use(name, colour)


class IconView(QWidget):
    """An icon on its own, at any size."""

    def __init__(self, name: str, colour: str = "muted", side: int = 20) -> None:
        super().__init__()
        self.setFixedSize(QSize(side, side))
        self.use(name, colour)

    def use(self, name: str, colour: str) -> None:
        self._name, self._colour = name, colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _drawing(self._name, getattr(theme().palette, self._colour)).render(painter)


class _Tinter(QObject):
    """Lives as long as its button, and so needs no disconnecting."""

    def __init__(self, target: QObject) -> None:
        super().__init__(target)
        theme().changed.connect(self._tint)

    def use(self, name: str, colour: str) -> None:
        self._name, self._colour = name, colour
        self._tint()

    def _tint(self) -> None:
        if target := self.parent():
            target.setProperty("icon", icon(self._name, self._colour))


@cache
def _drawing(name: str, colour: str) -> QSvgRenderer:
    source = (bundled("resources") / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(source.replace(b"currentColor", colour.encode()))


@cache
def _icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    result = QIcon()
    for mode, shade in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled_colour)):
        for side in _SIDES:
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                _drawing(name, shade).render(painter)
            result.addPixmap(pixmap, mode)
    return result
