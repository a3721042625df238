from itertools import combinations, pairwise

import numpy as np
import pytest

from gpu_desktop.charts.graph_layout import MOST_ARCS, MOST_NODES, MOST_UNCONNECTED, lay_out
from gpu_desktop.charts.rendering import build_figure
from gpu_desktop.charts.structure import structure_chart
from gpu_desktop.engines.density_view import Arc


def random_network(columns, linked, seed):
    random = np.random.default_rng(seed)
    names = [f"{'WIDE_name ' * random.integers(0, 5)}{number}" for number in range(columns)]
    parents = [set(random.integers(0, child, random.integers(0, 4)).tolist()) for child in range(1, linked)]
    return names, [Arc(parent, child, random.random()) for child, own in enumerate(parents, 1) for parent in own]


def laid_out(names, arcs):
    return lay_out(names, arcs, lambda line: 7.0 * len(line))


@pytest.mark.parametrize("seed", range(3))
def test_no_drawn_label_meets_another_at_69_columns(seed):
    figure = build_figure(structure_chart(*random_network(69, 55, seed)))
    extents = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(extents) == 69 + 1  # and the caption of the unconnected ones
    assert not any(one.overlaps(other) for one, other in combinations(extents, 2))
    assert all(figure.bbox.contains(*corner) for extent in extents for corner in extent.corners())


def test_arcs_run_downward_between_the_boxes():
    layout = laid_out(*random_network(69, 69, 0))
    for link in layout.links:
        assert all(above[1] <= below[1] + 1e-9 for above, below in pairwise(link.points))
        for x, y in link.points[1:-1]:
            others = [box for box in layout.boxes if box.node != link.arc.parent]
            assert not any(abs(x - box.x) < box.width / 2 and abs(y - box.y) <= box.height / 2 for box in others)


def test_stronger_arcs_are_wider_and_unconnected_columns_stand_apart():
    layout = laid_out(list("abcd"), [Arc(0, 1, 0.1), Arc(0, 3, 0.9)])
    widths = {link.arc.child: link.width for link in layout.links}
    assert widths[3] > 2 * widths[1]
    (alone,) = (box for box in layout.boxes if not box.connected)
    assert alone.node == 2
    assert alone.y == max(box.y for box in layout.boxes)


def test_a_column_with_68_children_still_fits_a_page():
    layout = laid_out(
        [f"column number {number}" for number in range(69)], [Arc(0, child, 1.0) for child in range(1, 69)]
    )
    assert len(layout.links) == 68
    assert layout.width < 3 * layout.height


def test_2000_columns_show_their_strongest_arcs_and_say_so():
    names, arcs = random_network(2000, 1500, 0)
    layout = laid_out(names, arcs)
    assert len(layout.boxes) <= MOST_NODES + MOST_UNCONNECTED
    assert len(layout.links) <= MOST_ARCS
    assert max(arcs, key=lambda arc: arc.strength) in [link.arc for link in layout.links]
    assert f"strongest of {len(arcs):,} links" in layout.captions[0][0]


@pytest.mark.parametrize("name", ["", " ", "\n", "_" * 40, "x" * 500])
def test_any_name_gets_a_box_of_at_most_two_lines(name):
    (box,) = laid_out([name], []).boxes
    assert box.label.count("\n") <= 1
    assert box.width < 160
