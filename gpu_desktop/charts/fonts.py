"""Making any text drawable: no formulas read into it, and a font found for each of its characters."""

import unicodedata
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import TextToPath

FAMILY = "DejaVu Sans"  # ships with matplotlib
_STAND_IN = "\ufffd"


def make_literal(artist: Text) -> None:
    text, families = drawable(artist.get_text())
    artist.set(text=text, fontfamily=families, parse_math=False, usetex=False)


def text_width(text: str, size: float) -> float:
    """Return the width of one line, in the unit of `size`."""
    text, families = drawable(text)
    font = FontProperties(family=families, size=size)
    return TextToPath().get_text_width_height_descent(text, font, ismath=False)[0] if text else 0.0


def drawable(text: str) -> tuple[str, list[str]]:
    """Return the text with a stand-in for each character that no font has, and the fonts for the rest."""
    families, characters = [FAMILY], []
    for character in text:
        family = FAMILY if character == "\n" else _family_with(character)
        characters.append(character if family else _STAND_IN)
        if family and family not in families:
            families.append(family)
    return "".join(characters), families


@cache
def _family_with(character: str) -> str | None:
    if unicodedata.category(character) in ("Cc", "Cs", "Co", "Cn"):
        return None
    if ord(character) in _characters(FAMILY):
        return FAMILY
    return next((family for family in _installed() if ord(character) in _characters(family)), None)


@cache
def _installed() -> list[str]:
    """List the upright families, sans-serif first. "Last Resort" claims every character and draws only boxes."""
    names = {font.name for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    return sorted((name for name in names if "Resort" not in name), key=lambda name: ("Sans" not in name, name))


@cache
def _characters(family: str) -> frozenset[int]:
    try:
        font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # removed or damaged since matplotlib listed it
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
