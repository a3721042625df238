"""What is told of each target, on screen and in its file."""

import numpy as np
from scipy.spatial import KDTree

from gpu_desktop.analysis.mapping.scene import Marker, Scene
from gpu_desktop.base.arrays import Floats


def target_facts(scene: Scene) -> dict[str, Floats]:
    """Return columns by name. The score, chance and place are the best row's. What cannot be known is left out."""
    places, targets, best = scene.places, scene.targets, scene.targets.best
    facts: dict[str, np.ndarray] = {"target": np.arange(len(targets)) + 1, "rows": targets.sizes}
    metres = places.metres_in_a_unit
    if places.grid is not None and metres is not None:
        narrowing = np.cos(np.radians(places.y[best])) if places.in_degrees else 1
        facts["area_km2"] = targets.sizes * np.prod(places.grid.cell_size) * narrowing * (metres / 1000) ** 2
    facts["score"] = scene.scores[best]
    if scene.chances is not None:
        facts["probability"] = scene.chances[best]
    known = scene.marks.get(Marker.KNOWN, best[:0])
    if len(known := known[places.is_placed[known]]):
        straight = KDTree(places.take(known).in_space()).query(places.take(targets.rows).in_space())[0]
        distances = np.minimum.reduceat(places.along_the_ground(straight), targets.starts)
        facts |= {"to_known": distances} if metres is None else {"km_to_known": distances / 1000}
    if scene.outside is not None:
        facts["share_outside"] = np.add.reduceat(scene.outside[targets.rows], targets.starts) / targets.sizes
    return facts | {"x": places.x[best], "y": places.y[best]}
