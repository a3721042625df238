"""A grid of blocks for holding rows out by place, sized from how the known positives clump."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist, pdist

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.features.training import TrainingSet

_GAPS = (0.02, 0.1)  # the narrowest and the widest, as shares of the area's width
_GAPS_IN_A_BLOCK = 2.5
_FULLEST_BLOCK = 0.6  # of the known positives, or of the unlabeled rows
_MOST_HALVINGS = 20
_SAMPLE = 1000
_METRES_IN_A_DEGREE = 111_195.0
_SIDE = 2**30  # blocks are numbered as if the grid had this many columns and rows


@dataclass(frozen=True, eq=False)
class Blocks:
    """The blocks that hold a row, as plain geometry in the table's own coordinates."""

    boxes: Floats  # xmin, ymin, xmax, ymax
    folds: Ints  # blocks of one fold were held out together
    size: float  # in the units of y
    gap: float
    metres: float | None  # in such a unit, if the coordinate system is known


@dataclass(frozen=True)
class Grid:
    """Lengths are in the units of y. In degrees, blocks are square at the middle latitude."""

    left: float
    bottom: float
    size: float
    gap: float
    degrees: bool
    x_scale: float  # the length of a unit of x
    seam: float  # the longitude at which the globe is cut open
    halvings: int = 0

    def halved(self) -> Grid:
        return replace(self, size=self.size / 2, gap=self.gap / 2, halvings=self.halvings + 1)

    def unhalved(self) -> Grid:
        return replace(self, size=self.size * 2**self.halvings, gap=self.gap * 2**self.halvings, halvings=0)

    def flattened(self, places: Floats) -> Floats:
        x = (places[:, 0] - self.seam) % 360 + self.seam if self.degrees else places[:, 0]
        return np.column_stack([x * self.x_scale, places[:, 1]])

    def blocks_of(self, places: Floats) -> Ints:
        """Return each place's block, or -1 where it is missing."""
        cells = np.floor((self.flattened(places) - (self.left, self.bottom)) / self.size)
        column, row = (np.nan_to_num(cells) + _SIDE // 2).clip(0, _SIDE - 1).astype(np.int64).T
        return np.where(np.isnan(cells).any(axis=1), -1, column * _SIDE + row)

    def blocks_near(self, places: Floats) -> Iterator[Ints]:
        """Yield the blocks at the corners of the gap around each place. No other block can lie within it."""
        x_gaps = np.full(len(places), self.gap)
        if self.degrees:  # the meridians draw together toward the poles
            x_gaps = np.minimum(x_gaps / np.cos(np.radians(places[:, 1])).clip(1e-9), self.size / self.x_scale / 2)
        for east, north in product((-1, 1), repeat=2):
            yield self.blocks_of(np.column_stack([places[:, 0] + east * x_gaps, places[:, 1] + north * self.gap]))

    def outlines(self, blocks: Ints, folds: Ints, metres: float | None) -> Blocks:
        corners = (np.column_stack(np.divmod(blocks, _SIDE)) - _SIDE // 2) * self.size + (self.left, self.bottom)
        boxes = np.hstack([corners, corners + self.size]) / (self.x_scale, 1, self.x_scale, 1)
        return Blocks(boxes, folds, self.size, self.gap, _METRES_IN_A_DEGREE if self.degrees else metres)


def plan_grid(training: TrainingSet) -> Grid | None:
    """Return None if the known positives or the unlabeled rows have too few different places to be split by them."""
    if training.places is None:
        return None
    placed = np.isfinite(training.places.sum(axis=1))
    rows = training.sample_rows(_SAMPLE, _SAMPLE, 0, among=placed)
    places, sides = training.places[rows], (training.known[rows], training.unlabeled[rows])
    if min(side.sum() for side in sides) < 3:
        return None
    x_scale = max(float(np.cos(np.radians(np.median(places[:, 1])))), 0.05) if training.degrees else 1.0
    grid = Grid(0, 0, 1, 0, training.degrees, x_scale, _seam(places[:, 0]))
    flat = grid.flattened(places)
    low, high = np.quantile(flat, (0.01, 0.99), axis=0)  # a stray point must not stretch the area
    width = float(max(np.sqrt(np.prod(high - low)), (high - low).max() / 4))
    if not width:
        return None
    gap = _clump_width(flat[sides[0]], flat[sides[1]], width * np.linspace(*_GAPS, 17))
    grid = replace(grid, left=float(low[0]), bottom=float(low[1]), size=_GAPS_IN_A_BLOCK * gap, gap=gap)
    for _ in range(_MOST_HALVINGS):
        if all(_is_spread(grid.blocks_of(places[side])) for side in sides):
            return grid
        grid = grid.halved()
    return None


def _seam(longitudes: Floats) -> float:
    """Cut at Greenwich where that keeps the places closer together, as it does around the Pacific."""
    return (
        0.0 if np.ptp(longitudes % 360) + 1e-6 < np.ptp((longitudes + 180) % 360) or longitudes.min() >= 180 else -180.0
    )


def _clump_width(known: Floats, others: Floats, distances: Floats) -> float:
    """Return the distance that holds nearly all the surplus of close pairs of known positives.

    The surplus is Diggle and Chetwynd's difference of K functions: pairs of known rows, less mixed pairs.
    """
    own, mixed = (
        np.searchsorted(np.sort(pairs), distances) / len(pairs)
        for pairs in (pdist(known), cdist(known, others).ravel())
    )
    surplus = own - mixed
    return float(distances[np.argmax(surplus >= 0.95 * surplus.max())])


def _is_spread(blocks: Ints) -> bool:
    fullest = np.unique(blocks, return_counts=True)[1].max()
    return bool(fullest <= min(_FULLEST_BLOCK * len(blocks), len(blocks) - 2))
