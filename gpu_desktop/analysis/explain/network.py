"""A learned network as a pgmpy object, and how its nodes shift when some are fixed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Any

import networkx as nx
import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.engines.density_view import DensityView

MOST_EXACT_CELLS = 4_000_000  # in all the tables that exact inference builds
_BATCHES = 10
_DRAWS_IN_A_BATCH = 20_000
_FEWEST_USEFUL_DRAWS = 400

Marginals = tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Shifts:
    """For each variable, its states' probabilities among positives before and after the evidence."""

    before: tuple[Floats, ...]
    after: tuple[Floats, ...]
    note: str = ""  # empty if the figures are exact, else a sentence on how they were estimated


def to_pgmpy(network: BayesianNetwork, names: Sequence[Any], states: Sequence[Sequence[Any]]) -> Any:
    """Return a pgmpy DiscreteBayesianNetwork, with parents before their children."""
    # pgmpy takes two seconds to import.
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    model = DiscreteBayesianNetwork()
    model.add_nodes_from(names[node] for node in network.order)
    model.add_edges_from((names[parent], names[child]) for parent, child in network.arcs)
    for node, parents in enumerate(network.parents):
        table = TabularCPD(
            names[node],
            network.cardinalities[node],
            network.tables[node].T,
            evidence=[names[parent] for parent in parents],
            evidence_card=[network.cardinalities[parent] for parent in parents],
            state_names={names[member]: list(states[member]) for member in (node, *parents)},
        )
        model.add_cpds(table)
    return model


def shifted_marginals(
    view: DensityView, component: int, evidence: Mapping[int, int], progress: Progress = UNWATCHED
) -> Shifts:
    """Fix some variables (by position) to states (by position) in one component, and infer all others."""
    network = view.components[component].network
    tree = _junction_tree(network)
    if sum(prod(network.cardinalities[node] for node in clique) for clique in tree) <= MOST_EXACT_CELLS:
        before = _exact(network, tree, {}, progress.part(0, 0.5))
        return Shifts(before, _exact(network, tree, evidence, progress.part(0.5, 1)) if evidence else before)
    before, draws = _sampled(network, {}, progress.part(0, 0.5))
    after, useful = _sampled(network, evidence, progress.part(0.5, 1)) if evidence else (before, draws)
    note = f"This network is too densely linked for exact figures, so they are estimated from {draws:,} random rows."
    if useful < _FEWEST_USEFUL_DRAWS:
        note += " Few of those fit what you fixed, so take the shifts as rough."
    return Shifts(before, after, note)


def _junction_tree(network: BayesianNetwork) -> nx.Graph:
    """Return a tree of sets of nodes, in which each node and its parents share a set."""
    moral = nx.Graph(pair for node, parents in enumerate(network.parents) for pair in combinations((node, *parents), 2))
    moral.add_nodes_from(range(len(network.parents)))
    return nx.approximation.treewidth_min_degree(moral)[1]


def _exact(network: BayesianNetwork, tree: nx.Graph, fixed: Mapping[int, int], progress: Progress) -> Marginals:
    """Pass messages up the tree and back. pgmpy's queries start afresh for each node, which takes far longer."""
    sizes = network.cardinalities
    beliefs: dict[frozenset[int], Any] = {clique: np.ones([sizes[node] for node in sorted(clique)]) for clique in tree}
    homes = [next(clique for clique in beliefs if clique >= {node, *its}) for node, its in enumerate(network.parents)]

    def absorb(clique: frozenset[int], table: Floats, nodes: Sequence[int]) -> None:
        axes = list(range(len(clique)))
        beliefs[clique] = np.einsum(beliefs[clique], axes, table, [sorted(clique).index(node) for node in nodes], axes)

    def marginal(clique: frozenset[int], nodes: Sequence[int]) -> Floats:
        table = np.einsum(beliefs[clique], list(range(len(clique))), [sorted(clique).index(node) for node in nodes])
        return table / table.sum()

    for node, parents in enumerate(network.parents):
        table = network.tables[node] * (np.eye(sizes[node])[fixed[node]] if node in fixed else 1)
        absorb(homes[node], table.reshape([sizes[each] for each in (*parents, node)]), (*parents, node))
    edges = list(nx.bfs_edges(tree, homes[0]))
    sent: dict[tuple[frozenset[int], frozenset[int]], Floats] = {}
    for sender, receiver in progress.over([edge[::-1] for edge in edges[::-1]] + edges):
        shared = sorted(sender & receiver)
        sent[sender, receiver] = message = marginal(sender, shared)
        absorb(receiver, message / np.maximum(sent.get((receiver, sender), 1), 1e-300), shared)
    return tuple(marginal(home, [node]) for node, home in enumerate(homes))


def _sampled(network: BayesianNetwork, evidence: Mapping[int, int], progress: Progress) -> tuple[Marginals, int]:
    """Estimate the marginals by likelihood weighting. Also return how many unweighted draws they are worth.

    pgmpy's sampler takes fifty times as long.
    """
    random, weights, totals = np.random.default_rng(0), [], [np.zeros(size) for size in network.cardinalities]
    for _ in progress.over(range(_BATCHES)):
        codes = network.sample(_DRAWS_IN_A_BATCH, random, evidence)
        weights.append(np.exp(sum((network.node_log_likelihoods(codes, at) for at in evidence), np.zeros(len(codes)))))
        for states, total in zip(codes.T, totals, strict=True):
            total += np.bincount(states, weights[-1], len(total))
    return tuple(total / total.sum() for total in totals), round(np.sum(weights) ** 2 / np.square(weights).sum())
