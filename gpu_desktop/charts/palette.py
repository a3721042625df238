"""The colours shared by the window, its charts and the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    """Colours as ``#rrggbb``. Text colours keep a contrast of 4.5 to 1 on both grounds."""

    is_dark: bool
    background: str
    surface: str
    text: str
    muted: str
    border: str
    accent: str
    on_accent: str
    good: str
    warn: str
    bad: str
    # After Okabe and Ito, so that they stay apart for colour-blind readers.
    series: tuple[str, ...]

    def series_colour(self, position: int) -> str:
        """The colour of the series at `position`, starting again after the last."""
        return self.series[position % len(self.series)]

    def tint(self, colour: str, strength: float) -> str:
        """`colour` laid over the surface, from 0 (unseen) to 1 (solid)."""
        channels = zip(bytes.fromhex(self.surface[1:]), bytes.fromhex(colour[1:]), strict=True)
        return "#" + bytes(round(under + (over - under) * strength) for under, over in channels).hex()


LIGHT = Palette(
    is_dark=False,
    background="#f4f6f9",
    surface="#ffffff",
    text="#1b2430",
    muted="#5a6675",
    border="#d5dbe3",
    accent="#0b65b8",
    on_accent="#ffffff",
    good="#13744a",
    warn="#935c00",
    bad="#b8322a",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#4d4d4d"),
)

DARK = Palette(
    is_dark=True,
    background="#15191f",
    surface="#1f252d",
    text="#e7ebf0",
    muted="#9ca8b6",
    border="#39424e",
    accent="#5aaaf5",
    on_accent="#0c1620",
    good="#56c793",
    warn="#e8b450",
    bad="#f4877e",
    series=("#56b4e9", "#f08a4b", "#35c49b", "#e09ac2", "#f0e442", "#7f9cff", "#b79be0", "#c4c4c4"),
)
