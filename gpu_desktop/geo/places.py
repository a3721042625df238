"""Where rows are: their coordinates, the system that those are in, and the grid that they may form."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.geo.georeference import Bounds, Grid

if TYPE_CHECKING:
    from rasterio.crs import CRS

DEGREES = "EPSG:4326"
EARTH_RADIUS = 6_371_008.8  # the mean, in metres
MOST_CELLS = 25_000_000
_OFF_GRID = 0.05  # of a cell, as files round their coordinates


@dataclass(frozen=True, eq=False)
class Places:
    x: Floats  # NaN for a row without a place
    y: Floats
    crs: str | None = None
    declared_grid: Grid | None = None

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def is_placed(self) -> Mask:
        return np.isfinite(self.x) & np.isfinite(self.y)

    @cached_property
    def bounds(self) -> Bounds:
        if not self.is_placed.any():
            raise InputError("No row has both coordinates. Check which columns hold x and y.")
        x, y = self.x[self.is_placed], self.y[self.is_placed]
        return float(x.min()), float(y.min()), float(x.max()), float(y.max())

    @cached_property
    def in_degrees(self) -> bool:
        return self.crs == DEGREES or (self.crs is not None and bool(parse_crs(self.crs).is_geographic))

    @cached_property
    def metres_in_a_unit(self) -> float | None:
        """Along y. None if the coordinate system is not known."""
        if self.in_degrees:
            return float(np.radians(EARTH_RADIUS))
        return None if self.crs is None else float(parse_crs(self.crs).units_factor[1])

    @cached_property
    def grid(self) -> Grid | None:
        """The file's own grid, or the one whose cell centres these places are."""
        if self.declared_grid is not None:
            return self.declared_grid
        across, up = _lattice(self.x[self.is_placed]), _lattice(self.y[self.is_placed])
        if across is None or up is None or across[1] * up[1] > min(MOST_CELLS, 20 * len(self)):
            return None
        (step_x, width), (step_y, height), (left, _, _, top) = across, up, self.bounds
        return Grid(width, height, (step_x, 0.0, left - step_x / 2, 0.0, -step_y, top + step_y / 2))

    @cached_property
    def row_of_cell(self) -> Ints:
        """For each cell of `grid`, its row or -1; the last entry serves for the cell -1, outside the grid."""
        assert self.grid is not None
        rows = np.full(self.grid.width * self.grid.height + 1, -1, dtype=np.int32)
        rows[self.grid.cells(self.x, self.y)] = np.arange(len(self))
        rows[-1] = -1
        return rows

    def take(self, rows: np.ndarray) -> Places:
        return Places(self.x[rows], self.y[rows], self.crs, self.declared_grid)

    def within(self, bounds: Bounds) -> Mask:
        return (self.x >= bounds[0]) & (self.y >= bounds[1]) & (self.x <= bounds[2]) & (self.y <= bounds[3])

    def to(self, crs: str | None, progress: Progress = UNWATCHED) -> Places:
        """Project into another system. If either is not known, they are taken to be the same."""
        if crs is None or self.crs is None or same_crs(crs, self.crs):
            return self
        x, y, placed = np.full(len(self), np.nan), np.full(len(self), np.nan), np.flatnonzero(self.is_placed)
        for block in progress.over(blocks(len(placed), 50_000)):
            rows = placed[block]
            x[rows], y[rows] = _project(self.x[rows], self.y[rows], self.crs, crs)
        return Places(x, y, crs)

    def in_space(self) -> Floats:
        """Return points between which a straight line is the distance; see `along_the_ground`."""
        if not self.in_degrees:
            return np.column_stack([self.x, self.y]) * (self.metres_in_a_unit or 1.0)
        east, north = np.radians(self.x), np.radians(self.y)
        return EARTH_RADIUS * np.column_stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )

    def along_the_ground(self, straight: Floats) -> Floats:
        if not self.in_degrees:
            return straight
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(straight / (2 * EARTH_RADIUS), 1))


def parse_crs(text: str) -> CRS:
    """Take a code or WKT. GDAL's own parser of user input would also open files and web addresses."""
    from rasterio import Env
    from rasterio.crs import CRS

    code = text.strip().upper().removeprefix("EPSG:")
    try:
        with Env():
            return CRS.from_epsg(int(code)) if code.isdecimal() else CRS.from_wkt(text)
    except ValueError as error:
        raise InputError(f"{quoted(text)} is no known coordinate system. Give its code, such as EPSG:4326.") from error


def crs_name(crs: str) -> str:
    return parse_crs(crs).to_wkt().split('"')[1].replace("_", " ")


def same_crs(one: str, other: str) -> bool:
    """Programs spell one system in many ways, so compare what they compute."""
    if one == other:
        return True
    first, second = parse_crs(one), parse_crs(other)
    return bool(first == second or (_formula(first) and _formula(first) == _formula(second)))


def _formula(crs: CRS) -> dict[str, object]:
    """A shapefile's .prj leaves out a datum shift of nothing, which a GeoTIFF spells out."""
    return {name: value for name, value in crs.to_dict().items() if (name, value) != ("towgs84", "0,0,0,0,0,0,0")}


def bounds_text(bounds: Bounds) -> str:
    left, bottom, right, top = (f"{value:,.0f}" if abs(value) > 1000 else f"{value:.4g}" for value in bounds)
    return f"x {left} to {right}, y {bottom} to {top}"


def _project(x: Floats, y: Floats, source: str, target: str) -> Floats:
    """One point that a projection cannot hold fails the whole call, so halve until it is alone, and leave it out."""
    from rasterio._err import CPLE_BaseError, CPLE_NotSupportedError
    from rasterio.warp import transform

    try:
        projected = np.array(transform(parse_crs(source), parse_crs(target), x, y))
    except CPLE_NotSupportedError as error:
        raise InputError(
            f"{crs_name(source)} cannot be converted to {crs_name(target)}. Convert one in a GIS."
        ) from error
    except CPLE_BaseError:
        if len(x) == 1:
            return np.full((2, 1), np.nan)
        halves = slice(len(x) // 2), slice(len(x) // 2, None)
        return np.hstack([_project(x[half], y[half], source, target) for half in halves])
    return np.where(np.isfinite(projected), projected, np.nan)


def _lattice(values: Floats) -> tuple[float, int] | None:
    """Return the step and the count of evenly spaced lines that all values lie on."""
    distinct = np.unique(np.concatenate([np.unique(values[rows]) for rows in blocks(len(values), 100_000)] or [values]))
    if len(distinct) < 3:
        return None
    count = round(np.ptp(distinct) / np.median(np.diff(distinct)))
    steps = (distinct - distinct[0]) / (step := float(np.ptp(distinct) / count))
    return (step, count + 1) if np.abs(steps - steps.round()).max() < _OFF_GRID else None
