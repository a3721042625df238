from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.naive_bayes import CategoricalNB

from gpu_desktop import make_engine
from gpu_desktop.engines.baselines.positive_bayes import AssumedShare, class_tables
from gpu_desktop.engines.coded_rows import Limits
from tests.synthetic import planted_table


def test_subtraction_by_hand():
    # Positives: (7 + 1, 1 + 1) / 10. Left of 20 unlabeled at a quarter: (8 - 4, 12 - 1), plus one each, over 17.
    positive, negative = class_tables(np.array([7, 1.0]), np.array([8, 12.0]), np.zeros(2), AssumedShare.fixed(0.25))
    np.testing.assert_allclose(positive, [0.8, 0.2])
    np.testing.assert_allclose(negative, [5 / 17, 12 / 17])


def test_a_count_below_zero_is_dropped_and_confirmed_negatives_are_added():
    # (2 - 4, 18 - 1) becomes (0, 15); with the confirmed (3, 0) and one each, (4, 16).
    _, negative = class_tables(np.array([7, 1.0]), np.array([2, 18.0]), np.array([3, 0.0]), AssumedShare.fixed(0.25))
    np.testing.assert_allclose(negative, [0.2, 0.8])


def test_averaging_matches_the_integral_over_the_share():
    rows = 1e9  # so many that smoothing vanishes
    share = AssumedShare.averaged(4.4, 13.17)
    _, negative = class_tables(rows * np.array([0.8, 0.2]), rows * np.array([0.4, 0.6]), np.zeros(2), share)
    assert negative[0] == pytest.approx(beta(4.4, 13.17).expect(lambda hidden: (0.4 - 0.8 * hidden) / (1 - hidden)))


def test_pnb_with_nothing_hidden_is_scikit_learns_naive_bayes():
    random = np.random.default_rng(0)
    known = random.random(500) < 0.4
    codes = random.binomial(2, np.where(known, 0.7, 0.4)[:, None], (500, 4))
    ours = make_engine("pnb", assumed_share=0.001).fit(codes.astype(str), known).decision_function(codes.astype(str))
    theirs = CategoricalNB().fit(codes, known).predict_log_proba(codes)
    np.testing.assert_allclose(ours, theirs[:, 1] - theirs[:, 0], atol=0.02)


def chained_table(rows=3000):
    """In both classes b follows a and c follows b, but positives flip the first link. No column tells on its own."""
    random = np.random.default_rng(0)
    truth, a = random.random((2, rows)) < 0.5
    b = a ^ truth ^ (random.random(rows) < 0.05)
    c = b ^ (random.random(rows) < 0.2)
    return pd.DataFrame({"a": a, "c": c, "b": b}), truth & (random.random(rows) < 0.6), truth


@pytest.mark.parametrize("name", ["ptan", "aptan"])
def test_the_tree_finds_a_planted_chain_that_naive_bayes_misses(name):
    frame, known, truth = chained_table()
    engine = make_engine(name, random_state=0).fit(frame, known)
    assert engine.model_.parents.tolist() == [-1, 2, 0]
    assert (engine.predict(frame) == truth).mean() > 0.9
    assert (make_engine("pnb", random_state=0).fit(frame, known).predict(frame) == truth).mean() < 0.6


def test_ptan_agrees_with_counting_one_pair_at_a_time():
    frame, known, _ = chained_table(200)

    def tables(*columns):
        cells = list(product([False, True], repeat=len(columns)))
        counters = (Counter(map(tuple, frame.loc[rows, list(columns)].to_numpy())) for rows in (known, ~known))
        in_known, in_others = (np.array([counter[cell] for cell in cells], dtype=float) for counter in counters)
        both = class_tables(in_known, in_others, np.zeros(len(cells)), AssumedShare.fixed(0.25))
        return [table.reshape([2] * len(columns)) for table in both]

    def log_ratio(positive, negative):
        return np.log(positive / positive.sum(-1, keepdims=True)) - np.log(negative / negative.sum(-1, keepdims=True))

    a, c, b = frame.to_numpy(dtype=int).T
    prior = (known.sum() + 0.25 * (~known).sum()) / len(known)
    expected = np.log(prior / (1 - prior)) + log_ratio(*tables("a"))[a]
    expected += log_ratio(*tables("a", "b"))[a, b] + log_ratio(*tables("b", "c"))[b, c]
    np.testing.assert_allclose(make_engine("ptan").fit(frame, known).decision_function(frame), expected)


def test_a_sample_keeps_the_whole_tables_prior_and_is_declared():
    frame, known, _ = planted_table(rows=3000)
    whole, sampled = make_engine("pnb", random_state=0), make_engine("pnb", random_state=0)
    sampled.limits = Limits(rows=500, variables=2, states=100)
    first, second = (engine.fit(frame, known).predict(frame) for engine in (whole, sampled))
    assert sampled.model_.prior == whole.model_.prior
    assert (first == second).mean() > 0.93
    assert f"500 of the {(~known).sum():,} unlabeled rows" in sampled.describe()[1]
    assert "used the 2 " in sampled.describe()[2]
