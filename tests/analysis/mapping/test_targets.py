import numpy as np
import pytest
from scipy import ndimage

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.analysis.mapping.target_facts import target_facts
from gpu_desktop.analysis.mapping.targets import find_targets
from gpu_desktop.geo.places import DEGREES, Places
from tests.scenes import HEIGHT, HIGH_PEAK, KNOWN, LOW_PEAK, WIDTH, two_hills


@pytest.mark.parametrize("jitter", [0, 0.3], ids=["grid", "scattered"])
def test_two_hills_are_two_targets_in_the_order_of_their_peaks(jitter):
    scene = two_hills(jitter)
    assert (scene.places.grid is None) == bool(jitter)
    assert scene.targets.best.tolist() == [HIGH_PEAK, LOW_PEAK]
    assert sorted(scene.targets.rows) == sorted(scene.listed[:100])
    assert [scene.targets.holding(row) for row in (HIGH_PEAK + 1, LOW_PEAK - WIDTH, KNOWN)] == [0, 1, None]


@pytest.mark.parametrize("seed", range(5))
def test_cells_that_touch_are_never_parted_and_far_ones_never_joined(seed):
    top = np.random.default_rng(seed).permutation(WIDTH * HEIGHT)[:150]
    numbers = np.zeros(WIDTH * HEIGHT, dtype=int)
    for number, rows in enumerate(find_targets(two_hills().places, top).members(), 1):
        numbers[rows] = number
    is_top = (numbers > 0).reshape(HEIGHT, WIDTH)
    touching, near = (
        ndimage.label(cells, np.ones((3, 3)))[0].ravel()[top]
        for cells in (is_top, ndimage.binary_dilation(is_top, np.ones((2, 2))))
    )
    assert len(set(zip(touching, numbers[top], strict=True))) == len(set(touching))
    assert len(set(zip(near, numbers[top], strict=True))) == numbers.max()


def test_a_target_has_its_area_and_its_distance_from_what_is_known():
    scene = two_hills(outside=np.array([HIGH_PEAK]))
    facts = target_facts(scene)
    assert facts["area_km2"] == pytest.approx(facts["rows"] / 100)
    assert facts["km_to_known"][1] == pytest.approx(2.7)  # the hill is 30 cells away, and 3 wide
    assert facts["share_outside"] == pytest.approx([1 / facts["rows"][0], 0])


def test_a_degree_cell_at_sixty_north_has_half_the_area():
    x, y = (each.ravel() for each in np.meshgrid(np.arange(3.0), np.arange(59.0, 62)))
    scene = Scene.of(Places(x, y, DEGREES), 1.0 * (np.arange(9) == 4))
    assert target_facts(scene)["area_km2"] == pytest.approx([111.195**2 / 2], rel=1e-4)


def test_a_list_with_no_rows_left_has_no_targets():
    scene = two_hills(listed=np.array([], dtype=int))
    assert not scene.targets.members()
    assert {len(values) for values in target_facts(scene).values()} == {0}
