"""Chow and Liu's (1968) best tree: the maximum spanning tree of the variables' mutual information."""

from collections.abc import Sequence

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.densities.counts import block_sums, pair_counts
from gpu_desktop.densities.network import IMAGINARY_ROWS, BayesianNetwork, Parents

NO_PARENT = -1


def chow_liu(
    codes: Ints, cardinalities: Sequence[int], weights: Floats | None = None, imaginary_rows: float = IMAGINARY_ROWS
) -> BayesianNetwork:
    """Learn the most likely tree-shaped network."""
    pairs = smoothed_pairs(pair_counts(codes, cardinalities, weights), cardinalities, imaginary_rows)
    tree = maximum_spanning_tree(mutual_information(pairs, cardinalities))
    return BayesianNetwork.fit(codes, cardinalities, tree_parents(tree), weights, imaginary_rows)


def smoothed_pairs(counts: Floats, cardinalities: Sequence[int], imaginary_rows: float) -> Floats:
    """Turn `pair_counts` (or a stack of them) into probabilities, adding imaginary rows spread evenly over all states.

    The tables of all pairs stay consistent with the single probabilities on the diagonal.
    """
    even = np.repeat(1 / np.array(cardinalities), cardinalities)
    prior = np.outer(even, even)
    np.fill_diagonal(prior, even)
    first = slice(cardinalities[0])
    rows = counts[..., first, first].sum(axis=(-2, -1), keepdims=True)
    return (counts + imaginary_rows * prior) / (rows + imaginary_rows)


def mutual_information(pairs: Floats, cardinalities: Sequence[int]) -> Floats:
    """Return the information, in nats, between any two different variables, from `smoothed_pairs`."""
    singles = np.diagonal(pairs, axis1=-2, axis2=-1)
    return block_sums(pairs * np.log(pairs / (singles[..., :, None] * singles[..., None, :])), cardinalities)


def maximum_spanning_tree(weights: Floats) -> Ints:
    """Return each node's parent in the heaviest tree of a symmetric matrix, or of each in a stack of them.

    Node 0 is the root and has NO_PARENT. This is Prim's algorithm; SciPy's takes a zero weight for a missing edge.
    """
    count = weights.shape[-1]
    stack = weights.reshape(-1, count, count).round(12)  # so that ties fall the same way on every computer
    trees = np.arange(len(stack))
    parents = np.full((len(stack), count), NO_PARENT)
    heaviest = np.full(parents.shape, -np.inf)
    outside = np.ones(parents.shape, dtype=bool)
    newest = np.zeros(len(stack), dtype=np.intp)
    for _ in range(count - 1):
        outside[trees, newest] = False
        offered = stack[trees, newest]
        better = outside & (offered > heaviest)
        parents = np.where(better, newest[:, None], parents)
        heaviest = np.where(better, offered, heaviest)
        newest = np.where(outside, heaviest, -np.inf).argmax(axis=1)
    return parents.reshape(weights.shape[:-1])


def tree_parents(tree: Ints) -> Parents:
    """Write one tree as a network's structure."""
    return tuple(() if parent == NO_PARENT else (parent,) for parent in tree.tolist())
