"""Small synthetic maps."""

import numpy as np

from gpu_desktop.analysis.mapping.scene import Marker, Scene
from gpu_desktop.geo.places import Places
from tests.gis_files import CELL, FINLAND, LEFT, TOP

WIDTH, HEIGHT = 60, 40
HIGH_PEAK, LOW_PEAK, KNOWN = 10 * WIDTH + 45, 30 * WIDTH + 12, 30 * WIDTH + 42  # rows


def two_hills(jitter=0.0, crs=FINLAND, **parts):
    """A grid of 100 m cells whose scores peak twice; `jitter` scatters the places."""
    down, across = np.divmod(np.arange(WIDTH * HEIGHT), WIDTH)
    east, south = np.random.default_rng(0).uniform(-jitter, jitter, (2, len(down))) + 0.5
    places = Places(LEFT + CELL * (across + east), TOP - CELL * (down + south), crs)
    scores = np.maximum(10 - np.hypot(down - 10, across - 45), 9 - np.hypot(down - 30, across - 12))
    return Scene.of(places, scores, **{"marks": {Marker.KNOWN: np.array([KNOWN])}} | parts)
