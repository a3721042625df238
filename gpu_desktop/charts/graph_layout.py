"""Where a network's columns and arcs go: in layers from the top down (Sugiyama's method). Nothing is drawn here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression

from gpu_desktop.charts.chart import wrapped
from gpu_desktop.engines.density_view import Arc

MOST_NODES = 120
MOST_ARCS = 240
MOST_UNCONNECTED = 60
LABEL_SIZE = 12  # pixels, as are all lengths here
_LINE_LENGTH = 17
_GAP = 14
_LAYER_GAPS = (28, 52)
_MARGIN = 16
_SWEEPS = 8
_NARROWEST_PAGE = 560.0
_AREA_PER_WIDTH = 140  # a layer's height times the page's ratio of width to height

Point = tuple[float, float]
_Slot = int | tuple[int, int]  # a node; or a node and a layer that its long arcs pass through, as one bundle


@dataclass(frozen=True)
class Box:
    node: int
    label: str
    x: float  # of the centre
    y: float
    width: float
    height: float
    connected: bool = True


@dataclass(frozen=True)
class Link:
    """An arc's way down, from the bottom of its parent to the top of its child."""

    arc: Arc
    points: tuple[Point, ...]
    width: float

    def curves(self) -> list[tuple[Point, Point, Point]]:
        """Return cubic Bézier pieces (two controls and an end) from `points[0]` to the base of the arrowhead."""
        points = [*self.points[:-1], (self.points[-1][0], self.arrowhead()[1][1])]
        return [((x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2), (x1, y1)) for (x0, y0), (x1, y1) in pairwise(points)]

    def arrowhead(self) -> tuple[Point, Point, Point]:
        x, y = self.points[-1]
        half, length = 2.8 + self.width * 0.6, 6 + self.width * 0.6
        return (x, y), (x - half, y - length), (x + half, y - length)


@dataclass(frozen=True)
class GraphLayout:
    boxes: tuple[Box, ...]
    links: tuple[Link, ...]
    captions: tuple[tuple[str, Point], ...]  # each with its top left corner
    width: float
    height: float


def lay_out(names: Sequence[str], arcs: Sequence[Arc], measure: Callable[[str], float]) -> GraphLayout:
    """Place the nodes so that no two boxes meet. `measure` gives the width of a line of text at `LABEL_SIZE`."""
    shown = _strongest(arcs)
    graph = nx.DiGraph((arc.parent, arc.child, {"arc": arc}) for arc in shown)
    linked = {node for arc in arcs for node in (arc.parent, arc.child)}
    alone = [node for node in range(len(names)) if node not in linked]
    sized = {node: _box(node, names[node], measure) for node in [*graph, *alone[:MOST_UNCONNECTED]]}
    strongest = max((arc.strength for arc in shown), default=0.0) or 1.0

    parts = sorted(nx.weakly_connected_components(graph), key=lambda nodes: (-len(nodes), min(nodes)))
    pieces = [_layered(graph.subgraph(nodes), sized, strongest) for nodes in parts]
    tallest = max((sized[node].height for node in alone[:MOST_UNCONNECTED]), default=0)
    singles = [_single(replace(sized[node], height=tallest, connected=False)) for node in alone[:MOST_UNCONNECTED]]
    area = sum((piece.width + _GAP) * (piece.height + _GAP) for piece in pieces + singles)
    page = max([_NARROWEST_PAGE, 1.5 * area**0.5, *(piece.width for piece in pieces)])

    sections = [_flow(pieces, page, 2 * _GAP)] if pieces else []
    if len(shown) < len(arcs):
        words = f"Showing the {len(shown):,} strongest of {len(arcs):,} links."
        sections.insert(0, _caption(words, measure))
    if singles:
        more = f" (the first {len(singles)} of {len(alone):,})" if len(alone) > len(singles) else ""
        words = "Not linked to any other column" if arcs else "The known positives show no clear link between columns"
        sections += [_caption(words + more, measure, above=_GAP), _flow(singles, page, 8)]
    whole = _flow(sections, 0, 6)
    return replace(_moved(whole, _MARGIN, _MARGIN), width=whole.width + 2 * _MARGIN, height=whole.height + 2 * _MARGIN)


def _strongest(arcs: Sequence[Arc]) -> list[Arc]:
    kept: list[Arc] = []
    nodes: set[int] = set()
    for arc in sorted(arcs, key=lambda arc: (-arc.strength, arc.parent, arc.child)):
        if len(kept) < MOST_ARCS and len(nodes) + len({arc.parent, arc.child} - nodes) <= MOST_NODES:
            kept.append(arc)
            nodes.update((arc.parent, arc.child))
    return kept


def _box(node: int, name: str, measure: Callable[[str], float]) -> Box:
    lines = wrapped(name, _LINE_LENGTH).split("\n")
    return Box(node, "\n".join(lines), 0, 0, max(40, max(map(measure, lines)) + 18), 11 + 15 * len(lines))


def _single(box: Box) -> GraphLayout:
    return GraphLayout((replace(box, x=box.width / 2, y=box.height / 2),), (), (), box.width, box.height)


def _caption(text: str, measure: Callable[[str], float], above: float = 0) -> GraphLayout:
    return GraphLayout((), (), ((text, (0, above)),), measure(text), above + LABEL_SIZE + 6)


def _moved(layout: GraphLayout, dx: float, dy: float) -> GraphLayout:
    return replace(
        layout,
        boxes=tuple(replace(box, x=box.x + dx, y=box.y + dy) for box in layout.boxes),
        links=tuple(replace(link, points=tuple((x + dx, y + dy) for x, y in link.points)) for link in layout.links),
        captions=tuple((text, (x + dx, y + dy)) for text, (x, y) in layout.captions),
    )


def _flow(pieces: Sequence[GraphLayout], page: float, gap: float) -> GraphLayout:
    """Set the pieces side by side like words, starting a new line when `page` is full."""
    placed = []
    x = y = width = height = 0.0
    for piece in pieces:
        if x and x + piece.width > page:
            x, y = 0.0, height + gap
        placed.append(_moved(piece, x, y))
        width, height = max(width, x + piece.width), max(height, y + piece.height)
        x += piece.width + gap
    return GraphLayout(
        tuple(box for piece in placed for box in piece.boxes),
        tuple(link for piece in placed for link in piece.links),
        tuple(caption for piece in placed for caption in piece.captions),
        width,
        height,
    )


def _layered(graph: nx.DiGraph, sized: dict[int, Box], strongest: float) -> GraphLayout:
    depth = _depths(graph, sized)
    arcs = sorted((arc for *_, arc in graph.edges(data="arc")), key=lambda arc: (arc.parent, arc.child))
    routes: dict[Arc, list[_Slot]] = {
        arc: [arc.parent, *((arc.parent, level) for level in range(depth[arc.parent] + 1, depth[arc.child])), arc.child]
        for arc in arcs
    }
    level_of = {slot: depth[arc.parent] + step for arc in arcs for step, slot in enumerate(routes[arc])}
    steps = nx.Graph(pair for route in routes.values() for pair in pairwise(route))
    layers: list[list[_Slot]] = [[] for _ in range(max(depth.values()) + 1)]
    neighbours = {slot: list(steps[slot]) for slot in level_of}

    def branches_in_the_middle(slots: Iterable[_Slot]) -> list[_Slot]:
        ordered = sorted(slots, key=lambda slot: (isinstance(slot, tuple), len(neighbours[slot])))
        return ordered[::2] + ordered[1::2][::-1]

    # A depth-first start already draws a tree without crossings.
    root = min(graph, key=lambda node: (depth[node], node))
    for slot in nx.dfs_preorder_nodes(steps, root, sort_neighbors=branches_in_the_middle):
        layers[level_of[slot]].append(slot)
    layers = _untangled(layers, neighbours)
    x = _positions(layers, neighbours, {slot: sized[slot].width if slot in sized else -6.0 for slot in level_of})

    heights = np.array([max(sized[slot].height if slot in sized else 0 for slot in layer) for layer in layers])
    # The further sideways a layer's arcs run, the more room it gets.
    reach = [max(abs(x[slot] - x[other]) for slot in layer for other in neighbours[slot]) for layer in layers]
    gaps = np.clip(np.array(reach) / 10, *_LAYER_GAPS)
    tops = np.cumsum(heights + gaps) - heights - gaps[0]
    bottoms = tops + heights
    boxes = {node: replace(sized[node], x=x[node], y=tops[level] + heights[level] / 2) for node, level in depth.items()}
    arriving = {
        node: sorted((arc for arc in arcs if arc.child == node), key=lambda arc: x[routes[arc][-2]]) for node in graph
    }

    def link(arc: Arc) -> Link:
        parent, child, siblings = boxes[arc.parent], boxes[arc.child], arriving[arc.child]
        end = child.x + (siblings.index(arc) - (len(siblings) - 1) / 2) * min(14, child.width / (len(siblings) + 1))
        # Arcs bend only between the layers, where there are no boxes to cross.
        points = [(parent.x, parent.y + parent.height / 2), (parent.x, bottoms[depth[arc.parent]])]
        for slot in routes[arc][1:-1]:
            points += [(x[slot], tops[level_of[slot]]), (x[slot], bottoms[level_of[slot]])]
        points.append((end, child.y - child.height / 2))
        return Link(arc, tuple(points), 0.9 + 3.1 * arc.strength / strongest)

    spans = [(x[slot], sized[slot].width / 2 if slot in sized else 2) for slot in level_of]
    left, right = min(centre - half for centre, half in spans), max(centre + half for centre, half in spans)
    ordered = tuple(sorted(boxes.values(), key=lambda box: (box.y, box.x)))
    return _moved(GraphLayout(ordered, tuple(map(link, arcs)), (), right - left, bottoms[-1]), -left, 0)


def _depths(graph: nx.DiGraph, sized: dict[int, Box]) -> dict[int, int]:
    """Put each node below its parents. What would make a layer too wide for a page goes further down."""
    room = {node: sized[node].width + _GAP for node in graph}
    page = max(_NARROWEST_PAGE, (_AREA_PER_WIDTH * sum(room.values())) ** 0.5)
    below: dict[int, int] = {}  # the longest way down from each node
    for node in reversed(list(nx.topological_sort(graph))):
        below[node] = 1 + max((below[child] for child in graph.successors(node)), default=0)
    strength = {node: max((arc.strength for *_, arc in graph.in_edges(node, "arc")), default=0) for node in graph}
    waiting = sorted(graph, key=lambda node: (-below[node], -strength[node], node))
    depth: dict[int, int] = {}
    filled: list[float] = []
    while waiting:
        filled.append(0.0)
        for node in [node for node in waiting if all(parent in depth for parent in graph.predecessors(node))]:
            if not filled[-1] or filled[-1] + room[node] <= page:
                depth[node] = len(filled) - 1
                filled[-1] += room[node]
                waiting.remove(node)
    # Where there is room, a node moves down to its children if that shortens more arcs than it lengthens.
    for node in reversed(list(depth)):
        if graph.out_degree(node) > graph.in_degree(node):
            level = min(depth[child] for child in graph.successors(node)) - 1
            if filled[level] + room[node] <= page:
                filled[depth[node]] -= room[node]
                filled[level] += room[node]
                depth[node] = level
    levels = sorted(set(depth.values()))
    return {node: levels.index(level) for node, level in depth.items()}


def _untangled(layers: list[list[_Slot]], neighbours: dict[_Slot, list[_Slot]]) -> list[list[_Slot]]:
    """Sort each layer by its neighbours' mean place, down and up in turn; keep the order with fewest crossings."""
    tried = [layers]
    for sweep in range(_SWEEPS):
        layers = list(layers)
        for fixed, free in pairwise(range(len(layers))[:: -1 if sweep % 2 else 1]):
            place = {slot: index / len(layers[fixed]) for index, slot in enumerate(layers[fixed])}
            wanted: dict[_Slot, float] = defaultdict(float)
            for index, slot in enumerate(layers[free]):
                places = [place[other] for other in neighbours[slot] if other in place]
                wanted[slot] = sum(places) / len(places) if places else index / len(layers[free])
            layers[free] = sorted(layers[free], key=wanted.__getitem__)
        tried.append(layers)
    return min(tried, key=lambda order: sum(_crossings(*pair, neighbours) for pair in pairwise(order)))


def _crossings(upper: list[_Slot], lower: list[_Slot], neighbours: dict[_Slot, list[_Slot]]) -> int:
    place = {slot: index for index, slot in enumerate(lower)}
    ends = np.array([end for slot in upper for end in sorted(place[to] for to in neighbours[slot] if to in place)])
    return int(np.triu(ends[:, None] > ends).sum())


def _positions(
    layers: list[list[_Slot]], neighbours: dict[_Slot, list[_Slot]], widths: dict[_Slot, float]
) -> dict[_Slot, float]:
    """Move each slot toward its neighbours. The nearest placing that keeps order and gaps is an isotonic fit."""
    packed = []
    spans = [sum(widths[slot] + _GAP for slot in layer) for layer in layers]
    slacks = [(1.15 * max(spans) - span) / 2 for span in spans]  # or layers drift ever further sideways
    x: dict[_Slot, float] = {}
    for layer in layers:
        room = np.array([widths[slot] + _GAP for slot in layer])
        packed.append(np.cumsum(room) - room / 2 - room.sum() / 2)
        x.update(zip(layer, packed[-1].tolist(), strict=True))
    for sweep in range(_SWEEPS):
        for layer, tight, slack in list(zip(layers, packed, slacks, strict=True))[:: -1 if sweep % 2 else 1]:
            wanted = np.array([sum(x[other] for other in neighbours[slot]) / len(neighbours[slot]) for slot in layer])
            pull = [len(neighbours[slot]) if isinstance(slot, int) else 6 for slot in layer]  # long arcs stay straight
            shifts = isotonic_regression(wanted - tight, weights=pull).x.clip(-slack, slack)
            x.update(zip(layer, (tight + shifts).tolist(), strict=True))
    return x
