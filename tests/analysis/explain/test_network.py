import numpy as np
import pytest

from gpu_desktop.analysis.explain import network as inference
from gpu_desktop.analysis.explain.network import shifted_marginals
from gpu_desktop.base.errors import Cancelled
from gpu_desktop.base.progress import Progress
from tests.densities.networks import random_network, random_parents, view_of

SIZES = [2, 3, 2, 4, 1, 3, 2, 2, 3]
NETWORK = random_network(SIZES, [*random_parents(7, 3), (), (7,)], concentration=2)
EVIDENCE = {5: 1, 1: 0}


@pytest.mark.parametrize("evidence", [{}, EVIDENCE, {8: 2}])
def test_shifts_agree_with_summing_over_all_rows(evidence):
    shifts = shifted_marginals(view_of(NETWORK), 0, evidence)
    rows = np.indices(SIZES).reshape(len(SIZES), -1).T
    chances = np.exp(NETWORK.log_likelihoods(rows))
    given = chances * (rows[:, list(evidence)] == list(evidence.values())).all(axis=1)
    assert not shifts.note
    for node, states in enumerate(rows.T):
        np.testing.assert_allclose(shifts.before[node], np.bincount(states, chances), atol=1e-9)
        np.testing.assert_allclose(shifts.after[node], np.bincount(states, given) / given.sum(), atol=1e-9)


def test_sampling_comes_close_to_the_exact_shifts_and_says_so(monkeypatch):
    exact = shifted_marginals(view_of(NETWORK), 0, EVIDENCE)
    monkeypatch.setattr(inference, "MOST_EXACT_CELLS", 1)
    sampled = shifted_marginals(view_of(NETWORK), 0, EVIDENCE)
    assert "200,000 random rows" in sampled.note
    np.testing.assert_allclose(np.concatenate(sampled.before), np.concatenate(exact.before), atol=0.01)
    np.testing.assert_allclose(np.concatenate(sampled.after), np.concatenate(exact.after), atol=0.01)


def test_a_densely_linked_network_is_sampled_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(inference, "_DRAWS_IN_A_BATCH", 500)
    view = view_of(random_network([3] * 69, random_parents(69, 5)))
    assert "estimated" in shifted_marginals(view, 0, {}).note
    with pytest.raises(Cancelled):
        shifted_marginals(view, 0, {68: 0}, Progress(should_stop=lambda: True))
