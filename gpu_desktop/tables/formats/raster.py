"""A raster as a table, with a row for each cell that has data."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gpu_desktop.base.errors import InputError
from gpu_desktop.geo.georeference import Georeference
from gpu_desktop.geo.places import MOST_CELLS
from gpu_desktop.geo.rasters import Raster, raster_driver
from gpu_desktop.tables.cells import distinct_names
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.formats.gis_columns import band_columns, band_spec, number_column
from gpu_desktop.tables.limits import check_shape
from gpu_desktop.tables.options import Note, Reading, ReadOptions
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table


def _read(path: Path, source: Source) -> Iterator[Table]:
    raster, progress = Raster.open(path), source.progress
    grid = raster.grid
    if grid.width * grid.height > MOST_CELLS:
        raise InputError(
            f"{path.name} has {grid.width:,} by {grid.height:,} cells, and a table may have {MOST_CELLS:,}. Clip or "
            "resample it in a GIS, or open a coarser raster and add this one as a layer (--layer)."
        )
    check_shape(path.name, min(grid.width * grid.height, 1_000_000), len(raster.bands))
    has_data = np.zeros(grid.width * grid.height, dtype=bool)
    for band in progress.part(0, 0.3).over(raster.bands):
        has_data |= ~np.isnan(raster.read(band, progress.quiet()))
    cells = np.flatnonzero(has_data)
    if not len(cells):
        raise InputError(f"{path.name} has no data in any cell. Check its no-data value in a GIS.")
    check_shape(path.name, len(cells), len(raster.bands) + 2)
    notes = [Note("no-data", f"Cells without data, left out: {len(has_data) - len(cells):,}.")] * (not has_data.all())
    *names, x, y = distinct_names([*(band.name for band in raster.bands), "x", "y"])
    centres = grid.points(cells % grid.width + 0.5, cells // grid.width + 0.5)
    columns = [number_column(name, values.round(9)) for name, values in zip((x, y), centres, strict=True)]
    columns += band_columns(raster, names, cells, notes, progress.part(0.3, 1))
    declared = [ColumnSpec(name, Kind.NUMBER, Role.CARRIED, decimal=".") for name in (x, y)]
    declared += map(band_spec, names, raster.bands)
    where = Georeference(x, y, raster.crs, grid)
    reading = Reading(
        "raster", ReadOptions(decimal="."), notes=tuple(notes), declared=tuple(declared), georeference=where
    )
    yield Table(source.name, tuple(columns), path, reading)


FORMAT = Format[Path]((".tif", ".tiff", ".asc"), lambda path: raster_driver(path) is not None, _read)
