"""A text file, packed or not, as lines."""

import codecs
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.packed import HEAD_BYTES, unpacked
from gpu_desktop.tables.formats.unsupported import check_is_text
from gpu_desktop.tables.options import ENCODINGS, Note, Reading, ReadOptions
from gpu_desktop.tables.source import Source

BLOCK_BYTES = 1 << 20  # some 20 ms of work, so the window never waits long for its turn
_GUESSED = (*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# By which of the first bytes are not zero.
_UNMARKED: dict[tuple[bool, ...], str] = {(False, True) * 4: "utf-16-be", (True, False) * 4: "utf-16-le"}


class Lines:
    """A text's lines, to be taken singly or by the block. `reading` says how the text was got."""

    def __init__(self, pieces: Iterable[str], count: int = 0, reading: Reading | None = None) -> None:
        self.count, self.reading = count, reading or Reading()
        self._blocks = _whole_lines(pieces)
        self.head = next(self._blocks, "")
        self.waiting: deque[str] = deque()
        self.number = 1  # of the next line
        self.queue(self.head)

    def take(self) -> str:
        """Return the next line with its line end, or "" after the last."""
        if not self.waiting:
            self.queue(next(self._blocks, ""))
        if not self.waiting:
            return ""
        self.number += 1
        return self.waiting.popleft()

    def give_back(self, lines: list[str]) -> None:
        self.waiting.extendleft(reversed(lines))
        self.number -= len(lines)

    def take_block(self, size: int = 1) -> str:
        """Return many lines at once. The caller counts them, or queues them again."""
        block = "".join(self.waiting) or "".join(islice(self._blocks, size))
        self.waiting.clear()
        return block

    def queue(self, block: str) -> None:
        self.waiting.extend(io.StringIO(block, newline=""))


def open_text(path: Path, source: Source) -> Lines:
    """Look through a file once, keeping none of it, for its encoding and size; then start on its lines."""
    chosen = source.options.encoding and _codec(source.options.encoding)
    utf8 = codecs.getincrementaldecoder("utf-8")()
    head = not_utf8 = b""
    size = count = unbroken = 0
    for data in _unpacked(path, source.progress.part(0, 0.05)):
        if not head and not (head := data[:HEAD_BYTES]).startswith(_WIDE_MARKS):
            # UTF-16 without its mark passes for UTF-8, and the library misjudges its byte order in tables of numbers.
            chosen = chosen or _UNMARKED.get(tuple(map(bool, head[:8])))
            check_is_text(path.name, head, chosen or "latin-1")  # before a large file is gone through
        size, ends = size + len(data), _line_count(data)
        count, unbroken = count + ends, 0 if ends else unbroken + len(data)
        if unbroken > limits.LINE_BYTES:
            raise InputError(
                f"{path.name}, line {count + 1:,}, is longer than {limits.LINE_BYTES:,} characters, which is the "
                "limit. Save the table as CSV."
            )
        if not source.streamed:
            limits.check_bytes(path.name, max(size, path.stat().st_size), limits.TEXT_BYTES)
            limits.check_shape(path.name, count - 1, 1)
        try:
            if not not_utf8:
                utf8.decode(data, final=len(data) < BLOCK_BYTES)
        except UnicodeDecodeError:
            not_utf8 = data
    encoding, notes = _guess(not_utf8) if not_utf8 and not chosen else (chosen or "utf-8", ())
    check_is_text(path.name, head, encoding)
    reading = Reading("text", ReadOptions(encoding), notes=notes)
    return Lines(_decoded(path, encoding, source.progress.part(0.05, 1)), count, reading)


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(name)} is not a known encoding. Choose one of {', '.join(ENCODINGS)}.") from None
    return codecs.lookup(name).name


def _guess(not_utf8: bytes) -> tuple[str, tuple[Note, ...]]:
    """Return the encoding, with a note that shows a cell by which to check it."""
    import chardet

    # Without its first letters, as the library takes a header that starts with "BMI" for a bitmap's signature.
    sample = re.sub(rb"\A(?:[A-Z][A-Z]|ID3)+", b"", not_utf8)
    found = chardet.detect(sample, max_bytes=BLOCK_BYTES, include_encodings=_GUESSED, compat_names=False)
    encoding = codecs.lookup(found["encoding"] or "utf-8").name
    if encoding.startswith("utf"):
        return encoding, ()
    cells = re.split(r'[,;\t|"\r\n]', not_utf8.decode(encoding, "replace"))
    example = max([cell for cell in cells if not cell.isascii()][:20], key=lambda cell: len(cell.encode()) - len(cell))
    message = (
        f"The file does not say how its letters are encoded. It was read as {ENCODINGS.get(encoding, encoding)}, "
        f"which gives {quoted(example)}. If that looks wrong, choose another encoding (--encoding)."
    )
    # A Western word seldom has three accents, and "Ã" is what becomes of UTF-8 among other bytes.
    is_plain = encoding == "cp1252" and sum(not sign.isascii() for sign in example) < 3 and "Ã" not in example
    return encoding, (Note("encoding", message, warning=not is_plain),)


def _decoded(path: Path, encoding: str, progress: Progress) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for data in _unpacked(path, progress):
            yield decoder.decode(data)
            line += _line_count(data)
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += _line_count(error.object[: error.start])
        raise InputError(
            f"{path.name}, line {line:,}, is not {encoding} text. Choose another encoding (--encoding)."
        ) from error


def _whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Regroup text so that each block ends with a line end."""
    rest, started = "", False
    for piece in pieces:
        text = rest + piece
        if text and not started:
            text, started = text.lstrip("\ufeff"), True
        # A last "\r" waits, as it may be the first half of "\r\n".
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        rest = text[end:]
        if end:
            yield text[:end]
    if rest:
        yield rest + "\n"


def _unpacked(path: Path, progress: Progress) -> Iterator[bytes]:
    with unpacked(path) as (content, file):
        size = max(path.stat().st_size, 1)
        while data := content.read(BLOCK_BYTES):
            progress.update(file.tell() / size)
            yield data


def _line_count(data: bytes) -> int:
    signs = np.frombuffer(data, dtype=np.uint8)  # ten times as fast as bytes.count
    return int(np.count_nonzero(signs == ord("\n")) or np.count_nonzero(signs == ord("\r")))
