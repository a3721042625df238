"""A row's reasons in words, for the window, charts and exports alike."""

import re
from collections.abc import Sequence

import numpy as np

from gpu_desktop.analysis.explain.result import Reason

_REASONS_IN_A_CELL = 3
_LONG_DECIMAL = re.compile(r"-?\d{1,6}\.\d{9,}")  # as programs write 63.234: 63.233999999999995


def reason_text(reason: Reason) -> str:
    if reason.word is not None:
        return f"{reason.column} has “{reason.word}”"
    if not (value := reason.value):
        return f"{reason.column} is empty"
    if _LONG_DECIMAL.fullmatch(value):
        value = np.format_float_positional(float(value), precision=6, fractional=False, trim="-")
    standing = f" ({reason.standing.replace('-', ' ')})" if reason.standing else ""
    return f"{reason.column} = {value}{standing}"


def reasons_text(reasons: Sequence[Reason]) -> str:
    """Put a row's top reasons in one cell: those for it, and one against if it weighs as much."""
    in_favour = [reason for reason in reasons if reason.effect > 0][:_REASONS_IN_A_CELL]
    bar = in_favour[-1].effect if in_favour else 0.0
    against = [reason for reason in reasons if reason.effect < -bar][: 1 if in_favour else _REASONS_IN_A_CELL]
    parts = [*_by_column(in_favour), *(f"against: {text}" for text in _by_column(against))]
    return "; ".join(parts) or "no single column decides"


def _by_column(reasons: Sequence[Reason]) -> list[str]:
    """Name a text column once for all its words."""
    texts: dict[str, str] = {}
    for reason in reasons:
        before = texts.get(reason.column)
        texts[reason.column] = f"{before}, “{reason.word}”" if before else reason_text(reason)
    return list(texts.values())
