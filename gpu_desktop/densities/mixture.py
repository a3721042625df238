"""Mixtures of networks, and Meila and Jordan's (2000) mixture of trees, learned by EM."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.densities.counts import block_sums, state_starts
from gpu_desktop.densities.network import IMAGINARY_ROWS, BayesianNetwork
from gpu_desktop.densities.trees import (
    NO_PARENT,
    maximum_spanning_tree,
    mutual_information,
    smoothed_pairs,
    tree_parents,
)
from gpu_desktop.features.codes import one_hot

TREES = 10
MOST_ROUNDS = 30
_SETTLED = 1e-3  # EM stops when a round gains less than this many nats a row
_NEGLIGIBLE = 1e-12  # a row with less weight in a tree is not counted there, which spares most of the work


@dataclass(frozen=True, eq=False)
class Mixture:
    """A weighted sum of networks, heaviest first. A single network is a mixture of one."""

    networks: tuple[BayesianNetwork, ...]
    weights: tuple[float, ...] = (1.0,)

    def log_likelihoods(self, codes: Ints) -> Floats:
        """Return the natural logarithm of each row's probability."""
        return np.logaddexp.reduce(self._log_joint(codes), axis=0)

    def responsibilities(self, codes: Ints) -> Floats:
        """Return the chance that each network (down) made each row (across)."""
        joint = self._log_joint(codes)
        return np.exp(joint - logsumexp(joint, axis=0))

    def _log_joint(self, codes: Ints) -> Floats:
        return np.log(self.weights)[:, None] + [network.log_likelihoods(codes) for network in self.networks]


@dataclass(frozen=True, eq=False)
class Round:
    """A round of EM: its trees, each row's weight in each of them, and the objective, which never falls."""

    trees: Ints
    shares: Floats
    objective: float


def fit_tree_mixture(
    codes: Ints, cardinalities: Sequence[int], seed: int, trees: int = TREES, progress: Progress = UNWATCHED
) -> Mixture:
    """Learn a mixture of Chow-Liu trees. Trees that end up with no rows are dropped."""
    *_, last = em_rounds(codes, cardinalities, seed, trees, progress)
    totals = last.shares.sum(axis=1)
    kept = [tree for tree in np.argsort(-totals, kind="stable") if totals[tree] > 1e-6]
    networks = [BayesianNetwork.fit(codes, cardinalities, tree_parents(last.trees[k]), last.shares[k]) for k in kept]
    return Mixture(tuple(networks), tuple((totals[kept] / totals[kept].sum()).tolist()))


def em_rounds(
    codes: Ints, cardinalities: Sequence[int], seed: int, trees: int = TREES, progress: Progress = UNWATCHED
) -> Iterator[Round]:
    """Run EM from random responsibilities, with all trees side by side in stacked arrays.

    The objective is the log-likelihood of the rows plus that of each tree's imaginary rows.
    """
    states = codes + state_starts(cardinalities)
    indicators = one_hot(codes, cardinalities).astype(np.float64)
    nodes, sizes = np.arange(len(cardinalities)), np.array(cardinalities)
    shares = np.random.default_rng(seed).dirichlet(np.ones(trees), len(codes)).T
    before = -np.inf
    for _ in range(MOST_ROUNDS):
        counts = []
        for share in shares:
            progress.check()
            rows = share > _NEGLIGIBLE
            weighted = indicators[rows] * np.sqrt(share[rows, None])
            counts.append(weighted.T @ weighted)
        pairs = smoothed_pairs(np.array(counts), cardinalities, IMAGINARY_ROWS)
        parents = maximum_spanning_tree(mutual_information(pairs, cardinalities))

        # Each row of `logs` is conditional on one state. The root is its own parent, and has the plain probabilities.
        singles = np.diagonal(pairs, axis1=1, axis2=2)
        logs = np.log(pairs / singles[:, :, None])
        logs[:, : sizes[0], : sizes[0]] = np.log(singles[:, None, : sizes[0]])
        given = np.where(parents == NO_PARENT, 0, parents)
        joint = np.array([table[states[:, tree], states].sum(axis=1) for table, tree in zip(logs, given, strict=True)])
        joint += np.log(shares.mean(axis=1, keepdims=True) + np.finfo(float).tiny)
        likelihoods = logsumexp(joint, axis=0)
        cell_means = block_sums(logs, cardinalities) / np.outer(sizes, sizes)
        objective = likelihoods.sum() + IMAGINARY_ROWS * cell_means[np.arange(trees)[:, None], given, nodes].sum()

        yield Round(parents, shares, float(objective))
        if objective - before < _SETTLED * len(codes):
            return
        before, shares = objective, np.exp(joint - likelihoods)
