"""Writing a file so that a failure at any moment leaves the old one whole."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gpu_desktop.base.errors import InputError


def check_target(target: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a target that cannot or must not be written, before any work is spent on it."""
    try:
        if target.is_dir():
            raise InputError(f"{target} is a folder. Add a file name.")
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {target}: its folder does not exist. Create it, or choose another.")
        if not target.exists():
            if not os.access(target.parent, os.W_OK):
                raise PermissionError(errno.EACCES, "Permission denied")
            return
        if any(source is not None and source.exists() and target.samefile(source) for source in inputs):
            raise InputError(f"{target} is one of the input files, which are never overwritten. Choose another name.")
        if not target.is_file():
            raise InputError(f"{target} is not an ordinary file. Choose another name.")
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "Permission denied")
    except OSError as error:
        raise _write_error(target, error) from error


@contextmanager
def atomic_write(target: Path, inputs: Iterable[Path | None] = ()) -> Iterator[Path]:
    """Yield a path beside `target` to write to; it replaces `target` only once it is complete and on disk."""
    check_target(target, inputs)
    final = target.resolve()  # a link is written through, not replaced
    draft = final.with_name(f".{secrets.token_hex(6)}.part{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if final.exists():
                shutil.copymode(final, draft)
            _rename(draft, final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _write_error(target, error) from error


def _rename(draft: Path, final: Path) -> None:
    """On Windows a virus scanner or a sync client often holds a new file for a moment, so try a few times."""
    for pause in (0.05, 0.1, 0.2, 0.4) if os.name == "nt" else ():
        try:
            draft.replace(final)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    draft.replace(final)


def _write_error(target: Path, error: OSError) -> InputError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        advice = "the disk is full. Free some space, or choose another drive."
    elif isinstance(error, PermissionError):
        advice = "it is open in another program, or protected. Close it there, or choose another name or folder."
    else:
        advice = f"{(error.strerror or str(error)).lower()}. Choose another name or folder."
    return InputError(f"Cannot write {target}: {advice} Nothing was changed.")
