"""The two ways a job ends early that are no fault of the program, and the wording they share."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something the user can mend. The message says what is wrong, where, and what to do, in their words."""


class Cancelled(Exception):
    """The user asked the job to stop."""


def quoted(text: str, longest: int = 60) -> str:
    """Quote a user's text for a message, on one line and cut to a readable length."""
    line = " ".join(text.splitlines())
    return f'"{line}"' if len(line) <= longest else f'"{line[: longest - 1]}…"'


def listed(texts: Iterable[str], most: int = 5) -> str:
    """Quote the first few texts, and count the rest."""
    texts = list(texts)
    shown = ", ".join(quoted(text) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(count: int, singular: str, plural: str = "") -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
