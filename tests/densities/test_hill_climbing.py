from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.densities.hill_climbing import MOST_CELLS, hill_climb
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.densities.scores import SCORES
from tests.densities.networks import every_row, random_network, random_parents, structure_score

SIZES = [3, 2, 3, 2, 4, 2]
PLANTED = random_network(SIZES, [(), (), (0, 1), (2,), (2,), ()], seed=3, concentration=1)
CODES = PLANTED.sample(5000, np.random.default_rng(0))


def arcs_of(parents):
    return {(parent, child) for child, its in enumerate(parents) for parent in its}


def parents_of(arcs, nodes):
    return tuple(tuple(sorted(parent for parent, child in arcs if child == node)) for node in range(nodes))


@pytest.mark.parametrize("score", SCORES)
def test_a_planted_network_is_recovered(score):
    assert hill_climb(CODES, SIZES, score) == PLANTED.parents


@pytest.mark.parametrize("score", SCORES)
def test_no_single_move_improves_the_result(score):
    sizes = [2, 3, 2, 2, 3, 2, 2]
    codes = random_network(sizes, random_parents(7, 3)).sample(300, np.random.default_rng(1))
    found = hill_climb(codes, sizes, score)
    arcs, best = arcs_of(found), structure_score(codes, sizes, found, score)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs)))
    neighbours = [arcs ^ {arc} for arc in permutations(range(7), 2)] + [arcs ^ {arc, arc[::-1]} for arc in arcs]
    for other in neighbours:
        if nx.is_directed_acyclic_graph(nx.DiGraph(list(other))):
            assert structure_score(codes, sizes, parents_of(other, 7), score) <= best + 1e-4


@pytest.mark.parametrize("score", SCORES)
def test_five_rows_with_constant_and_unseen_states_give_a_density(score):
    sizes = [3, 1, 4, 2]
    codes = np.array([[0, 0, 1, 1], [0, 0, 1, 1], [1, 0, 2, 1], [1, 0, 2, 1], [0, 0, 1, 1]], dtype=np.uint8)
    network = BayesianNetwork.fit(codes, sizes, hill_climb(codes, sizes, score))
    likelihoods = network.log_likelihoods(every_row(sizes))
    assert np.isfinite(likelihoods).all()
    assert np.exp(likelihoods).sum() == pytest.approx(1, abs=1e-12)
    assert all(1 not in arc for arc in network.arcs)


def test_many_valued_columns_do_not_blow_up_a_table():
    random = np.random.default_rng(0)
    codes = random.integers(40, size=(3000, 4)).astype(np.uint8)
    codes[:, 3] = codes[:, 0] // 8 * 8 + codes[:, 1] // 5  # only two parents together would explain it fully
    network = BayesianNetwork.fit(codes, [40] * 4, hill_climb(codes, [40] * 4))
    assert network.arcs
    assert max(table.size for table in network.tables) <= MOST_CELLS


def test_counts_beyond_sixteen_bits():
    codes = np.zeros((70_000, 2), dtype=np.uint8)
    codes[:50] = 1
    assert len(arcs_of(hill_climb(codes, [2, 2]))) == 1


def test_expert_arcs_are_heeded():
    arcs = arcs_of(hill_climb(CODES, SIZES, "bic", forbidden=[(2, 3), (3, 2)], required=[(5, 0), (4, 2)]))
    assert {(5, 0), (4, 2)} <= arcs
    assert not {(2, 3), (3, 2), (2, 4)} & arcs


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"required": [(0, 1), (1, 2), (2, 0)]}, 'circle: "a" → "b" → "c" → "a"'),
        ({"required": [(3, 3)]}, "circle"),
        ({"required": [(0, 1)], "forbidden": [(0, 1)]}, "both required and forbidden"),
        ({"required": [(0, 5), (1, 5), (2, 5)]}, 'Too many arcs are required into "f"'),
    ],
)
def test_impossible_rules_are_refused(rules, words):
    with pytest.raises(InputError, match=words):
        hill_climb(CODES, [40] * 6, names="abcdef", **rules)


def test_the_search_can_be_cancelled_midway():
    answers = iter([False] * 8 + [True])
    with pytest.raises(Cancelled):
        hill_climb(CODES, SIZES, progress=Progress(should_stop=lambda: next(answers)))
