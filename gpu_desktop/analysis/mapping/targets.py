"""Neighbouring top rows as one target, so that the top of the list is not one hillside many times over."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.geo.places import Places

_GROUPED = (100, 50_000)  # the fewest and the most top rows
_REACH = 2.3  # in cells, or in the usual distance between rows: one weaker cell does not part a target
_NEIGHBOURS = 21  # so many cells lie within that reach
_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Targets:
    """Targets are numbered from 0, in the order of their best rows."""

    rows: Ints  # by target, and within each best first
    starts: Ints  # where each target's rows begin

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def best(self) -> Ints:
        return self.rows[self.starts]

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts, append=len(self.rows))

    def members(self) -> list[Ints]:
        return np.split(self.rows, self.starts[1:])[: len(self)]

    def holding(self, row: int) -> int | None:
        at = np.flatnonzero(self.rows == row)
        return int(np.searchsorted(self.starts, at[0], "right")) - 1 if len(at) else None

    def boxes(self, places: Places) -> Floats:
        """Return the least x and y and then the greatest, for each target."""
        points = np.column_stack([places.x[self.rows], places.y[self.rows]])
        return np.hstack([np.minimum.reduceat(points, self.starts), np.maximum.reduceat(points, self.starts)])


def grouped_count(listed: int) -> int:
    """How many top rows are grouped: the best hundredth, but of a short list up to a tenth."""
    return min(int(np.clip(listed // 100, *_GROUPED)), listed // 10 + 1)


def find_targets(places: Places, top_rows: Ints) -> Targets:
    """Group `top_rows`, which come best first."""
    rows = top_rows[places.is_placed[top_rows]]
    if not len(rows):
        return Targets(rows, rows)
    if places.grid is not None:
        points = np.column_stack([places.x[rows], places.y[rows]]) / places.grid.cell_size
    else:
        points = places.take(rows).in_space() / _spacing(places)
    spots, spot_of_row = np.unique(points, axis=0, return_inverse=True)
    near = KDTree(spots).query(spots, _NEIGHBOURS, distance_upper_bound=_REACH)[1]
    ones, others = np.nonzero(near < len(spots))
    links = coo_array((np.ones(len(ones)), (ones, near[ones, others])), shape=(len(spots), len(spots)))
    groups = connected_components(links, directed=False)[1][spot_of_row.ravel()]
    leaders = np.unique(groups, return_index=True)[1][groups]
    order = np.argsort(leaders, kind="stable")
    return Targets(rows[order], np.unique(leaders[order], return_index=True)[1])


def _spacing(places: Places) -> float:
    """The side of the square that a row typically has to itself: its third neighbour is about so far off."""
    placed = np.flatnonzero(places.is_placed)
    step = -(-len(placed) // _SAMPLE)
    spots = np.unique(places.take(placed[::step]).in_space(), axis=0)
    if len(spots) < 2:
        return 1.0
    return float(np.median(KDTree(spots).query(spots, [min(4, len(spots))])[0]) / np.sqrt(step))
