"""What is drawn over a map's colours, in pixels, so that the window and the saved picture agree."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

import numpy as np

from gpu_desktop.analysis.mapping.scene import Marker, Scene
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.charts.map_pixels import Surface
from gpu_desktop.charts.map_view import Viewport

INK, PAPER, TARGET = "#101010", "#ffffff", "#d81b60"  # on the map's own colours, in either theme
_CIRCLE = [(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 16, endpoint=False)]
_CROSS = np.outer(1j ** np.arange(4), [0.45, 1.25 + 0.8j, 0.8 + 1.25j]).ravel()  # one arm, turned four ways
# Each has a shape of its own, so that none rests on colour. Corners are in radii, with y upward.
MARKER_LOOKS = {
    Marker.KNOWN: (np.array(_CIRCLE), PAPER),
    Marker.TRUE: (np.array(_CIRCLE), PAPER),
    Marker.CONFIRMED: (np.array([(0, 1.6), (-1.45, -1), (1.45, -1)]), "#ff9d45"),
    Marker.REJECTED: (np.column_stack([_CROSS.real, _CROSS.imag]), "#c9c9c9"),
}
LABEL_SIZE = 22, 15
_MOST_LABELS = 12
_ROOM_FOR_A_LABEL = 8000  # pixels of mapped ground; more labels would hide a small map
_RADII = 1.8, 4.0


class Layer(Enum):
    MARKS = "Known and decided rows"
    TARGETS = "Targets"
    OUTSIDE = "Unfamiliar conditions"
    BLOCKS = "Held-out blocks"


def layers_of(scene: Scene) -> list[Layer]:
    present = scene.marks, len(scene.targets), scene.outside is not None, scene.blocks is not None
    return [layer for layer, is_present in zip(Layer, present, strict=True) if is_present]


@dataclass(frozen=True, eq=False)
class Markers:
    marker: Marker
    rows: Ints
    points: Floats
    radius: float


@dataclass(frozen=True, eq=False)
class Overlay:
    """Rectangles are left, top, right and bottom."""

    markers: list[Markers]
    blocks: Floats
    targets: dict[int, Floats]  # by number, from 1; each has its label above its left corner

    @classmethod
    def of(cls, surface: Surface, view: Viewport, layers: frozenset[Layer]) -> Overlay:
        scene = surface.scene
        marks = scene.marks if Layer.MARKS in layers else {}
        boxes = scene.blocks.boxes if scene.blocks is not None and Layer.BLOCKS in layers else np.empty((0, 4))
        blocks = view.rectangles(boxes)
        return cls(
            [_markers(surface, view, marker, rows) for marker, rows in marks.items()],
            blocks[_overlap(blocks, view)],
            _labelled(surface, view) if Layer.TARGETS in layers and len(scene.targets) else {},
        )


def _markers(surface: Surface, view: Viewport, marker: Marker, rows: Ints) -> Markers:
    """Many markers shrink and thin out, or they would hide the scores. Zooming in brings them back."""
    points = np.column_stack(view.pixel(surface.places.x[rows], surface.places.y[rows]))
    seen = np.flatnonzero(view.shows(*points.T))
    radius = float(np.clip(0.06 * np.sqrt(view.width * view.height / max(len(seen), 1)), *_RADII))
    across, down = (points[seen] // (7 if len(seen) > 1000 else 2)).astype(int).T
    kept = seen[np.unique(down * view.width + across, return_index=True)[1]]
    return Markers(marker, rows[kept], points[kept], radius)


def _labelled(surface: Surface, view: Viewport) -> dict[int, Floats]:
    """The best targets in sight whose labels have room."""
    half_cell = np.array(surface.places.grid.cell_size) / 2 if surface.places.grid else np.zeros(2)
    boxes = surface.scene.targets.boxes(surface.places) + np.append(-half_cell, half_cell)
    rectangles = view.rectangles(boxes) + np.array([-3, -3, 3, 3])
    ground = view.rectangles(np.array([surface.bounds]))[0].clip(0, (view.width, view.height) * 2)
    most = np.clip(np.prod(ground[2:] - ground[:2]) // _ROOM_FOR_A_LABEL, 3, _MOST_LABELS)
    chosen: dict[int, Floats] = {}
    for at in np.flatnonzero(_overlap(rectangles, view))[: 4 * _MOST_LABELS].tolist():
        has_room = all((np.abs(rectangles[at, :2] - other[:2]) > LABEL_SIZE).any() for other in chosen.values())
        if has_room and len(chosen) < most:
            chosen[at + 1] = rectangles[at]
    return chosen


def _overlap(rectangles: Floats, view: Viewport) -> np.ndarray:
    return np.logical_and.reduce((rectangles[:, 2:] > 0) & (rectangles[:, :2] < (view.width, view.height)), axis=1)
