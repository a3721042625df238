import numpy as np
import pytest

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.charts.map import map_chart
from gpu_desktop.charts.map_overlay import Layer, Overlay
from gpu_desktop.charts.map_pixels import DEPTHS, Surface
from gpu_desktop.charts.map_view import scale_bar
from gpu_desktop.charts.rendering import render_file
from gpu_desktop.geo.places import DEGREES, Places
from tests.scenes import HIGH_PEAK, LOW_PEAK, two_hills

VIRIDIS_TOP = [253, 231, 36, 255]


@pytest.mark.parametrize("jitter", [0, 0.3], ids=["grid", "scattered"])
def test_the_best_row_is_brightest_and_lies_to_the_north_east(jitter):
    surface = Surface.of(two_hills(jitter))
    rows, pixels = surface.picture(surface.whole(600, 400), 2, hatched=False)
    down, across = np.argwhere(rows == HIGH_PEAK).mean(axis=0) / rows.shape
    assert (across, down) == pytest.approx((0.75, 0.27), abs=0.02)
    assert pixels[rows == HIGH_PEAK][0].tolist() == pytest.approx(VIRIDIS_TOP, abs=12)
    assert not pixels[0, 0].any()


def test_the_legend_says_what_share_of_the_rows_is_brighter():
    scene = two_hills()
    levels = Surface.of(Scene.of(scene.places, np.random.default_rng(0).exponential(size=len(scene.places)))).levels
    assert [(levels >= at).mean() for at in np.linspace(0, 256, len(DEPTHS))] == pytest.approx(DEPTHS, abs=0.01)


def test_only_unfamiliar_rows_are_striped():
    surface = Surface.of(two_hills(outside=np.array([LOW_PEAK])))
    (rows, plain), (_, striped) = (surface.picture(surface.whole(600, 400), 1, hatched) for hatched in (False, True))
    assert set(rows[(plain != striped).any(axis=2)]) == {LOW_PEAK}


def test_zooming_keeps_its_point_and_shortens_the_scale_bar():
    surface = Surface.of(two_hills())
    view = surface.whole(600, 400)
    close = view.zoomed(10, 450, 100)
    assert close.place(450, 100) == pytest.approx(view.place(450, 100))
    assert scale_bar(surface.places, view) == (pytest.approx(1000 / view.unit), "1 km")
    assert scale_bar(surface.places, close)[1] == "100 m"
    assert list(Overlay.of(surface, close, frozenset(Layer)).targets) == [1]


@pytest.mark.parametrize("west", [20, 179.5])
def test_neither_the_date_line_nor_a_stray_point_shrinks_the_map(west):
    east, north = np.random.default_rng(0).random((2, 500))
    places = Places(np.append((west + east + 180) % 360 - 180, 0), np.append(60 + north, 0), DEGREES)
    surface = Surface.of(Scene.of(places, np.arange(501.0)))
    assert surface.bounds == pytest.approx((west, 60, west + 1, 61), abs=0.02)


def test_a_saved_map_names_the_layers_that_it_shows():
    scene = two_hills(outside=np.array([LOW_PEAK]))
    everything, bare = (render_file(map_chart(scene, layers=each), ".svg") for each in (frozenset(Layer), frozenset()))
    assert all(word in everything and word not in bare for word in (b"Known", b"Target", b"Unfamiliar"))
    assert b"1 km" in bare
