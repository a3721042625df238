"""Bringing back unsaved work after a crash, without ever touching the user's own file.

Each window keeps a folder with a copy of its project and, rewritten at every mark, its review. It holds a lock on that
folder, which the system lets go of when the process dies: a folder that can be locked was left by a crash.
"""

from __future__ import annotations

import json
import secrets
import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.project.conversion import schema_converter
from gpu_desktop.project.file import FORMAT, SUFFIX, load_project, save_project
from gpu_desktop.project.migration import review_from_format_1
from gpu_desktop.review.log import Review

_OFTEN_CHANGED = (
    "frozen_at",
    "own_share",
    "budget",
    "recall_target",
    "saves",
)  # kept beside the review, as they are quick to write


class Autosave:
    """One window's folder. Call it from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        """Claim the folder; raises `Timeout` if a running window has it."""
        self._folder = folder
        self._latest = folder / "latest.json"
        self._lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
        self._lock.acquire(timeout=0)
        self._copied: Study | None = None
        self._copy = ""

    @classmethod
    def start(cls, root: Path) -> Autosave:
        try:
            root.mkdir(parents=True, exist_ok=True, mode=0o700)
            return cls(root / secrets.token_hex(8))
        except OSError as error:
            raise InputError(f"Cannot keep recovery copies in {root}: {error.strerror}. Save often.") from error

    @classmethod
    def left_by_crashes(cls, root: Path) -> list[Autosave]:
        """Claim the folders with work that no running window holds, newest first."""
        found = []
        for latest in root.glob("*/latest.json"):
            try:
                recovery = cls(latest.parent)
            except Timeout:
                continue  # that window is still open
            found.append(recovery)
        return sorted(found, key=lambda recovery: recovery.written_at, reverse=True)

    @property
    def written_at(self) -> datetime:
        return datetime.fromtimestamp(self._latest.stat().st_mtime)

    def keep(self, study: Study, project_path: Path | None, progress: Progress = UNWATCHED) -> None:
        """Record unsaved work. The large copy is rewritten only if more than the review has changed."""
        self._folder.mkdir(exist_ok=True)
        if self._copied is None or not _same_but_for_review(study, self._copied):
            name = secrets.token_hex(4) + SUFFIX
            save_project(self._folder / name, study, progress)
            self._copied, self._copy = study, name
        latest = {
            "format": FORMAT,
            "copy": self._copy,
            "project_path": str(project_path) if project_path else None,
            "review": schema_converter().unstructure(study.review),
            **{name: getattr(study, name) for name in _OFTEN_CHANGED},
        }
        with atomic_write(self._latest) as draft:
            draft.write_text(json.dumps(latest), encoding="utf-8")
        for copy in self._folder.glob(f"*{SUFFIX}"):
            if copy.name != self._copy:
                with suppress(PermissionError):  # held by a virus scanner on Windows; the next call removes it
                    copy.unlink()

    def restore(self, progress: Progress = UNWATCHED) -> tuple[Study, Path | None]:
        """Return the work, and the project file that it belonged to if it had one."""
        try:
            latest = json.loads(self._latest.read_bytes())
            study = load_project(self._folder / latest["copy"], progress)
            if "format" not in latest:
                holder = study.ranking.dataset if study.ranking else study.dataset
                review = review_from_format_1(latest["review"], (study.ranking or holder).table, holder.id_column)
                latest |= {"review": review, "frozen_at": 0 if review["log"] else None}
            changed = {name: latest.get(name, getattr(study, name)) for name in _OFTEN_CHANGED}
            changed |= {
                "review": schema_converter().structure(latest["review"], Review),
                "saves": tuple(changed["saves"]),
            }
            study = replace(study, **changed)
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"The recovery copy in {self._folder} is damaged. Open your last saved project."
            ) from error
        return study, Path(latest["project_path"]) if latest["project_path"] else None

    def clear(self) -> None:
        """Forget the work, as it has been saved or given up."""
        self._copied = None
        self._latest.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)  # without latest.json, what remains is never offered

    def release(self) -> None:
        """Let go of the folder. Any work in it is offered at the next start."""
        self._lock.release()
        if not self._latest.exists():
            Path(self._lock.lock_file).unlink(missing_ok=True)


def _same_but_for_review(one: Study, other: Study) -> bool:
    return (
        (one.dataset, one.settings) == (other.dataset, other.settings)
        and one.ranking is other.ranking
        and one.comparison is other.comparison
    )
