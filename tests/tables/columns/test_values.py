from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.columns.dates import read_date, read_iso_dates
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.numbers import read_number, read_plain_numbers
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.columns.values import parse_numbers
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.read import read_table
from tests.tables.files import notes_of, saved, table_of

NAN = float("nan")


def values_of(table, options=None):
    return parse_numbers(table.columns[-1], guess_columns(table, options or ReadOptions())[-1]).tolist()


def days(year, month, day):
    return (date(year, month, day) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "12,5", "1,250"], [0.435, 12.5, 1.25]),
        (["1.234,5", "2.500", "7"], [1234.5, 2500, 7]),
        (["1,234.5", "2,500", "7"], [1234.5, 2500, 7]),
        (["1\u00a0234,5", "1'000", "1 000 000"], [1234.5, 1000, 1e6]),
        (["12,34,567.5", "1"], [1234567.5, 1]),
        (["12%", "0.5 %"], [12, 0.5]),
        (["$1,200", "$35"], [1200, 35]),
        (["1.200 €", "35 €"], [1200, 35]),
        (["($1,200.50)", " $  (3.00)", "-$4", " $ -   "], [-1200.5, -3, -4, 0]),
        (["12.50 DR", "3.25 CR", "4.5-", "−2"], [12.5, -3.25, -4.5, -2]),
        (["<0.005", "0.2", ">10", "< 0.01", "90+"], [0.0025, 0.2, 10, 0.005, 90]),
        (["1e-5", "2.5E+3", "7.2 ± 0.1"], [1e-5, 2500, 7.2]),
        (["NA", "None", "null", "#DIV/0!", "", "1.5", "2"], [NAN] * 5 + [1.5, 2]),
        (["5 kg", "6 kg", "7.5 kg"], [5, 6, 7.5]),
        (["06:30", "6:45 PM", "12:00 AM"], [6.5, 18.75, 0]),
        (["31°30'36\"S", "115.5°E", "W 4°15′"], [-31.51, 115.5, -4.25]),
    ],
    ids=str,
)
def test_numbers_as_people_write_them(cells, expected):
    assert values_of(table_of(x=cells)) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("text", ["12A", "2nd", "1.2.3", "10²", "1,23,4", "1-2", "--5", "(5", "1:12345", "1_000"])
def test_what_is_no_number(text):
    assert np.isnan(read_number(text)[:2]).all()


def test_an_ambiguous_decimal_mark_is_a_named_question(tmp_path):
    table = read_table(saved(tmp_path, "id\tmass\na1\t1,234\na2\t56,789\n"))
    assert guess_columns(table)[1].question.code == "decimal-mark"
    with pytest.raises(InputError, match=r'does "1,234" mean 1234 or 1.234\?.*--decimal'):
        values_of(table)
    assert values_of(table, ReadOptions(decimal=".")) == [1234, 56789]
    assert values_of(table, ReadOptions(decimal=",")) == [1.234, 56.789]


def test_the_other_columns_settle_a_decimal_mark_and_the_user_is_told(tmp_path):
    table = read_table(saved(tmp_path, "id;a;b\na1;12,5;1.234\na2;0,435;2.500\n"))
    assert values_of(table) == [1234, 2500]
    assert '"1.234" is read as 1234' in notes_of(table)["decimal-mark"]


def test_a_telling_cell_far_down_decides_for_the_whole_column():
    cells = [f"{whole},{part}" for whole in range(1, 11) for part in range(100, 1000)]
    assert values_of(table_of(x=[*cells, "0,5"]))[0] == 1.1


def test_a_mark_that_the_cells_contradict_is_refused():
    with pytest.raises(InputError, match='cannot read its "0,5"'):
        values_of(table_of(x=["1,234", "0,5"]), ReadOptions(decimal="."))


def test_the_rule_for_detection_limits_is_stated():
    assert "half of its limit" in notes_of(table_of(au=["<0.005", "0.2", "0.31"]))["limits"]


def test_a_stray_word_among_numbers_is_missing_with_a_warning():
    table = table_of(x=["1.5", "2.5", "about 3", "4.5"])
    assert values_of(table) == pytest.approx([1.5, 2.5, NAN, 4.5], nan_ok=True)
    assert '"about 3", first in row 3' in notes_of(table)["unreadable-cells"]


def test_amounts_in_several_currencies_are_not_compared():
    table = table_of(id=map(str, range(30)), amount=[f"{'$€£'[index % 3]}{index}.50" for index in range(30)])
    assert guess_columns(table)[1].kind is not Kind.NUMBER
    assert '"$", "€", "£"' in notes_of(table)["several-units"]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2023-12-31"],
        ["01/02/2024", "31/12/2023"],
        ["2/1/24", "12/31/23"],
        ["01.02.2024", "31.12.2023"],
        ["20240201", "20231231"],
        ["1-Feb-24", "Dec 31st, 2023"],
        ["1. Februar 2024", "31 décembre 2023"],
        ["Thu, 1 Feb 2024", "2023/12/31"],
        ["2024-02-01T02:00:00+02:00", "12/31/2023 12:00 AM"],
    ],
    ids=str,
)
def test_dates_in_several_spellings(cells):
    assert values_of(table_of(date=cells)) == [days(2024, 2, 1), days(2023, 12, 31)]


@pytest.mark.parametrize("others", [["03/04/2024"], ["13/01/2024", "01/13/2024"]], ids=["no hint", "both orders"])
def test_day_and_month_are_never_silently_swapped(others):
    table = table_of(sampled=["01/02/2024", *others])
    assert guess_columns(table)[0].question.code == "date-order"
    with pytest.raises(InputError, match="2024-02-01 or 2024-01-02"):
        values_of(table)
    assert values_of(table, ReadOptions(date_order="mdy"))[0] == days(2024, 1, 2)


def test_an_order_taken_from_another_column_is_shown():
    table = table_of(start=["31/01/2024", "01/01/2024"], end=["01/02/2024", "03/04/2024"])
    assert '"01/02/2024" is read as 2024-02-01' in notes_of(table)["date-order"]


NUMBERS = st.builds(str.format, st.sampled_from(["{:.0f}", "{:.2f}", "{:.3f}", "{:.1e}"]), st.floats(-2000, 2000))


@given(st.lists(NUMBERS, min_size=1), st.booleans())
def test_plain_numbers_read_alike_one_by_one_and_at_once(cells, comma):
    cells = [cell.replace(".", ",") if comma else cell for cell in cells]
    np.testing.assert_allclose(np.transpose(read_plain_numbers(cells)), [read_number(cell)[:2] for cell in cells])


@given(st.lists(st.dates(date(1000, 1, 1), date(2999, 1, 1)), min_size=1))
def test_iso_dates_read_alike_one_by_one_and_at_once(dates):
    cells = [f"{day} 06:00" for day in dates]
    expected = [days(day.year, day.month, day.day) + 0.25 for day in dates]
    assert read_iso_dates(cells).tolist() == [read_date(cell)[0] for cell in cells] == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 1200) for text in ("Rs. 1,200.00", "Rs 1,200/-", "INR1,200.00", "RM1,200", "HK$1,200", "$1.2k")],
        *[(text, 1200) for text in ("Fr. 1'200.-", "R 1 200", "₦1,200", "1 200 Kč", "1,200円", "SEK 1 200")],
        ("Rs.500", 500),
        ("-Rs. 1,20,000.50", -120000.5),
        ("$ 3.5M", 3_500_000),
        ("120.50-", -120.5),
    ],
)
def test_amounts_in_other_currencies(text, value):
    assert read_number(text).by_point == pytest.approx(value)


def test_a_dash_for_the_cents_is_no_minus():
    assert read_number("€ 1.200,-").by_comma == 1200


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2023-01-09/2023-02-20", "2023-01-09"),
        ("2023-01-09T10:00Z/2023-02-20T11:00Z", "2023-01-09 10:00"),
        ("2023/2024", "2023-01-01"),
        ("2023/01/09", "2023-01-09"),
        ("01/09/2023 as of 01/08/2023", "2023-01-09"),
        ("01/09/2023 - 01/20/2023", "2023-01-09"),
        ("9 Jan 2023 (estimated)", "2023-01-09"),
        ("2023-01-09 10:11:12 CEST", "2023-01-09 10:11:12"),
        ("2023-01-09 10:11 America/New_York", "2023-01-09 10:11"),
        ("Jan 9, 2023 at 1:11 PM EST", "2023-01-09 13:11"),
        ("Mon Jan 09 10:11:12 PST 2023", "2023-01-09 10:11:12"),
        ("Mon Jan 09 2023 10:11:12 GMT-0800 (Pacific Standard Time)", "2023-01-09 18:11:12"),
        ("09JAN2023:10:11:12", "2023-01-09 10:11:12"),
    ],
)
def test_periods_remarks_and_zones(text, meant):
    assert read_date(text)[1] == pytest.approx(np.datetime64(meant, "s").astype(int) / 86_400, abs=1e-6)
