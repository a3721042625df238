"""Writing a file so that a failure at any moment leaves the old one whole."""

import errno
import os
import secrets
import shutil
import signal
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gpu_desktop.base.errors import InputError

_ABANDONED_SECONDS = 3600
_drafts: set[Path] = set()


class FileChangedError(Exception):
    """The target was written by someone else while its draft was."""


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


def file_state(path: Path) -> object:
    """Return something that changes whenever the file does; None if there is no file."""
    try:
        about = path.stat()
    except FileNotFoundError:
        return None
    return about.st_ino, about.st_size, about.st_mtime_ns


@contextmanager
def atomic_write(
    target: Path,
    inputs: Iterable[Path | None] = (),
    like: Path | None = None,
    is_unchanged: Callable[[], bool] = lambda: True,
) -> Iterator[Path]:
    """Yield a path beside `target` to write to; it replaces `target` only once it is complete and on disk.

    From the start it is no more open to others than `target`, or `like`.
    """
    check_target(target, inputs)
    final = target.resolve()  # a link is written through, not replaced
    draft, like = final.with_name(f".{secrets.token_hex(6)}.part{target.suffix}"), like or final
    _drafts.add(draft)
    try:
        _remove_abandoned_drafts(final.parent)
        draft.touch(stat.S_IMODE(like.stat().st_mode) | stat.S_IWUSR if like.exists() else 0o666, exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):  # this only gives back what the umask took, and some network shares refuse it
                shutil.copymode(like, draft)
            if not is_unchanged():
                raise FileChangedError
            _rename(draft, final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _write_error(target, error) from error
    finally:
        _drafts.discard(draft)


def remove_drafts_on_termination() -> None:
    """A signal ends the process without unwinding it, which would leave hidden copies of the user's data."""

    def terminate(number: int, _: object) -> None:
        for draft in list(_drafts):
            with suppress(OSError):  # the next write to its folder takes it for abandoned
                draft.unlink()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) is signal.SIG_DFL:  # nohup has it ignored
            signal.signal(number, terminate)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed outright, or lost its power."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.part*"):
        with suppress(OSError):  # it is another user's, or has just gone
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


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
