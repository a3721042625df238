"""The `.gpuproj` file: a zip of `project.json` and the arrays that it names."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cattrs import BaseValidationError

from gpu_desktop.analysis.study import Study
from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.project.archive import Archive
from gpu_desktop.project.consistency import check_study
from gpu_desktop.project.conversion import study_from_plain, study_to_plain

SUFFIX = ".gpuproj"
FORMAT = 2
LARGEST_UNPACKED = 16 * 2**30
LARGEST_INDEX = 256 * 2**20
_INDEX = "project.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    BaseValidationError,
    ValueError,
    LookupError,
    AttributeError,
    TypeError,
    RuntimeError,  # zipfile's word for an encrypted member or an unknown compression
)


def save_project(
    target: Path, study: Study, progress: Progress = UNWATCHED, is_unchanged: Callable[[], bool] = lambda: True
) -> None:
    """Replace whatever is there. For a user's own file, see `saving.save_work`."""
    with (
        atomic_write(target, study.dataset.input_paths, is_unchanged=is_unchanged) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
    ):
        plain = study_to_plain(study, Archive(file, progress))
        index = {"format": FORMAT, "written_by": f"{NAME} {VERSION}", **plain}
        file.writestr(_INDEX, json.dumps(index, indent=1))
        _check_size(target, file)  # never write what could not be opened again


def load_project(path: Path, progress: Progress = UNWATCHED) -> Study:
    with _opened(path) as (file, index):
        study = study_from_plain(index, Archive(file, progress.stage("Opening the project")))
        check_study(study)
    return study


def last_save(path: Path) -> str | None:
    """Return the token of the save that wrote a file, without loading its tables."""
    with _opened(path) as (_, index):
        return next(reversed(index["study"]["saves"]), None)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    try:
        with zipfile.ZipFile(path) as file:
            _check_size(path, file)
            index = json.loads(file.read(_INDEX))
            _check_format(path, index)
            # Format 1 has no tokens, so its checksum stands in.
            index["study"].setdefault("saves", [f"{zlib.crc32(repr([each.CRC for each in file.filelist]).encode()):x}"])
            yield file, index
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Check the file, or open a copy.") from error
    except (*_DAMAGE, MemoryError) as error:
        raise InputError(
            f"{path.name} is damaged, or is not a {NAME} project. Open a backup, or copy the file here again."
        ) from error


def _check_size(path: Path, file: zipfile.ZipFile) -> None:
    """Go by the sizes that the zip declares: reading a member never yields more."""
    unpacked = sum(member.file_size for member in file.infolist())
    if unpacked > LARGEST_UNPACKED or file.getinfo(_INDEX).file_size > LARGEST_INDEX:
        raise InputError(
            f"{path.name} is too large for a project: it unpacks to {unpacked / 2**30:,.1f} GB (the limits are "
            f"{LARGEST_UNPACKED // 2**30} GB in all and {LARGEST_INDEX // 2**20} MB of settings and decisions). "
            "Use a smaller table."
        )


def _check_format(path: Path, index: Any) -> None:
    if index["format"] > FORMAT:
        raise InputError(
            f"{path.name} was saved by a newer version of {NAME} (format {index['format']}; this one reads up to "
            f"{FORMAT}). Install the newer version to open it."
        )
