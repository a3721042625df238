"""Which part of the ground a map shows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.geo.georeference import Bounds
from gpu_desktop.geo.places import Places

_MARGIN = 1.06


@dataclass(frozen=True)
class Viewport:
    """What a picture of `width` by `height` pixels shows. North is up."""

    x: float  # the centre
    y: float
    unit: float  # of y, in a pixel
    stretch: float  # how many times as much of x a pixel holds: degrees of longitude are the shorter
    width: int
    height: int

    @classmethod
    def around(cls, bounds: Bounds, in_degrees: bool, width: int, height: int) -> Viewport:
        left, bottom, right, top = bounds
        stretch = 1 / max(float(np.cos(np.radians((bottom + top) / 2))), 0.1) if in_degrees else 1.0
        unit = _MARGIN * max((right - left) / stretch / width, (top - bottom) / height) or 1 / width
        return cls((left + right) / 2, (bottom + top) / 2, unit, stretch, width, height)

    def pixel(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return (x - self.x) / (self.unit * self.stretch) + self.width / 2, (self.y - y) / self.unit + self.height / 2

    def place(self, across: np.ndarray, down: np.ndarray) -> tuple[Floats, Floats]:
        east, south = across - self.width / 2, down - self.height / 2
        return self.x + east * self.unit * self.stretch, self.y - south * self.unit

    def rectangles(self, boxes: Floats) -> Floats:
        """Turn rows of least and greatest x and y into left, top, right and bottom pixels."""
        return np.column_stack([*self.pixel(boxes[:, 0], boxes[:, 3]), *self.pixel(boxes[:, 2], boxes[:, 1])])

    def shows(self, across: Floats, down: Floats) -> np.ndarray:
        return (across >= 0) & (across < self.width) & (down >= 0) & (down < self.height)

    def panned(self, across: float, down: float) -> Viewport:
        return replace(self, x=self.x - across * self.unit * self.stretch, y=self.y + down * self.unit)

    def zoomed(self, factor: float, across: float, down: float) -> Viewport:
        """Magnify, keeping what is under one pixel where it is."""
        east, south = across - self.width / 2, down - self.height / 2
        return replace(self.panned(-east, -south), unit=self.unit / factor).panned(east, south)

    def finer(self, scale: float) -> Viewport:
        """The same ground with `scale` times as many pixels a side."""
        return replace(self, unit=self.unit / scale, width=round(self.width * scale), height=round(self.height * scale))


def main_bounds(places: Places) -> Bounds:
    """Leave out a few strays, such as a point at 0, 0, which would shrink all else to a dot."""
    left, bottom, right, top = places.bounds
    if places.grid is not None:
        across, up = np.array(places.grid.cell_size) / 2
        return left - across, bottom - up, right + across, top + up
    points = np.column_stack([places.x, places.y])[places.is_placed]
    low, high = np.quantile(points[:: -(-len(points) // 50_000)], (0.02, 0.98), axis=0)
    near = points[(np.abs(points - (low + high) / 2) <= 2 * (high - low).max()).all(axis=1)]
    return (*near.min(axis=0).tolist(), *near.max(axis=0).tolist())


def scale_bar(places: Places, view: Viewport) -> tuple[float, str]:
    """Return the length in pixels of a round distance from west to east at the centre, and its name."""
    in_a_pixel = view.unit * (places.metres_in_a_unit or 1)
    if places.in_degrees:
        in_a_pixel *= view.stretch * max(float(np.cos(np.radians(view.y))), 0.01)
    longest = min(view.width / 4, 120) * in_a_pixel
    power = 10 ** np.floor(np.log10(longest))
    length = float(max(step * power for step in (1, 2, 5) if step * power <= longest * 1.0001))
    if places.metres_in_a_unit is None:
        return length / in_a_pixel, f"{length:,.10g} units"
    return length / in_a_pixel, f"{length / 1000:,.10g} km" if length >= 1000 else f"{length:.10g} m"
