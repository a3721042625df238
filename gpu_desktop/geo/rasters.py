"""GeoTIFF and ESRI ASCII grids, through rasterio. No other driver is allowed, as some would follow links."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.geo.georeference import Grid
from gpu_desktop.geo.places import parse_crs

_SIGNATURES = {
    "GTiff": re.compile(rb"II[*+]\0|MM\0[*+]"),
    "AAIGrid": re.compile(rb"\s*ncols\s+\d+\s+nrows\s", re.IGNORECASE),
}
_CELLS_AT_ONCE = 2_000_000
_NO_DATA_BEYOND = 1e38  # the ends of float32, which many files use without saying so


def raster_driver(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(4096)
    return next((driver for driver, signature in _SIGNATURES.items() if signature.match(head)), None)


@dataclass(frozen=True)
class Band:
    index: int  # from 1
    name: str
    is_classes: bool  # it has a colour table
    no_data: float | None
    scale: float
    offset: float


@dataclass(frozen=True)
class Raster:
    path: Path
    driver: str
    grid: Grid
    crs: str | None
    bands: tuple[Band, ...]

    @classmethod
    def open(cls, path: Path) -> Raster:
        driver = raster_driver(path)
        assert driver is not None
        with _opened(path, driver) as file:
            if file.transform.is_identity:
                raise InputError(
                    f"{path.name} does not say where it lies. Export it from your GIS as a GeoTIFF, "
                    "or put its .tfw file beside it."
                )
            if any(kind.startswith("complex") for kind in file.dtypes):
                raise InputError(f"{path.name} holds complex numbers. Export their amplitude from your GIS.")
            meanings = [meaning.name for meaning in file.colorinterp]
            names = [name or f"{path.stem} {at}" for at, name in enumerate(file.descriptions, 1)]
            bands = tuple(
                Band(at + 1, name, meanings[at] == "palette", file.nodatavals[at], file.scales[at], file.offsets[at])
                for at, name in enumerate(names if file.count > 1 else [path.stem])
                if meanings[at] != "alpha"
            )
            grid = Grid(file.width, file.height, tuple(file.transform)[:6])
            return cls(path, driver, grid, file.crs.to_wkt() if file.crs else None, bands)

    def read(self, band: Band, progress: Progress, cells: Ints | None = None) -> Floats:
        """Return the values of all cells, row by row, or of the numbered ones. No data, and the cell -1, are NaN."""
        from rasterio.windows import Window

        width = self.grid.width
        # Mask and overview files beside a raster are opened by any driver, so they are not looked for.
        with _opened(self.path, self.driver, GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR") as file:
            kind = np.promote_types(file.dtypes[band.index - 1], np.float32)
            values = np.full(width * self.grid.height if cells is None else len(cells), np.nan, dtype=kind)
            for rows in progress.over(blocks(self.grid.height, max(_CELLS_AT_ONCE // width, 1))):
                first, end = rows.start * width, rows.stop * width
                wanted = np.arange(first, end) if cells is None else np.flatnonzero((cells >= first) & (cells < end))
                if len(wanted):
                    window = Window(0, rows.start, width, rows.stop - rows.start)
                    strip = file.read(band.index, window=window, masked=True).astype(kind).filled(np.nan).ravel()
                    values[wanted] = strip if cells is None else strip[cells[wanted] - first]
        values[~(np.abs(values) < _NO_DATA_BEYOND) | (values == band.no_data)] = np.nan
        return values if (band.scale, band.offset) == (1, 0) else (values * band.scale + band.offset).astype(kind)


def write_raster(path: Path, grid: Grid, crs: str | None, cells: Ints, bands: Mapping[str, Floats]) -> None:
    """Write a GeoTIFF with these values in the numbered cells, and no data elsewhere."""
    import rasterio

    profile = {"width": grid.width, "height": grid.height, "count": len(bands), "dtype": "float32", "nodata": np.nan}
    where = {"crs": crs and parse_crs(crs), "transform": rasterio.Affine(*grid.transform)}
    # Written in memory first: GDAL can close a file on a full disk without raising an error.
    with rasterio.MemoryFile() as memory:
        with memory.open(driver="GTiff", compress="deflate", zlevel=1, interleave="band", **profile, **where) as file:
            for index, (name, values) in enumerate(bands.items(), 1):
                band = np.full(grid.width * grid.height, np.nan, dtype=np.float32)
                band[cells] = values
                file.write(band.reshape(grid.height, grid.width), index)
                file.set_band_description(index, name)
        path.write_bytes(memory.getbuffer())


@contextmanager
def _opened(path: Path, driver: str, **options: str) -> Iterator[Any]:
    import rasterio
    from rasterio.errors import NotGeoreferencedWarning, RasterioError

    try:
        with rasterio.Env(GDAL_CACHEMAX=64, **options), warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)  # refused in our own words
            with rasterio.open(path.absolute(), driver=driver) as file:
                yield file
    except RasterioError as error:
        raise InputError(f"{path.name} is damaged or cut short. Copy or export it again.") from error
