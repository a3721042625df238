import numpy as np
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.estimates.estimate import Basis, Count, Gap, estimate
from gpu_desktop.estimates.evidence import Marks, place_marks, rows_above
from gpu_desktop.estimates.spot_checks import draw_spot_checks
from gpu_desktop.review.log import Route
from tests.estimates.lists import SyntheticList, binormal

LIST = binormal()
TOP = np.arange(20)


def width(count):
    return count.high - count.low


@pytest.mark.parametrize("seed", range(12))
def test_figures_never_contradict_each_other(seed):
    random = np.random.default_rng(seed)
    size = int(random.choice([4, 30, 3000]))
    case = binormal(int(random.integers(3, 200)), size // 4, size - size // 4, random.uniform(0, 5), seed)
    rows = random.permutation(size)[: random.integers(0, min(size, 80))]
    counts = case.after(rows, random.choice([0, 1, np.nan], len(rows)), random.choice(np.array(list(Route)), len(rows)))
    chances, tops = counts.probabilities, np.arange(len(counts.scores) + 1)
    expected, low, high = counts.hit_curve(tops)
    assert (np.diff(chances) <= 1e-12).all() and 0 < chances[-1] <= chances[0] < 1
    assert expected[1:] == pytest.approx(chances.cumsum())
    assert (low <= expected).all() and (expected <= high).all() and (high <= tops + 1e-9).all()
    assert (np.diff(low) >= -1e-9).all() and (np.diff(high) >= -1e-9).all()
    assert counts.hidden == counts.hits(10**9) == counts.count(tops[:-1])
    assert counts.recall(2).estimate == pytest.approx(chances[:2].sum() / chances.sum())
    assert counts.probability_of(counts.scores) == pytest.approx(chances)


def test_ranges_hold_and_narrow_as_the_review_goes_on():
    held, errors = [], []
    for seed in range(30):
        case = binormal((25, 100, 400)[seed % 3], distance=1 + seed / 15, seed=seed, known_lead=seed % 2)
        first, top = case.after(), case.after(np.arange(50))
        rows = np.append(np.arange(50), 50 + draw_spot_checks(top, 50, seed).positions)
        last, left = case.after(rows), np.delete(case.truth, rows)
        assert width(last.hidden) < width(first.hidden) / 2
        for count, real in (
            (first.hidden, case.truth),
            (top.hits(50), case.truth[50:100]),
            (top.hidden, case.truth[50:]),
            (last.hidden, left),
        ):
            held.append(count.low <= real.sum() <= count.high)
        errors.append([abs(top.hits(50).estimate / 50 - case.truth[50:100].mean()), last.hidden.estimate / left.sum()])
    assert np.mean(held) > 0.8
    assert np.mean(errors, axis=0)[0] < 0.08
    assert np.median(np.abs(np.log(np.array(errors)[:, 1]))) < np.log(1.35)


def test_before_any_mark_the_share_of_positives_in_the_top_is_known_far_better_than_their_number():
    counts = LIST.after()
    recall = counts.recall(300)
    assert 0.1 < recall.low < LIST.truth[:300].sum() / 250 < recall.high < 0.9
    assert counts.basis is Basis.ASSUMPTION
    assert counts.hidden.low < 100 and counts.hidden.high > 1200  # most rows may be positive


def test_the_known_positives_shape_the_curve():
    assert binormal(distance=4).after().recall(300).estimate > binormal(distance=0.7).after().recall(300).estimate + 0.3


def test_positives_that_stand_apart_are_counted_whatever_share_of_them_is_known():
    for known in (80, 600):
        counts = binormal(known, distance=7).after()
        assert counts.hidden.estimate == pytest.approx(250, rel=0.25)
        assert counts.hits(50).estimate > 45


def test_spot_checks_can_show_that_most_rows_are_positive():
    case = binormal(known=60, hidden=1400, negatives=600, distance=0.5, known_lead=2)
    counts = case.after(np.arange(0, 2000, 25))
    assert counts.hidden.estimate == pytest.approx(1344, rel=0.2)


def test_each_mark_moves_the_estimate_its_own_way():
    outcomes = np.tile([1.0, 0.0], 10)
    for marks in range(0, 20, 3):
        real, unsure, false = (
            LIST.after(np.arange(marks + 1), np.append(outcomes[:marks], last)).probabilities[5:25].sum()
            for last in (1, np.nan, 0)
        )
        assert real > unsure > false


def test_a_long_review_overrules_the_prior():
    outcome = np.arange(1500) % 10 == 0  # level, where the known positives promise a steep fall
    assert LIST.after(np.arange(1500), outcome).hits(200).estimate == pytest.approx(20, abs=6)


def test_only_the_order_of_the_scores_matters():
    stretched = SyntheticList(np.exp(3 * LIST.known), np.exp(3 * LIST.scores), LIST.truth)
    assert stretched.after(TOP).probabilities == pytest.approx(LIST.after(TOP).probabilities)


def test_equal_scores_have_equal_chances():
    counts = SyntheticList(LIST.known.round(), LIST.scores.round(), LIST.truth).after()
    assert not np.diff(counts.probabilities)[np.diff(counts.scores) == 0].any()


def test_rows_picked_by_hand_say_less():
    rows, outcome = np.arange(500, 2000, 50), np.arange(30) % 10 > 0
    before = LIST.after().hidden.estimate
    spot, search = (LIST.after(rows, outcome, route).hidden.estimate for route in (Route.SPOT_CHECK, Route.SEARCH))
    assert spot > search > before
    assert search < 2 * before
    assert LIST.after(rows, outcome, Route.SEARCH).gaps == (Gap.MOSTLY_SEARCHED,)


def test_no_number_of_searched_rows_outweighs_reading_the_list():
    rows = np.append(np.arange(50), np.arange(100, 2000, 4))
    routes = np.where(rows < 50, Route.LIST, Route.SEARCH)
    counts = LIST.after(rows, np.where(rows < 50, rows % 2, rows > 1000), routes)
    assert counts.hits(20).estimate >= 6


def test_confirmations_with_the_rejections_left_out_are_no_hit_rate():
    case = binormal(distance=1)
    counts = case.after(np.flatnonzero(case.truth[:150]))
    assert Gap.ONLY_CONFIRMATIONS in counts.gaps
    assert counts.basis is Basis.ASSUMPTION
    assert counts.hits(50).estimate < 40


def test_an_unbroken_run_of_confirmations_is_believed():
    counts = LIST.after(TOP, 1)
    assert counts.gaps == (Gap.FAR_END_UNCHECKED,)
    assert counts.hits(20).estimate >= 17


def test_unsure_rows_stay_on_the_list_and_are_no_evidence():
    counts = LIST.after(TOP, np.nan)
    assert counts.hidden == LIST.after().hidden
    assert counts.gaps == (Gap.MANY_UNSURE,)


def test_confirmed_negatives_lower_the_count():
    assert LIST.after(negative_scores=LIST.scores[:30]).probabilities.sum() < 0.9 * LIST.after().probabilities.sum()


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.97, 1])
def test_the_users_share_stands_until_there_are_marks(share):
    counts = LIST.after(own_share=share)
    assert counts.probabilities.sum() == pytest.approx(2000 * share)
    assert width(counts.hidden) < width(LIST.after().hidden) / 2
    assert 0 <= counts.probabilities.min() <= counts.probabilities.max() <= 1


def test_marks_correct_the_users_share():
    assert LIST.after(np.arange(0, 2000, 10), own_share=0.7).first_share < 0.25


def test_a_share_beyond_one_is_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        LIST.after(own_share=10)


@pytest.mark.parametrize("known", [5, 500, 20_000])
def test_without_signal_chances_are_flat_and_under_a_half(known):
    counts = binormal(known, distance=0).after(informative=False)
    assert not counts.can_promise
    assert np.ptp(counts.probabilities) == 0 and counts.probabilities[0] < 0.5


def test_after_a_leak_only_the_marks_speak():
    leaked = SyntheticList(LIST.known + 50, LIST.scores, LIST.truth)
    counts = leaked.after(TOP, informative=False)
    assert counts.can_promise
    assert counts.probabilities == pytest.approx(LIST.after(TOP, informative=False).probabilities)


def test_subsets_and_amounts_add_up_and_their_ranges_hold():
    rows = np.arange(0, 2000, 10)
    counts, truth = LIST.after(rows), np.delete(LIST.truth, rows)
    random = np.random.default_rng(0)
    amounts, groups = random.lognormal(0, 1.5, 1800), random.integers(0, 20, 1800)
    parts = [np.flatnonzero(groups == group) for group in range(20)]
    totals = [counts.total(amounts[part], part) for part in parts]
    assert sum(total.estimate for total in totals) == pytest.approx(counts.total(amounts, np.arange(1800)).estimate)
    assert sum(t.low <= amounts[part] @ truth[part] <= t.high for t, part in zip(totals, parts, strict=True)) >= 16
    assert sum((c := counts.count(part)).low <= truth[part].sum() <= c.high for part in parts) >= 17
    assert counts.count(np.arange(0)) == Count(0, 0, 0)


def test_one_large_amount_may_be_real_or_not():
    counts = LIST.after(np.arange(0, 2000, 10))
    amounts = np.where(np.arange(1800) == 200, 1e6, np.nan)
    total = counts.total(amounts, np.arange(1800))
    assert (total.low, total.high) == (0, 1e6)


def test_a_filter_may_differ_from_other_rows_of_its_score():
    counts = LIST.after(np.arange(0, 2000, 3))
    part = counts.count(np.arange(0, 1333, 2))
    assert width(part) / part.estimate > 1.7 * width(counts.hidden) / counts.hidden.estimate


def test_a_finished_list_has_nothing_left():
    case = binormal(5, 3, 7)
    counts = case.after(np.arange(10))
    assert counts.hidden == Count(0, 0, 0)
    assert counts.probability_of(np.zeros(1)) == pytest.approx(0.3)


def test_on_a_fixed_list_a_mark_keeps_its_place():
    rows = np.random.default_rng(0).permutation(2000)[:300]
    marks = Marks(LIST.scores[rows], rows_above(LIST.scores, rows), np.zeros(300), np.full(300, Route.LIST))
    assert (place_marks(marks, LIST.scores[::-1]).places == rows).all()


def test_a_row_counts_where_it_stood_before_its_mark():
    """Learning brought these rows up from the end of the first list, so they say nothing good about the end."""
    marks = Marks(LIST.scores[-30:], np.zeros(30, int), np.ones(30), np.full(30, Route.LIST))
    counts = estimate(LIST.known, LIST.scores, listed_scores=LIST.scores[:-30], marks=marks)
    assert counts.hidden == LIST.after(np.arange(30), 1).hidden
