import numpy as np
import pytest

from gpu_desktop.estimates.estimate import Count
from gpu_desktop.estimates.spot_checks import draw_spot_checks, exact_count, range_after
from tests.estimates.lists import binormal

LIST = binormal()
SHORT = binormal(20, 15, 45, distance=3).after()


@pytest.mark.parametrize("size", [10, 50])
def test_rows_are_drawn_as_often_as_their_chances_say(size):
    draws = [draw_spot_checks(SHORT, size, seed) for seed in range(1500)]
    assert all(len(set(drawn.positions)) == size for drawn in draws)
    chances = np.zeros(60)
    for drawn in draws:
        chances[drawn.positions] = drawn.chances
    assert chances.sum() == pytest.approx(size) and chances.max() <= 1
    assert np.bincount(np.concatenate([drawn.positions for drawn in draws])) / 1500 == pytest.approx(chances, abs=0.05)


def test_checks_lean_toward_doubtful_rows_but_reach_the_far_end():
    positions = draw_spot_checks(LIST.after(np.arange(50)), 60, 0).positions
    quarters = np.histogram(positions, 4, (0, 1950))[0]
    assert quarters[0] > 1.3 * quarters[3] > 0
    assert (np.diff(positions) < 0).any()


def test_the_draw_is_seeded_and_skips_what_it_is_told_to():
    first, again = (draw_spot_checks(SHORT, 10, 3, skip=np.arange(30)).positions for _ in range(2))
    assert (first == again).all() and first.min() >= 30
    assert sorted(draw_spot_checks(SHORT, 99, 0).positions) == list(range(60))


def test_an_audit_is_a_plain_sample_of_the_top():
    audit = draw_spot_checks(SHORT, 10, 0, top=40)
    assert audit.positions.max() < 40 and (audit.chances == 0.25).all()


def test_what_checks_would_buy_is_near_what_they_do_buy():
    counts = LIST.after(np.arange(50))
    promised, more = range_after(counts, 50), range_after(counts, 200)
    bought = [LIST.after([*range(50), *50 + draw_spot_checks(counts, 50, seed).positions]).hidden for seed in range(5)]
    assert promised.high / promised.low == pytest.approx(np.median([c.high / c.low for c in bought]), rel=0.3)
    assert more.high - more.low < promised.high - promised.low < counts.hidden.high - counts.hidden.low


def test_the_exact_count_of_a_large_population_is_clopper_and_pearsons():
    """Their 90% interval for 6 of 20 is 0.1396 to 0.5078."""
    count = exact_count(100_000, 6, 14, 0)
    assert (count.estimate, count.low, count.high) == pytest.approx((30_000, 13_960, 50_780), abs=110)


def test_a_full_audit_is_certain_but_for_its_unsure_rows():
    assert exact_count(20, 6, 14, 0) == Count(6, 6, 6)
    assert exact_count(20, 6, 10, 4) == Count(8, 6, 10)
