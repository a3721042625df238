"""A file on its way to a table: what every format's reader is given."""

from dataclasses import dataclass
from pathlib import Path

from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.options import ReadOptions


@dataclass(frozen=True)
class Source:
    name: str
    path: Path | None
    options: ReadOptions
    progress: Progress
    streamed: bool = False  # read as many tables of bounded size, so the file may be of any length
