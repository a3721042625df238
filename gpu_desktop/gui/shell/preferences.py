"""What is remembered between starts, and the folder that holds it with the log and the recovery files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QStandardPaths

from gpu_desktop.base.about import account_name

MOST_RECENT = 8
_stand_ins: list[Path] = []


def state_folder() -> Path:
    if _stand_ins:
        return _stand_ins[-1]
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "gpu-desktop"


@contextmanager
def state_kept_in(folder: Path) -> Iterator[None]:
    """Leave the user's own settings, log and recovery files alone, and use `folder` instead."""
    _stand_ins.append(folder)
    try:
        yield
    finally:
        _stand_ins.pop()


def recall(key: str, default: Any) -> Any:
    """Return what was remembered under `key`, as the type of `default`."""
    return _settings().value(key, default, type(default))


def remember(key: str, value: Any) -> None:
    _settings().setValue(key, value)


def recent_files() -> list[Path]:
    return [Path(text) for text in recall("recent", [])]


def add_recent(path: Path) -> None:
    path = path.absolute()
    _keep_recent([path, *(other for other in recent_files() if other != path)])


def clear_recent() -> None:
    _keep_recent([])


def _keep_recent(paths: list[Path]) -> None:
    remember("recent", [str(path) for path in paths[:MOST_RECENT]])


def _settings() -> QSettings:
    return QSettings(str(state_folder() / "settings.ini"), QSettings.Format.IniFormat)


def reviewer_name() -> str:
    """The name that goes with each decision: the one that the user gave, or else the account's."""
    return recall("reviewer", "") or account_name()
