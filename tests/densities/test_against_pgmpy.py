"""Scores, parameters and likelihoods beside those of an independent program."""

import numpy as np
import pandas as pd
import pytest
from pgmpy import structure_score as reference
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteBayesianEstimator
from scipy.stats import dirichlet_multinomial, multinomial

from gpu_desktop.densities.counts import family_counts
from gpu_desktop.densities.network import BayesianNetwork
from gpu_desktop.densities.scores import K2, SCORES
from tests.densities.networks import family_score, random_network

SIZES = [2, 3, 4, 2, 3]
PARENTS = ((), (0,), (0, 1), (1, 2), (0, 3))
NAMES = list("abcde")
CODES = random_network(SIZES, PARENTS, concentration=3).sample(600, np.random.default_rng(0))
FRAME = pd.DataFrame(CODES.astype(int), columns=NAMES)


def state_names(sizes):
    return {name: list(range(size)) for name, size in zip(NAMES, sizes, strict=True)}


@pytest.mark.parametrize(
    ("score", "peer", "options", "sizes"),
    [
        ("k2", reference.K2, {}, SIZES),
        ("bic", reference.BIC, {}, SIZES),
        ("bdeu", reference.BDeu, {"equivalent_sample_size": 1}, SIZES),
        ("bic", reference.BIC, {}, [3, 3, 5, 2, 3]),  # states that no row has
    ],
)
def test_scores(score, peer, options, sizes):
    ours, theirs = SCORES[score](len(CODES)), peer(FRAME, state_names=state_names(sizes), **options)
    for child, parents in enumerate(PARENTS):
        expected = theirs.local_score(NAMES[child], tuple(NAMES[parent] for parent in parents))
        assert family_score(ours, family_counts(CODES, sizes, child, parents)) == pytest.approx(
            expected, abs=1e-9, rel=0
        )


@pytest.mark.parametrize(("score", "prior"), [(K2, 1.0), (SCORES["bdeu"], 1 / 9)])
def test_unseen_configurations_add_nothing(score, prior):
    """pgmpy 1.1.2 miscounts them in K2, so the reference is SciPy's marginal likelihood."""
    counts = np.array([[4, 0, 1], [0, 0, 0], [2, 2, 7]])
    expected = 0.0
    for row in counts[[0, 2]]:
        log_orderings = multinomial.logpmf(row, row.sum(), [1 / 3] * 3) + row.sum() * np.log(3)
        expected += dirichlet_multinomial.logpmf(row, [prior] * 3, row.sum()) - log_orderings
    assert family_score(score(counts.sum()), counts) == pytest.approx(expected, abs=1e-9, rel=0)


@pytest.mark.parametrize("weights", [None, np.random.default_rng(1).random(len(CODES))])
def test_parameters_and_row_likelihoods(weights):
    sizes = [3, 3, 5, 2, 3]
    ours = BayesianNetwork.fit(CODES, sizes, PARENTS, weights)
    theirs = DiscreteBayesianNetwork([(NAMES[parent], NAMES[child]) for parent, child in ours.arcs])
    estimator = DiscreteBayesianEstimator(state_names(sizes), "BDeu", equivalent_sample_size=1)
    theirs.add_cpds(*estimator.fit(theirs, FRAME, sample_weight=weights).parameters_)
    for name, table in zip(NAMES, ours.tables, strict=True):
        np.testing.assert_allclose(table, theirs.get_cpds(name).get_values().T, rtol=0, atol=1e-9)
    rows = np.random.default_rng(2).integers(sizes, size=(20, 5))
    expected = [theirs.get_state_probability(dict(zip(NAMES, row.tolist(), strict=True))) for row in rows]
    np.testing.assert_allclose(ours.log_likelihoods(rows), np.log(expected), rtol=0, atol=1e-9)
