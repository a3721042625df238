"""One spacing scale and one palette, light or dark, for every widget and chart."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from gpu_desktop.base.about import bundled
from gpu_desktop.charts.palette import DARK, LIGHT, Palette
from gpu_desktop.gui.shell.preferences import recall, remember

TINY, SMALL, MEDIUM, LARGE, HUGE = 4, 8, 12, 16, 24  # every gap and margin is one of these
MODES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
SMALLEST_TEXT = 10.0  # points


class Theme(QObject):
    """Holds the current palette. Whatever paints itself reads `palette`, and paints again on `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.palette = LIGHT
        self._applied = False
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)

    @property
    def mode(self) -> str:
        mode = recall("theme", "system")
        return mode if mode in MODES else "system"

    def set_mode(self, mode: str) -> None:
        remember("theme", mode)
        self.apply()

    def apply(self) -> None:
        """Dress the application in the palette that the remembered mode asks for."""
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        palette = {"light": LIGHT, "dark": DARK}.get(self.mode, DARK if system_is_dark else LIGHT)
        if not self._applied:
            app.setStyle("Fusion")  # the one style that obeys a palette on every system
            font = app.font()
            font.setPointSizeF(max(font.pointSizeF(), SMALLEST_TEXT))
            app.setFont(font)
        elif palette is self.palette:
            return
        self.palette, self._applied = palette, True
        app.setStyleSheet("")  # replacing one sheet by another restyles each widget once for every ancestor
        app.setPalette(_qt_palette(palette))
        app.setStyleSheet(_style_sheet(palette, app.font().pointSizeF()))
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def colours(palette: Palette) -> dict[str, str]:
    """Return the palette's colours by name, with the shades that controls derive from them."""
    named = {name: value for name, value in asdict(palette).items() if isinstance(value, str)}
    for name in ("accent", "good", "warn", "bad"):
        named[f"{name}_wash"] = palette.tint(named[name], 0.10)
        named[f"{name}_edge"] = palette.tint(named[name], 0.35)
    return named | {
        "stripe": palette.tint(palette.muted, 0.05),
        "hover": palette.tint(palette.muted, 0.10),
        "outline": palette.tint(palette.muted, 0.42),
        "faint": palette.tint(palette.muted, 0.70),
        "selection": palette.tint(palette.accent, 0.20),
        "accent_hover": QColor(palette.accent).darker(85 if palette.is_dark else 118).name(),
    }


def _style_sheet(palette: Palette, text_size: float) -> str:
    resources = bundled("resources")
    sizes = {"small": 0.9, "heading": 1.1, "title": 1.45, "display": 2.0}
    return Template((resources / "style.qss").read_text(encoding="utf-8")).substitute(
        colours(palette) | {name: f"{scale * text_size:.1f}" for name, scale in sizes.items()},
        controls=(resources / "controls").as_posix(),
        shade="dark" if palette.is_dark else "light",
    )


def _qt_palette(palette: Palette) -> QPalette:
    named, role = colours(palette), QPalette.ColorRole
    result = QPalette(QColor(palette.surface), QColor(palette.background))
    for name, roles in {
        "surface": (role.Base, role.ToolTipBase),
        "stripe": (role.AlternateBase,),
        "text": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Link, role.LinkVisited, role.Accent),
        "on_accent": (role.HighlightedText,),
    }.items():
        for each in roles:
            result.setColor(each, QColor(named[name]))
    for each in (role.Text, role.WindowText, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(named["faint"]))
    return result
