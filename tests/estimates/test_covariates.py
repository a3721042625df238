import numpy as np
import pytest
from scipy.special import expit

from gpu_desktop.estimates.covariates import Covariates
from gpu_desktop.estimates.stopping import stopping
from gpu_desktop.review.log import Route
from tests.estimates.lists import SyntheticList, binormal

ROWS = 2000


def with_effects(effects, seed):
    """A list whose rows are real by their score and by `effects`, in log odds."""
    random, case = np.random.default_rng(seed), binormal(seed=seed, distance=1)
    return SyntheticList(case.known, case.scores, random.random(ROWS) < expit(case.scores - 3 + effects))


def after(case, rows, covariates, route=Route.LIST):
    return case.after(rows, route=route, covariates=covariates.take(np.append(rows, np.delete(np.arange(ROWS), rows))))


def by_value(seed):
    """Large amounts are real far more often than others of their score. The first 60 by value are read."""
    sizes = np.random.default_rng([seed, 1]).normal(size=ROWS)
    case, amounts = with_effects(2.5 * (sizes - 0.5).clip(0), seed), np.exp(2 * sizes)
    rows = np.argsort(-amounts * case.after().probabilities)[:60]
    covariates = Covariates.of(case.scores, np.zeros(ROWS, bool), amounts, None)
    return case, rows, after(case, rows, covariates, Route.BY_VALUE), np.delete(amounts, rows)


def test_reading_by_value_does_not_pass_for_a_sample_of_the_list():
    allowed, naive = [], []
    for seed in range(5):
        case, rows, counts, _ = by_value(seed)
        real = np.delete(case.truth, rows).sum()
        allowed.append(counts.hidden.low / real)
        naive.append(case.after(rows).hidden.low / real)
    assert np.median(allowed) < 1 and min(naive) > 4


def test_reading_by_value_teaches_what_large_amounts_hold():
    case, rows, counts, amounts = by_value(0)
    order = np.argsort(-counts.probabilities * amounts)
    ahead, truth = counts.reordered(order), np.delete(case.truth, rows)[order]
    assert ahead.hits(50).low <= truth[:50].sum() <= ahead.hits(50).high
    assert ahead.hits(50).estimate > counts.by_score[order[:50]].sum() + 5
    assert ahead.hidden == counts.hidden


def test_misses_read_by_value_do_not_make_it_safe():
    """A tenth of the leading rows are worth too little to come up, and may well be real."""
    case = binormal(distance=5)
    rows = np.flatnonzero(np.arange(1500) % 10 > 0)
    assert stopping(case.after(rows, route=Route.BY_VALUE)).p_value > 0.5
    assert stopping(case.after(np.arange(1500), route=Route.BY_VALUE)).safe


@pytest.mark.parametrize("spread", [0, 0.6, 1.2])
def test_the_known_positives_show_how_much_clusters_differ(spread):
    random, clusters = np.random.default_rng(0), np.arange(40_000) % 200
    scores = random.normal(size=len(clusters))
    known = random.random(len(clusters)) < expit(scores - 4.5 + spread * random.normal(size=200)[clusters])
    assert Covariates.of(scores, known, None, clusters).spread == pytest.approx(spread, abs=0.25)


def test_ranges_allow_for_neighbours():
    """Every run of 40 rows is one hillside, and hillsides differ."""
    clusters, top, held = np.arange(ROWS) // 40, np.arange(40), []
    covariates = Covariates(np.zeros(ROWS, int), clusters, 1.5)
    for seed in range(25):
        case = with_effects(1.5 * np.random.default_rng([seed, 1]).normal(size=50)[clusters], seed)
        either = after(case, top, covariates).hits(40), case.after(top).hits(40)
        held.append([count.low <= case.truth[40:80].sum() <= count.high for count in either])
    allowed, naive = np.mean(held, axis=0)
    assert naive < 0.7 and allowed >= 0.8


def test_marks_on_one_hillside_say_less_than_marks_all_over():
    clusters = np.arange(ROWS) // 40
    everywhere = Covariates(np.zeros(ROWS, int), clusters, 1.5)
    assert (everywhere.take(np.arange(40)).weights(everywhere, 0.5) < 0.3).all()
    assert (everywhere.take(np.arange(0, ROWS, 5)).weights(everywhere, 0.5) == 1).all()
