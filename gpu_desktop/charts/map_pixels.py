"""A map's colours, pixel by pixel. On a grid the work grows with the pixels, not with the cells."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.base.arrays import Ints
from gpu_desktop.charts.map_view import Viewport, main_bounds
from gpu_desktop.geo.georeference import Bounds
from gpu_desktop.geo.places import Places

# Evenly spaced along the colour scale, which so spends most of its colours on the top of the list.
DEPTHS = (1.0, 0.5, 0.25, 0.1, 0.05, 0.01, 0.0)
HATCH = "#e8e8e8"
_HATCH_EVERY = 5
_LARGEST_DOT = 4


@dataclass(frozen=True, eq=False)
class Surface:
    """A scene made ready for drawing at any zoom."""

    scene: Scene
    places: Places  # the scene's, but kept together where they straddle the date line
    bounds: Bounds
    levels: Ints  # each row's place on the colour scale
    rising: Ints  # the rows with a place, by level: where several share a pixel, the best is on top
    row_of_cell: Ints | None  # its last entry, -1, serves for outside the grid

    @classmethod
    def of(cls, scene: Scene) -> Surface:
        places, levels = _together(scene.places), _levels(scene)
        rising = np.argsort(levels, kind="stable").astype(np.int32)
        rising, row_of_cell = rising[places.is_placed[rising]], None
        if (grid := places.grid) is not None:
            row_of_cell = np.full(grid.width * grid.height + 1, -1, dtype=np.int32)
            row_of_cell[grid.cells(places.x, places.y)[rising]] = rising
            row_of_cell[-1] = -1
        return cls(scene, places, main_bounds(places), levels, rising, row_of_cell)

    def whole(self, width: int, height: int) -> Viewport:
        return Viewport.around(self.bounds, self.places.in_degrees, width, height)

    def picture(self, view: Viewport, scale: float, hatched: bool) -> tuple[Ints, Ints]:
        """Return each pixel's row or -1, and its RGBA bytes, with `scale` of them to a pixel of the view."""
        rows = self._rows(view.finer(scale), scale)
        pixels = colour_scale().view(np.uint32).ravel()[self.levels[rows]]
        if hatched and self.scene.outside is not None:
            diagonals = np.add.outer(*(np.arange(size, dtype=np.int16) for size in rows.shape))
            stripes = diagonals % round(_HATCH_EVERY * scale) < 1.5 * scale
            pixels[self.scene.outside[rows] & stripes] = np.frombuffer(bytes.fromhex(f"{HATCH[1:]}ff"), np.uint32)
        pixels[rows < 0] = 0
        return rows, pixels.view(np.uint8).reshape(*rows.shape, 4)

    def _rows(self, view: Viewport, scale: float) -> Ints:
        places = self.places
        if places.grid is not None and self.row_of_cell is not None:
            x, y = view.place(np.arange(view.width) + 0.5, np.arange(view.height) + 0.5)
            return self.row_of_cell[places.grid.cells(x[None, :], y[:, None])]
        across, down = view.pixel(places.x, places.y)
        seen = self.rising[view.shows(across, down)[self.rising]]
        radius = int(min(0.55 * np.sqrt(view.width * view.height / max(len(seen), 1)), _LARGEST_DOT * scale))
        rows = np.full((view.height + 2 * radius, view.width + 2 * radius), -1, dtype=np.int32)
        dy, dx = np.nonzero(np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius + 0.3)
        corners = down[seen].astype(int) * rows.shape[1] + across[seen].astype(int)
        rows.ravel()[(corners[:, None] + dy * rows.shape[1] + dx).ravel()] = np.repeat(seen, len(dx))
        return rows[radius : radius + view.height, radius : radius + view.width]


@cache
def colour_scale() -> Ints:
    """Viridis as 256 rows of RGBA, which reads the same for colour-blind eyes and in grey."""
    from matplotlib import colormaps

    return colormaps["viridis"](np.arange(256), bytes=True)


def _levels(scene: Scene) -> Ints:
    """Colour by rank among the candidates, as the scores of different methods share no scale."""
    sample = scene.scores[scene.listed[:: len(scene.listed) // 50_000 + 1]] if len(scene.listed) else scene.scores
    depths = np.interp(np.linspace(0, len(DEPTHS) - 1, 257), range(len(DEPTHS)), DEPTHS)[1:-1]
    cuts = np.quantile(sample, 1 - depths)
    return np.searchsorted(cuts, scene.scores).astype(np.uint8)


def _together(places: Places) -> Places:
    if places.grid is not None or not places.in_degrees:
        return places
    x = places.x[places.is_placed]
    return replace(places, x=places.x % 360) if np.ptp(x % 360) + 1e-6 < np.ptp(x) else places
