"""A learned network as a pgmpy object, and how its nodes shift when some are fixed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Any

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.engines.density_view import DensityView

MOST_EXACT_CELLS = 4_000_000  # in all the tables that exact inference builds
_BATCHES = 10
_DRAWS_IN_A_BATCH = 20_000
_FEWEST_USEFUL_DRAWS = 400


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
    order = _elimination_order(network, progress)
    if order is not None:
        return _exact(network, order, evidence, progress)
    before, draws = _sampled(network, {}, progress.part(0, 0.5))
    after, useful = _sampled(network, evidence, progress.part(0.5, 1)) if evidence else (before, draws)
    note = f"This network is too densely linked for exact figures, so they are estimated from {draws:,} random rows."
    if useful < _FEWEST_USEFUL_DRAWS:
        note += " Few of those fit what you fixed, so take the shifts as rough."
    return Shifts(before, after, note)


def _elimination_order(network: BayesianNetwork, progress: Progress) -> list[int] | None:
    """Order the nodes so that summing them out builds small tables; None if they would still be too large."""
    linked: dict[int, set[int]] = {node: {node} for node in range(len(network.parents))}
    for child, parents in enumerate(network.parents):
        for one, other in combinations((child, *parents), 2):
            linked[one].add(other)
            linked[other].add(one)

    def cells(node: int) -> int:
        return prod(network.cardinalities[member] for member in linked[node])

    order, total = [], 0
    while linked:
        progress.check()
        node = min(linked, key=cells)
        total += cells(node)
        if total > MOST_EXACT_CELLS:
            return None
        order.append(node)
        neighbours = linked.pop(node) - {node}
        for neighbour in neighbours:
            linked[neighbour] = (linked[neighbour] | neighbours) - {node}
    return order


def _exact(network: BayesianNetwork, order: list[int], evidence: Mapping[int, int], progress: Progress) -> Shifts:
    """Pass pgmpy's factors up the elimination order and back, which answers for all nodes at once.

    pgmpy's own queries start afresh for each node, choose their own order, and cannot be stopped.
    """
    from pgmpy.factors import factor_product
    from pgmpy.factors.discrete import DiscreteFactor

    sizes = network.cardinalities
    model = to_pgmpy(network, range(len(sizes)), [range(size) for size in sizes])
    tables = [table.to_factor() for table in model.get_cpds()]

    def marginals(fixed: Mapping[int, int], progress: Progress) -> tuple[Floats, ...]:
        findings = [DiscreteFactor([node], [sizes[node]], np.eye(sizes[node])[state]) for node, state in fixed.items()]
        waiting: dict[int, list[Any]] = {node: [] for node in order}
        for factor in tables + findings:
            waiting[min(factor.scope(), key=order.index)].append(factor)
        beliefs, sent = {}, {}
        for node in progress.part(0, 0.5).over(order):
            beliefs[node] = factor_product(*waiting[node])
            if len(beliefs[node].scope()) > 1:
                message = beliefs[node].marginalize([node], inplace=False).normalize(inplace=False)
                receiver = min(message.scope(), key=order.index)
                waiting[receiver].append(message)
                sent[node] = receiver, message
        for node in progress.part(0.5, 1).over(order[::-1]):
            if node in sent:
                receiver, message = sent[node]
                with np.errstate(invalid="ignore"):  # pgmpy takes 0/0, from states ruled out, as 0
                    beliefs[node] = beliefs[node] * (_marginal(beliefs[receiver], message.scope()) / message)
        return tuple(_marginal(beliefs[node], [node]).values for node in range(len(sizes)))

    before = marginals({}, progress.part(0, 0.5))
    return Shifts(before, marginals(evidence, progress.part(0.5, 1)) if evidence else before)


def _marginal(factor: Any, nodes: list[int]) -> Any:
    others = [node for node in factor.scope() if node not in nodes]
    return factor.marginalize(others, inplace=False).normalize(inplace=False)


def _sampled(
    network: BayesianNetwork, evidence: Mapping[int, int], progress: Progress
) -> tuple[tuple[Floats, ...], int]:
    """Estimate the marginals by likelihood weighting. Also return how many unweighted draws they are worth."""
    random, order = np.random.default_rng(0), network.order
    totals = [np.zeros(size) for size in network.cardinalities]
    squares = 0.0
    codes = np.zeros((_DRAWS_IN_A_BATCH, len(order)), dtype=np.uint8, order="F")
    for _ in progress.over(range(_BATCHES)):
        weights = np.ones(len(codes))
        for node in order:
            if node in evidence:
                codes[:, node] = evidence[node]
                weights *= np.exp(network.node_log_likelihoods(codes, node))
            else:
                codes[:, node] = network.draw_node(codes, node, random)
        for node, total in enumerate(totals):
            total += np.bincount(codes[:, node], weights, len(total))
        squares += float(np.square(weights).sum())
    return tuple(total / total.sum() for total in totals), round(totals[0].sum() ** 2 / squares) if squares else 0
