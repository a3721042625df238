"""A file on its way to a table, and what a format must offer to read it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.table import Table

Content = TypeVar("Content")


@dataclass(frozen=True)
class Source:
    name: str
    path: Path | None
    options: ReadOptions
    progress: Progress
    streamed: bool = False  # may come as many tables of bounded size, so the file may be of any length


@dataclass(frozen=True)
class Format(Generic[Content]):
    """The content is a file's `Path`, or for a format of plain text its `Lines`."""

    suffixes: tuple[str, ...]  # for file dialogs only: a file is known by its content
    recognises: Callable[[Content], bool]
    read: Callable[[Content, Source], Iterator[Table]]  # yields one table, unless the source is streamed
