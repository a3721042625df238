"""A cell's text as the screen shows it."""

import re

_LONGEST = 200
_FLOAT_LETTERS = range(17, 25)
_ROUNDING_ERROR = re.compile(r"-?\d+\.\d*(0{8}|9{8})\d{1,3}(e[-+]?\d+)?")


def without_rounding_error(text: str) -> str:
    """Return 39.837 for the 39.836999999999996 that some programs write."""
    return f"{float(text):.15g}" if len(text) in _FLOAT_LETTERS and _ROUNDING_ERROR.fullmatch(text) else text


def cell_line(text: str) -> str:
    """Return the start of a cell, on one line."""
    return " ".join(without_rounding_error(text)[:_LONGEST].splitlines()) + "…" * (len(text) > _LONGEST)
