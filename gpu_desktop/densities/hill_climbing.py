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
    arcs = fixed.copy()
    leads_to = _reachability(arcs)
    # gains[parent, child] is what adding that arc, or removing it if it is there, does to the score. A move changes
    # the parents of one or two nodes, so all other columns stay as they are.
    gains = np.empty((count, count))
    changed: Sequence[int] = range(count)
    while True:
        for child in changed:
            progress.check()
            gains[:, child] = moves.gains(child, np.flatnonzero(arcs[:, child]).tolist())
        gains[banned | fixed] = -np.inf
        toggles = np.where(leads_to.T, -np.inf, gains)
        reversals = _reversal_gains(gains, arcs, leads_to)
        reverse = reversals.max() > toggles.max() + 10.0 ** (1 - _DECIMALS)
        best = reversals if reverse else toggles
        parent, child = divmod(int(best.argmax()), count)
        if best[parent, child] <= 10.0 ** (1 - _DECIMALS):
            return tuple(tuple(np.flatnonzero(column).tolist()) for column in arcs.T)
        arcs[parent, child] ^= True
        arcs[child, parent] = reverse
        changed = (child, parent) if reverse else (child,)
        if arcs[parent, child]:
            leads_to[leads_to[:, parent]] |= leads_to[child]
        else:
            leads_to = _reachability(arcs)


class _MoveScores:
    """Scores every change to one node's parents in a single pass over the rows."""

    def __init__(self, codes: Ints, cardinalities: Sequence[int], score: Score, most_cells: int) -> None:
        self._codes, self._score, self._most_cells = np.asfortranarray(codes), score, most_cells
        self._cardinalities = np.array(cardinalities)
        self._starts = state_starts(cardinalities)
        # The narrowest type that holds any count: the product below is bound by memory.
        self._ones = np.ones(len(codes), dtype=np.uint16 if len(codes) < 2**16 else np.uint32)
        self._steps = np.arange(len(codes) + 1, dtype=np.int32)
        self._indicators = np.zeros((len(codes), sum(cardinalities)), dtype=self._ones.dtype)
        np.put_along_axis(self._indicators, codes + self._starts, 1, axis=1)

    def gains(self, child: int, parents: list[int]) -> Floats:
        """Return, for each other node, the gain from adding it to the child's parents or taking it out of them."""
        shape = self._cardinalities[[*parents, child]].tolist()
        size, states = prod(shape[:-1]), shape[-1]
        cells = configurations(self._codes, self._cardinalities.tolist(), (*parents, child))
        table = np.bincount(cells, minlength=size * states).reshape(size, states)
        scores = np.full(len(self._cardinalities), -np.inf)
        if 2 * table.size <= self._most_cells:
            scores = self._scores_with_one_more(cells, table)
        for axis, parent in enumerate(parents):
            scores[parent] = self._score.family(table.reshape(shape).sum(axis=axis).reshape(-1, states))
        scores[child] = -np.inf
        return (scores - self._score.family(table)).round(_DECIMALS)

    def _scores_with_one_more(self, cells: Ints, table: Ints) -> Floats:
        size, states = table.shape
        membership = sparse.csc_array((self._ones, cells.astype(np.int32), self._steps), (table.size, len(cells)))
        counts = (membership @ self._indicators).reshape(size, states, -1)[table.any(axis=1)]
        sizes = size * self._cardinalities
        by_state = self._score.slices(counts.astype(np.intp), np.repeat(sizes, self._cardinalities))
        scores = np.add.reduceat(by_state, self._starts) - self._score.penalty(sizes, states)
        return np.where(sizes * states <= self._most_cells, scores, -np.inf)


def _reversal_gains(gains: Floats, arcs: Mask, leads_to: Mask) -> Floats:
    parents, children = np.nonzero(arcs)
    # Reversing closes a cycle unless the arc itself is the only way from parent to child.
    only_way = (arcs[parents] & leads_to.T[children]).sum(axis=1) == 1
    parents, children = parents[only_way], children[only_way]
    reversals = np.full_like(gains, -np.inf)
    reversals[parents, children] = gains[parents, children] + gains[children, parents]
    return reversals


def _reachability(arcs: Mask) -> Mask:
    """Return whether each node (down) leads to each node (across); every node leads to itself."""
    leads_to = np.eye(len(arcs), dtype=bool)
    for parent, child in np.argwhere(arcs):
        leads_to[leads_to[:, parent]] |= leads_to[child]
    return leads_to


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
