"""Counting states: of one node with its parents, and of all pairs of variables at once."""

from collections.abc import Sequence
from math import prod

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.parallel import blocks
from gpu_desktop.features.codes import one_hot

_CELLS_IN_A_BLOCK = 2_000_000


def state_starts(cardinalities: Sequence[int]) -> Ints:
    """Return where each variable's states begin, when all states are numbered in one run."""
    return np.cumsum([0, *cardinalities])[:-1]


def configurations(codes: Ints, cardinalities: Sequence[int], variables: Sequence[int]) -> Ints:
    """Number each row's joint state of some variables, the last changing fastest."""
    numbers = np.zeros(len(codes), dtype=np.intp)
    for variable in variables:
        numbers *= cardinalities[variable]
        numbers += codes[:, variable]
    return numbers


def family_counts(
    codes: Ints, cardinalities: Sequence[int], child: int, parents: Sequence[int], weights: Floats | None = None
) -> np.ndarray:
    """Count rows, or sum their weights, by configuration of the parents (down) and state of the child (across)."""
    family = (*parents, child)
    size = prod(cardinalities[variable] for variable in family)
    return np.bincount(configurations(codes, cardinalities, family), weights, size).reshape(-1, cardinalities[child])


def pair_counts(codes: Ints, cardinalities: Sequence[int], weights: Floats | None = None) -> Floats:
    """Count the rows, or sum the weights, for every pair of states. The diagonal holds the single states' counts.

    States are numbered as by `state_starts`, so the table of two variables is a block of the result.
    """
    states = sum(cardinalities)
    counts = np.zeros((states, states))
    for rows in blocks(len(codes), max(1, _CELLS_IN_A_BLOCK // states)):
        indicators = one_hot(codes[rows], cardinalities)  # float32 counts a block exactly
        if weights is not None:
            indicators = indicators * np.sqrt(weights[rows], dtype=np.float64)[:, None]
        counts += indicators.T @ indicators
    return counts


def block_sums(by_state: np.ndarray, cardinalities: Sequence[int]) -> np.ndarray:
    """Sum a value for each pair of states into a value for each pair of variables."""
    starts = state_starts(cardinalities)
    return np.add.reduceat(np.add.reduceat(by_state, starts, axis=-1), starts, axis=-2)
