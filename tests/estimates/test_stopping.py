import numpy as np
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.estimates.stopping import stopping
from gpu_desktop.review.log import Route
from tests.estimates.lists import SyntheticList, binormal


def with_positives(rows, positives):
    scores = -np.arange(rows, dtype=float)
    return SyntheticList(scores[positives] + 0.5, scores, np.isin(np.arange(rows), positives))


FEW = with_positives(1000, [0, 1, 2, 5, 8, 13, 21, 30, 44, 60, 75, 90, 130])
SOME = with_positives(400, [*range(0, 90, 2), 120, 170])
MANY = with_positives(2000, [*range(100), 150, 200, 300, 420])


@pytest.mark.parametrize(
    ("case", "read", "target", "p_value"),
    [
        (FEW, 700, 0.95, 0.34522439585730724),
        (FEW, 700, 0.8, 0.014018084234278775),
        (SOME, 300, 0.95, 0.08185874531856062),
        (SOME, 300, 0.8, 2.6003599431805094e-05),
        (MANY, 1100, 0.95, 0.034043931213988035),
        (MANY, 1100, 0.8, 2.15900278187733e-07),
    ],
)
def test_p_values_are_buscarpys(case, read, target, p_value):
    """The reference values are from calculate_h0 of buscarpy 0.0.2."""
    result = stopping(case.after(np.arange(read)), target)
    assert result.p_value == pytest.approx(p_value)
    assert result.safe == (p_value < 0.05) == (result.more_rows == 0)


def test_a_run_of_misses_is_not_safe():
    assert not stopping(MANY.after(np.arange(720))).safe


def test_the_rows_still_to_read_are_about_right():
    case = binormal(distance=2.5)
    more = stopping(case.after(np.arange(600))).more_rows
    assert not stopping(case.after(np.arange(600 + more // 2))).safe
    assert stopping(case.after(np.arange(600 + more * 3 // 2)[:1900])).safe


@pytest.mark.parametrize("route", [Route.SEARCH, Route.SPOT_CHECK, Route.LIST, Route.UNKNOWN])
def test_misses_from_the_far_end_do_not_make_it_safe(route):
    rows = np.append(np.arange(110), np.arange(1999, 700, -1))
    assert stopping(MANY.after(rows, route=np.where(rows < 110, Route.LIST, route))).p_value > 0.5


def test_searched_misses_do_not_make_it_safe_even_at_the_top():
    rows = np.arange(1100)
    assert not stopping(MANY.after(rows, route=np.where(rows < 430, Route.LIST, Route.SEARCH))).safe


def test_positives_picked_out_beforehand_leave_no_false_run_of_misses():
    case = with_positives(1000, range(0, 1000, 10))
    rows = np.argsort(~case.truth[:700], kind="stable")
    assert stopping(case.after(rows, route=np.where(case.truth[rows], Route.SEARCH, Route.LIST))).p_value > 0.5


def test_it_is_not_safe_while_the_estimate_says_otherwise():
    """The test passes, but spot checks at the far end keep finding positives."""
    rows = np.append(np.arange(1300), np.arange(1800, 2000, 10))
    result = stopping(
        MANY.after(rows, MANY.truth[rows] | (rows >= 1800), np.where(rows < 1800, Route.LIST, Route.SPOT_CHECK))
    )
    assert result.p_value < 0.05 and not result.safe


def test_unsure_rows_count_as_missed():
    rows = np.arange(2000)
    result = stopping(MANY.after(rows, np.where((rows >= 500) & (rows < 510), np.nan, MANY.truth)))
    assert not result.safe and result.more_rows is None


def test_a_list_read_to_its_end_is_safe_and_an_unread_one_is_not():
    assert stopping(FEW.after(np.arange(1000)), 1).safe
    unread = stopping(FEW.after())
    assert not unread.safe and 0 < unread.more_rows <= 1000


def test_safe_is_true():
    for seed in range(8):
        case = binormal(30, 100, 900, distance=seed / 2, seed=seed)
        read = next(read for read in range(300, 1001, 100) if stopping(case.after(np.arange(read))).safe)
        assert case.truth[:read].sum() >= 95
    assert read <= 600


def test_a_target_in_percent_is_refused():
    with pytest.raises(InputError, match="at most 1"):
        stopping(FEW.after(), 95)
