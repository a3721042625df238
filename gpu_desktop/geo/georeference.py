"""What a GIS file says of where its rows are. The window loads this before numpy."""

from __future__ import annotations

from dataclasses import dataclass
from math import hypot
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from gpu_desktop.base.arrays import Floats, Ints

Bounds = tuple[float, float, float, float]  # least x and y, then greatest
_POINTS_AT_ONCE = 50_000  # so many stay in the processor's cache


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    transform: tuple[float, ...]  # x = a column + b row + c, and y = d column + e row + f, at a cell's corner

    @property
    def cell_size(self) -> tuple[float, float]:
        a, b, _, d, e, _ = self.transform
        return hypot(a, d), hypot(b, e)

    @property
    def bounds(self) -> Bounds:
        a, b, c, d, e, f = self.transform
        corners = [(column, row) for column in (0, self.width) for row in (0, self.height)]
        x, y = (
            [a * column + b * row + c for column, row in corners],
            [d * column + e * row + f for column, row in corners],
        )
        return min(x), min(y), max(x), max(y)

    def points(self, columns: np.ndarray, rows: np.ndarray) -> tuple[Floats, Floats]:
        a, b, c, d, e, f = self.transform
        return a * columns + b * rows + c, d * columns + e * rows + f

    def cells(self, x: Floats, y: Floats) -> Ints:
        """Number the cell that holds each point, row by row; -1 outside the grid."""
        import numpy as np

        a, b, c, d, e, f = self.transform
        x, y = np.broadcast_arrays(x, y)
        cells, step = np.empty(x.shape, dtype=np.int64), max(_POINTS_AT_ONCE * len(x) // max(x.size, 1), 1)
        with np.errstate(invalid="ignore"):
            for start in range(0, len(x), step):
                east, north = x[start : start + step] - c, y[start : start + step] - f
                columns = np.floor((e * east - b * north) / (a * e - b * d))
                rows = np.floor((a * north - d * east) / (a * e - b * d))
                inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
                cells[start : start + step] = np.where(inside, rows * self.width + columns, -1)
        return cells


@dataclass(frozen=True)
class Georeference:
    """What a GIS file says of the table that was read from it."""

    x: str  # the columns
    y: str
    crs: str | None  # as WKT, or a code such as EPSG:3067
    grid: Grid | None = None
    shape: str | None = None  # the column that holds lines or polygons, as WKT
