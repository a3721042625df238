"""A file's bytes, taken out of any gzip, bzip2, xz or zip around them."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from gpu_desktop.base.errors import InputError, listed

ZIP = b"PK\x03\x04"
HEAD_BYTES = 4096
_COMPRESSIONS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
_DOCUMENT_PARTS = {"[content_types].xml", "mimetype", "xl/workbook.xml", "index/document.iwa"}
_ENCLOSURE = re.compile(
    r"(^|/)(__MACOSX/|\.|~\$|(read_?me|licen[cs]e|citations?|rights)\b[^/]*$)|(/|\.(pdf|xml|html?|md|png|jpg))$", re.I
)


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield the content, and the file itself, whose position shows how much is read. A workbook stays zipped."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            content: IO[bytes] = file
            if file.peek(4).startswith((ZIP, b"PK\x05\x06")):
                archive = stack.enter_context(ZipFile(file))
                if _DOCUMENT_PARTS.isdisjoint(name.lower() for name in archive.namelist()):
                    content = stack.enter_context(archive.open(_only_table(path.name, archive)))
                file.seek(0)
            start = content.read(8)
            content.seek(0)
            for signature, library in _COMPRESSIONS.items():
                if re.match(signature, start):
                    content = stack.enter_context(library.open(content))
            yield content, file
    except NotImplementedError as error:
        raise InputError(f"{path.name} is packed in a way that cannot be read here. Unpack it first.") from error
    except (BadZipFile, EOFError, UnicodeDecodeError, zlib.error, lzma.LZMAError, OSError) as error:
        raise _unreadable(path, error) from error


def head(path: Path) -> bytes:
    with unpacked(path) as (content, _):
        return content.read(HEAD_BYTES)


def check_is_file(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose a file in it.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Save the table to a file first.")
        path.open("rb").close()
    except OSError as error:
        raise _unreadable(path, error) from error


def _only_table(name: str, archive: ZipFile) -> ZipInfo:
    names = archive.namelist()
    tables = [member for member in names if not _ENCLOSURE.search(member)]
    if {"meta.xml", "occurrence.txt"} <= set(names):  # a Darwin Core archive, whose other files describe these records
        tables = ["occurrence.txt"]
    if not names:
        raise InputError(f"{name} is an empty zip archive. Choose a file that holds a table.")
    if len(tables) != 1:
        raise InputError(
            f"{name} is a zip archive that holds {listed(tables or names)}, not a single table. Unpack it, and choose "
            "the table."
        )
    if archive.getinfo(tables[0]).flag_bits & 1:
        raise InputError(f"{name} is a zip archive with a password. Unpack it first.")
    return archive.getinfo(tables[0])


def _unreadable(path: Path, error: Exception) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"There is no file {path}. Check its name and folder.")
    if isinstance(error, PermissionError):
        return InputError(f"Cannot read {path}: it is protected, or locked by another program. Close it there first.")
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"Cannot read {path}: {error.strerror.lower()}. Check the file and its drive.")
    return InputError(f"{path.name} is damaged or cut short. Download or copy it again.")
