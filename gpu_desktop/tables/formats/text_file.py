"""A text file, gzipped or not, as blocks of whole lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables import limits
from gpu_desktop.tables.formats.encodings import WESTERN_FALLBACK, checked_encoding, evident_encoding, guess_encoding
from gpu_desktop.tables.options import Note

BLOCK_BYTES = 1 << 20  # some 20 ms of work, so the window never waits long for its turn
FORMATS = "Save the table as CSV, TSV, XLSX, XLS, ODS or ARFF."
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_DOCUMENT = re.compile(r"""\s*(%PDF-|\{\\rtf|<\?xml|<!doctype|<html|<table|(\[\s*)?\{\s*"[^"\n]*"\s*:)""", re.I)


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    lines: int
    notes: tuple[Note, ...] = ()
    errors: str = "strict"

    def blocks(self, progress: Progress) -> Iterator[str]:
        return whole_lines(self._decoded(progress))

    def _decoded(self, progress: Progress) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)(self.errors)
        line = 1
        try:
            for data in _unpacked(self.path, progress):
                yield decoder.decode(data)
                line += _line_count(data)
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += _line_count(error.object[: error.start])
            raise InputError(
                f"{self.path.name}, line {line:,}, is not {self.encoding} text. Choose another encoding (--encoding)."
            ) from error


def survey(path: Path, encoding: str | None, progress: Progress, streamed: bool = False) -> TextFile:
    """Look through a file once, keeping none of it, for its encoding and size. A streamed file may be of any size."""
    encoding = checked_encoding(encoding) if encoding else None
    if not streamed:
        limits.check_bytes(path.name, path.stat().st_size, limits.TEXT_BYTES)
    utf8 = codecs.getincrementaldecoder("utf-8")()
    evident, foreign, previous = None, b"", b""
    size = lines = unbroken = 0
    for data in _unpacked(path, progress):
        if not size:
            evident = evident_encoding(data[:4096])
            _check_is_text(path, data[:4096].decode(encoding or evident or "latin-1", "replace"))
        size += len(data)
        count = _line_count(data)
        lines += count
        unbroken = 0 if count else unbroken + len(data)
        if unbroken > limits.LINE_BYTES:
            raise InputError(
                f"{path.name}, line {lines + 1:,}, is longer than {limits.LINE_BYTES:,} characters, which is the "
                f"limit. {FORMATS}"
            )
        if not streamed:
            limits.check_bytes(path.name, size, limits.TEXT_BYTES)
            limits.check_shape(path.name, lines - 1, 1)
        if not foreign and not encoding and evident in (None, "utf-8"):
            try:
                utf8.decode(data)
            except UnicodeDecodeError:
                foreign = previous + data
            previous = data
    if not foreign and utf8.getstate()[0]:
        foreign = previous
    if not foreign:
        return TextFile(path, encoding or evident or "utf-8", lines)
    if evident or _is_partly_utf8(foreign):
        message = "The file mixes UTF-8 with another encoding, which was read as Windows-1252. Check its accents."
        return TextFile(path, "utf-8", lines, (Note("encoding", message, warning=True),), WESTERN_FALLBACK)
    encoding, note = guess_encoding(foreign)
    return TextFile(path, encoding, lines, (note,))


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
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


def split_lines(block: str) -> list[str]:
    """Split at the three usual line ends only, and keep them."""
    return io.StringIO(block, newline="").readlines()


def unreadable(path: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"There is no file {path}. Check its name and folder.")
    if isinstance(error, PermissionError):
        return InputError(f"Cannot read {path}: it is protected, or locked by another program. Close it there first.")
    return InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}. Check the file and its drive.")


def _unpacked(path: Path, progress: Progress) -> Iterator[bytes]:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            while data := stream.read(BLOCK_BYTES):
                progress.update(file.tell() / max(size, 1))
                yield data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is damaged or cut short. Download or copy it again.") from error
    except OSError as error:
        raise unreadable(path, error) from error


def _line_count(data: bytes) -> int:
    signs = np.frombuffer(data, dtype=np.uint8)  # ten times as fast as bytes.count
    return int(np.count_nonzero(signs == ord("\n")) or np.count_nonzero(signs == ord("\r")))


def _check_is_text(path: Path, head: str) -> None:
    if len(_CONTROL.findall(head)) > len(head) / 50 or head.count("\0") > len(head) / 2:
        raise InputError(f"{path.name} is not a table of a known format. If it is an archive, unpack it. {FORMATS}")
    if _DOCUMENT.match(head.lstrip("\ufeff")):
        raise InputError(f"{path.name} is a document (web page, XML, JSON or PDF), not a plain table. {FORMATS}")


def _is_partly_utf8(block: bytes) -> bool:
    """Tell whether a fair share of the foreign lines are sound UTF-8, which hardly happens by chance."""
    lines = [line.decode("utf-8", "replace") for line in block.splitlines() if not line.isascii()]
    return sum("\ufffd" not in line for line in lines) >= max(len(lines) / 3, 1)
