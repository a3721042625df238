import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from gpu_desktop.densities.counts import pair_counts
from gpu_desktop.densities.mixture import em_rounds, fit_tree_mixture
from gpu_desktop.densities.trees import chow_liu, maximum_spanning_tree, mutual_information, smoothed_pairs
from tests.densities.networks import every_row, random_network

SIZES = [3, 2, 4, 3, 2]
CHAIN = random_network(SIZES, [(), (0,), (1,), (2,), (3,)], seed=1)
STAR = random_network(SIZES, [(), (0,), (0,), (0,), (0,)], seed=2)


def two_kinds(rows, seed):
    random = np.random.default_rng(seed)
    return np.vstack([CHAIN.sample(rows, random), STAR.sample(rows, random)])


def test_mutual_information_agrees_with_scikit_learn():
    codes = two_kinds(200, 0)
    information = mutual_information(smoothed_pairs(pair_counts(codes, SIZES), SIZES, 1e-12), SIZES)
    assert information[1, 3] == pytest.approx(mutual_info_score(codes[:, 1], codes[:, 3]), abs=1e-9)


def test_weights_count_as_repeated_rows():
    codes, repeats = two_kinds(20, 0), np.arange(40) % 3
    np.testing.assert_allclose(pair_counts(codes, SIZES, repeats), pair_counts(codes.repeat(repeats, axis=0), SIZES))


def test_spanning_trees_agree_with_networkx():
    weights = np.random.default_rng(0).random((3, 9, 9))
    weights += weights.transpose(0, 2, 1)
    for matrix, parents in zip(weights, maximum_spanning_tree(weights), strict=True):
        expected = nx.maximum_spanning_tree(nx.from_numpy_array(matrix)).edges
        assert {frozenset((parents[node], node)) for node in range(1, 9)} == set(map(frozenset, expected))


def test_chow_liu_recovers_a_planted_tree():
    tree = chow_liu(CHAIN.sample(20_000, np.random.default_rng(0)), SIZES)
    assert tree.parents == CHAIN.parents
    assert np.exp(tree.log_likelihoods(every_row(SIZES))).sum() == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("rows", [1, 3, 300])
def test_a_mixture_sums_to_one_even_with_fewer_rows_than_trees(rows):
    mixture = fit_tree_mixture(two_kinds(rows, 0), SIZES, seed=0)
    assert np.exp(mixture.log_likelihoods(every_row(SIZES))).sum() == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(("rows", "seed"), [(5, 0), (40, 1), (400, 2)])
def test_the_objective_of_em_never_falls(rows, seed):
    objectives = [state.objective for state in em_rounds(two_kinds(rows, seed), SIZES, seed)]
    assert objectives[-1] > objectives[0]
    assert np.diff(objectives).min() > -1e-9


def test_the_objective_is_that_of_the_mixture_returned():
    codes = two_kinds(300, 0)
    *_, last = em_rounds(codes, SIZES, 0, trees=3)
    mixture = fit_tree_mixture(codes, SIZES, 0, trees=3)
    prior = sum(tree.log_prior for tree in mixture.networks)
    assert last.objective == pytest.approx(mixture.log_likelihoods(codes).sum() + prior, abs=1e-6)


def test_a_mixture_explains_fresh_rows_of_two_kinds_better_than_one_tree():
    codes, fresh = two_kinds(1000, 0), two_kinds(1000, 1)
    mixture, tree = fit_tree_mixture(codes, SIZES, 0), chow_liu(codes, SIZES)
    assert mixture.log_likelihoods(fresh).mean() > tree.log_likelihoods(fresh).mean() + 0.05
