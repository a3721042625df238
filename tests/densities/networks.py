"""Synthetic networks with known structure and tables."""

from itertools import product
from math import prod

import numpy as np

from gpu_desktop.densities.counts import family_counts
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.densities.scores import SCORES
from gpu_desktop.engines.density_view import Component, DensityView
from gpu_desktop.features.codes import Variable


def random_network(cardinalities, parents, seed=0, concentration=0.5):
    random = np.random.default_rng(seed)
    tables = [
        random.dirichlet(np.full(size, concentration), prod(cardinalities[parent] for parent in its_parents))
        for size, its_parents in zip(cardinalities, parents, strict=True)
    ]
    return BayesianNetwork(tuple(cardinalities), tuple(parents), tuple(tables))


def random_parents(nodes, most, seed=0):
    random = np.random.default_rng(seed)
    return [tuple(sorted(random.choice(node, min(node, most), replace=False).tolist())) for node in range(nodes)]


def every_row(cardinalities):
    return np.array(list(product(*map(range, cardinalities))), dtype=np.uint8)


def view_of(network, names=None, states=None):
    names = names or [f"v{node}" for node in range(len(network.parents))]
    states = states or [[f"s{state}" for state in range(size)] for size in network.cardinalities]
    variables = tuple(Variable(name, name, tuple(its)) for name, its in zip(names, states, strict=True))
    return DensityView(variables, (Component(network, 1.0, ()),), np.zeros(1), np.zeros(1), None)


def family_score(score, counts):
    """Score one node's whole table of counts."""
    sizes = np.array([len(counts)])
    return float(score.slices(counts[:, :, None], sizes)[0] - score.penalty(sizes, counts.shape[1])[0])


def structure_score(codes, cardinalities, parents, name):
    score = SCORES[name](len(codes))
    return sum(family_score(score, family_counts(codes, cardinalities, *family)) for family in enumerate(parents))
