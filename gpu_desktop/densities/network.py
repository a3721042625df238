"""A Bayesian network over integer codes."""

from dataclasses import dataclass

from gpu_desktop.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class BayesianNetwork:
    """`tables[i][j, k]` is the probability of state `k` of node `i` under configuration `j` of its parents.

    Configurations count as digits do, with the last of `parents[i]` changing fastest.
    """

    cardinalities: tuple[int, ...]
    parents: tuple[tuple[int, ...], ...]
    tables: tuple[Floats, ...]
