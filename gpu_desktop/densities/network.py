"""A Bayesian network over integer codes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.densities.counts import configurations, family_counts

IMAGINARY_ROWS = 1.0  # the GPU paper's imaginary sample size

Parents = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class BayesianNetwork:
    """`tables[i][j, k]` is the probability of state `k` of node `i` under configuration `j` of its parents.

    Configurations count as digits do, with the last of `parents[i]` changing fastest.
    """

    cardinalities: tuple[int, ...]
    parents: tuple[tuple[int, ...], ...]
    tables: tuple[Floats, ...]

    @classmethod
    def fit(
        cls,
        codes: Ints,
        cardinalities: Sequence[int],
        parents: Parents,
        weights: Floats | None = None,
        imaginary_rows: float = IMAGINARY_ROWS,
    ) -> BayesianNetwork:
        """Estimate the tables of a given structure. The imaginary rows are spread evenly over each table's cells."""
        tables = []
        for child, its_parents in enumerate(parents):
            counts = family_counts(codes, cardinalities, child, its_parents, weights)
            smoothed = counts + imaginary_rows / counts.size
            tables.append(smoothed / smoothed.sum(axis=1, keepdims=True))
        return cls(tuple(cardinalities), parents, tuple(tables))

    @property
    def arcs(self) -> list[tuple[int, int]]:
        return [(parent, child) for child, parents in enumerate(self.parents) for parent in parents]

    @property
    def order(self) -> list[int]:
        """The nodes, each after its parents."""
        return list(TopologicalSorter(dict(enumerate(self.parents))).static_order())

    @property
    def log_prior(self) -> float:
        """The log-likelihood of the imaginary rows, which EM raises along with that of the real ones."""
        return IMAGINARY_ROWS * sum(np.log(table).mean() for table in self.tables)

    def log_likelihoods(self, codes: Ints) -> Floats:
        """Return the natural logarithm of each row's probability."""
        return sum((self.node_log_likelihoods(codes, node) for node in range(len(self.tables))), np.zeros(len(codes)))

    def node_log_likelihoods(self, codes: Ints, node: int) -> Floats:
        """Return one node's term of each row's log-likelihood."""
        cells = configurations(codes, self.cardinalities, (*self.parents[node], node))
        return np.log(self.tables[node]).ravel()[cells]

    def sample(self, count: int, random: np.random.Generator, fixed: Mapping[int, int] | None = None) -> Ints:
        """Draw rows from the network, with some nodes set to a `fixed` state."""
        codes = np.zeros((count, len(self.tables)), dtype=np.uint8, order="F")
        for node in self.order:
            ends = self.tables[node].cumsum(axis=1)[configurations(codes, self.cardinalities, self.parents[node]), :-1]
            codes[:, node] = (fixed or {}).get(node, (random.random((count, 1)) >= ends).sum(axis=1))
        return codes
