"""Words as one line for a POSIX shell and for PowerShell."""

import re
import shlex
from collections.abc import Sequence

_PLAIN = re.compile(r"--[a-z][a-z-]*|(?:\w|\.\.?/)[\w./=-]*", re.ASCII)
_SINGLE_QUOTES = re.compile("['‘’‚‛]")  # PowerShell takes the curly ones for straight ones
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["“”„$`\\!]')


def posix_line(words: Sequence[str]) -> str:
    return " ".join(_for_both(word) or shlex.quote(word) for word in words)


def powershell_line(words: Sequence[str]) -> str:
    return " ".join(_for_both(word) or "'" + _SINGLE_QUOTES.sub(r"\g<0>\g<0>", word) + "'" for word in words)


def needs_new_powershell(words: Sequence[str]) -> bool:
    """Before version 7.3, PowerShell garbles these on their way to a program, however they are quoted."""
    return any('"' in word or not word or (word.endswith("\\") and " " in word) for word in words)


def _for_both(word: str) -> str | None:
    if _PLAIN.fullmatch(word):
        return word
    if not _SINGLE_QUOTES.search(word):
        return f"'{word}'"
    return None if _LIVE_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'
