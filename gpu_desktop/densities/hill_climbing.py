"""Greedy search for a network's structure: add, remove or reverse the one arc that helps most, until none does."""

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from math import prod

import numpy as np
from scipy import sparse

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.densities.counts import configurations, state_starts
from gpu_desktop.densities.network import Parents
from gpu_desktop.densities.scores import SCORES, Score

MOST_CELLS = 4096  # in one table; K2 would give a small sample ever more parents
MOST_REQUIRED_CELLS = 100_000
_DECIMALS = 6  # gains are rounded, so that ties fall the same way on every computer
_LEAST_GAIN = 1e-5

Arcs = Iterable[tuple[int, int]]


def hill_climb(
    codes: Ints,
    cardinalities: Sequence[int],
    score: str = "k2",
    *,
    forbidden: Arcs = (),
    required: Arcs = (),
    names: Sequence[str] | None = None,
    most_cells: int = MOST_CELLS,
    progress: Progress = UNWATCHED,
) -> Parents:
    """Return each node's parents. Arcs are (parent, child); `names` only serve to word a refusal of them."""
    count = len(cardinalities)
    banned, fixed = _arc_matrix(forbidden, count), _arc_matrix(required, count)
    _check_required(fixed, banned, cardinalities, names or [str(node) for node in range(count)])
    moves = _MoveScores(codes, cardinalities, SCORES[score](len(codes)), most_cells)
    arcs, barred = fixed.copy(), banned | fixed
    leads_to = _reachability(arcs)
    # gains[parent, child] is what adding that arc, or removing it if it is there, does to the score. A move changes
    # the parents of one or two nodes, so all other columns stay as they are.
    gains = np.empty((count, count))
    changed: Sequence[int] = range(count)
    while True:
        for child in changed:
            progress.check()
            gains[:, child] = moves.gains(child, arcs[:, child].nonzero()[0].tolist())
        gains[barred] = -np.inf
        toggles = np.where(leads_to.T, -np.inf, gains)
        parent, child = divmod(int(toggles.argmax()), count)
        if reversal := _best_reversal(gains, arcs, leads_to, max(toggles[parent, child], 0) + _LEAST_GAIN):
            parent, child = changed = reversal
            arcs[child, parent] = True
        elif toggles[parent, child] > _LEAST_GAIN:
            changed = (child,)
        else:
            return tuple(tuple(np.flatnonzero(column).tolist()) for column in arcs.T)
        arcs[parent, child] ^= True
        if arcs[parent, child]:
            leads_to[leads_to[:, parent]] |= leads_to[child]
        else:
            leads_to = _reachability(arcs)


class _MoveScores:
    """Scores every change to one node's parents in a single pass over the rows."""

    def __init__(self, codes: Ints, cardinalities: Sequence[int], score: Score, most_cells: int) -> None:
        self._codes, self._score, self._most_cells = np.asfortranarray(codes), score, most_cells
        self._cardinalities = np.array(cardinalities)
        self._fewest_states = max(min(cardinalities), 2)
        self._starts = state_starts(cardinalities)
        # The narrowest type that holds any count: the product in `_counts` is bound by memory.
        narrow = np.uint16 if len(codes) < 2**16 else np.uint32
        self._indicators = np.zeros((len(codes), sum(cardinalities)), dtype=narrow)
        np.put_along_axis(self._indicators, codes + self._starts, 1, axis=1)
        self._memberships: dict[int, sparse.csc_array] = {}

    def gains(self, child: int, parents: list[int]) -> Floats:
        """Return, for each other node, the gain from adding it to the child's parents or taking it out of them."""
        shape = self._cardinalities[[*parents, child]].tolist()
        size, states = prod(shape[:-1]), shape[-1]
        cells = configurations(self._codes, self._cardinalities.tolist(), (*parents, child))
        table = np.bincount(cells, minlength=size * states).reshape(size, states)
        scores = np.full(len(self._cardinalities), -np.inf)
        if self._fewest_states * table.size <= self._most_cells:
            scores = self._scores_with_one_more(cells, table)
        *without, present = self._scores_with_one_less(table, shape)
        scores[parents] = without
        scores[child] = -np.inf
        return (scores - present).round(_DECIMALS)

    def _scores_with_one_more(self, cells: Ints, table: Ints) -> Floats:
        size, states = table.shape
        counts = self._counts(cells, table.size).reshape(size, states, -1)[table.any(axis=1)]
        sizes = size * self._cardinalities
        by_state = self._score.slices(counts.astype(np.intp), sizes.repeat(self._cardinalities))
        scores = np.add.reduceat(by_state, self._starts) - self._score.penalty(sizes, states)
        scores[sizes * states > self._most_cells] = -np.inf
        return scores

    def _scores_with_one_less(self, table: Ints, shape: list[int]) -> Floats:
        """Score the table without each parent in turn, and last as it is."""
        size, states = table.shape
        sizes = size // np.array([*shape[:-1], 1])
        tables = np.zeros((len(sizes), size * states), dtype=table.dtype)
        tables[-1] = table.ravel()
        before = 1
        for axis, its_states in enumerate(shape[:-1]):
            without = tables[axis, : table.size // its_states].reshape(before, -1)
            np.add.reduce(table.reshape(before, its_states, -1), axis=1, out=without)
            before *= its_states
        return self._score.slices(tables.T.reshape(size, states, -1), sizes) - self._score.penalty(sizes, states)

    def _counts(self, cells: Ints, size: int) -> Ints:
        """Count each state of each variable (across) among the rows in each cell of a table (down)."""
        if size not in self._memberships:  # building one takes longer than using it
            ones = np.ones(len(cells), dtype=self._indicators.dtype)
            self._memberships[size] = sparse.csc_array((ones, cells, np.arange(len(cells) + 1)), (size, len(cells)))
        membership = self._memberships[size]
        membership.indices[:] = cells
        return membership @ self._indicators


def _best_reversal(gains: Floats, arcs: Mask, leads_to: Mask, to_beat: float) -> tuple[int, int] | None:
    """Return the arc whose reversal gains most, if any gains more than `to_beat`."""
    both = gains + gains.T
    parents, children = (arcs & (both > to_beat)).nonzero()
    for arc in sorted(zip(parents.tolist(), children.tolist(), strict=True), key=lambda arc: -both[arc]):
        # Reversing closes a cycle unless the arc itself is the only way from parent to child.
        if np.count_nonzero(arcs[arc[0]] & leads_to[:, arc[1]]) == 1:
            return arc
    return None


def _reachability(arcs: Mask) -> Mask:
    """Return whether each node (down) leads to each node (across); every node leads to itself."""
    leads_to = arcs + np.eye(len(arcs), dtype=np.float32)
    for _ in range(len(arcs).bit_length()):  # each squaring doubles the length of the paths
        leads_to = np.minimum(leads_to @ leads_to, 1)
    return leads_to > 0


def _arc_matrix(arcs: Arcs, count: int) -> Mask:
    matrix = np.zeros((count, count), dtype=bool)
    for parent, child in arcs:
        matrix[parent, child] = True
    return matrix


def _check_required(required: Mask, forbidden: Mask, cardinalities: Sequence[int], names: Sequence[str]) -> None:
    def path(nodes: Iterable[int]) -> str:
        return " → ".join(quoted(names[node]) for node in nodes)

    if (clash := required & forbidden).any():
        raise InputError(f"The arc {path(np.argwhere(clash)[0])} is both required and forbidden. Remove one rule.")
    parents = {child: np.flatnonzero(column).tolist() for child, column in enumerate(required.T)}
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise InputError(f"The required arcs run in a circle: {path(error.args[1])}. Remove one of them.") from None
    for child, its_parents in parents.items():
        if prod(cardinalities[node] for node in (*its_parents, child)) > MOST_REQUIRED_CELLS:
            raise InputError(
                f"Too many arcs are required into {quoted(names[child])}: its table would have more than "
                f"{MOST_REQUIRED_CELLS:,} cells. Remove some of them."
            )
