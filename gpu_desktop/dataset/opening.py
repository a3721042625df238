"""From files to a dataset of which the user has said nothing yet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions.frame import Frame
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.stacking import SOURCE_COLUMN, combine
from gpu_desktop.geo.rasters import raster_driver
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.options import GUESS_ALL, ReadOptions
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import Table


def split_off_layers(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """Tables go one below the other. Beside a raster, which gives the rows, all further files are layers."""
    first = next((path for path in paths if path.is_file() and raster_driver(path)), None)
    return (list(paths), []) if first is None else ([first], [path for path in paths if path != first])


def dataset_of(
    tables: Sequence[Table], merge: bool = False, options: ReadOptions = GUESS_ALL, progress: Progress = UNWATCHED
) -> Dataset:
    table, stack = combine(tables, merge, progress.part(0, 0.3))
    specs = guess_columns(table, options, progress.part(0.3, 1))
    if stack is not None:  # which export a record came in tells of the search, not of the record
        specs = tuple(replace(spec, role=Role.CARRIED) if spec.name == SOURCE_COLUMN else spec for spec in specs)
    return Dataset(table, specs, stack=stack)


def read_frame(path: Path, options: ReadOptions, progress: Progress) -> Frame:
    table = read_table(path, options, progress.part(0, 0.7))
    return Frame(table, guess_columns(table, options, progress.part(0.7, 1)))
