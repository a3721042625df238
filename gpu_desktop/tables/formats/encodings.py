"""Which encoding a text file is in."""

import codecs
import re

from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.tables.options import ENCODINGS, Note

WESTERN_FALLBACK = "gpu-desktop-western"  # an error handler, for UTF-8 files with a few lines added by an older program

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LATIN = ("cp1252", "mac-roman", "cp850", "cp1250", "cp1254")
# In East Asian encodings a letter's second byte can be any from @ on.
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][@-\xff]{0,999}")
# What Western text does not hold: long runs of accents, rare signs, and symbols or capitals in mid-word.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7f]{4}|[À-ÿ]{3}|[\ufffdƒˆ˜¤¦¨¬¯¸]|[^\W\d][‚„†‡‰‹›¡¢£¥§©±³¶¹¼½¾¿÷][^\W\d]|[a-z][À-ÖØ-ÞŠŒŽŸ]"
)


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WESTERN_FALLBACK, _as_western)


def checked_encoding(name: str) -> str:
    """Return Python's name for an encoding that the user has chosen."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(name)} is not a known encoding. Choose one of {', '.join(ENCODINGS)}.") from None
    return codecs.lookup(name).name


def evident_encoding(head: bytes) -> str | None:
    """Return the encoding that a file's first bytes give away, by a byte-order mark or by UTF-16's zeros."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def guess_encoding(block: bytes) -> tuple[str, Note]:
    """Guess from a stretch of a file that is not UTF-8, and show the user a word by which to check the guess."""
    lines = [line for line in block.splitlines() if not line.isascii()][:500]
    words = list(dict.fromkeys(word for line in lines for word in _FOREIGN_WORD.findall(line)))[:500]
    western = [word.decode("cp1252", "replace") for word in words]
    plainly_western = sum(bool(_NOT_WESTERN.search(word)) for word in western) <= len(words) / 10
    encoding = "cp1252" if plainly_western else _detect(words, block)
    example = next((word for word in _cells(lines, encoding) if not word.isascii()), "")
    message = (
        f"The file does not say how its letters are encoded. It was read as {ENCODINGS[encoding]}, which gives "
        f"{quoted(example)}. If that looks wrong, choose another encoding (--encoding)."
    )
    return encoding, Note("encoding", message, warning=not plainly_western)


def _cells(lines: list[bytes], encoding: str) -> list[str]:
    return re.split(r'[,;\t|"\n]', b"\n".join(lines[:3]).decode(encoding, "replace"))


def _detect(words: list[bytes], block: bytes) -> str:
    from charset_normalizer import from_bytes

    whole_lines = block[: block.rfind(b"\n") + 1] or block
    possible = [name for name in ENCODINGS if not name.startswith("utf") and _decodes(whole_lines, name)]
    letters = b"".join(words)
    if sum(byte > 127 for byte in letters) > len(letters) / 2:  # too many to be accents
        possible = [name for name in possible if name not in _LATIN] or possible
    # Only the foreign words are shown to the detector: a table's digits and separators would drown them.
    best = from_bytes(b" ".join(words), cp_isolation=possible).best()
    return codecs.lookup(best.encoding).name if best else possible[0]


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
