import pytest

from gpu_desktop.analysis.explain.result import Reason, Standing
from gpu_desktop.charts.reason_wording import reason_text, reasons_text


@pytest.mark.parametrize(
    ("reason", "text"),
    [
        (Reason("size", 1), "size is empty"),
        (Reason("size", 1, "63.233999999999995", standing=Standing.VERY_HIGH), "size = 63.234 (very high)"),
        (Reason("title", 1, word="pump"), "title has “pump”"),
    ],
)
def test_a_reason_in_words(reason, text):
    assert reason_text(reason) == text


def test_the_cell_gives_the_reasons_for_and_a_weighty_one_against():
    reasons = [Reason("a", 3, "1"), Reason("b", -2, "2"), Reason("c", 1, "3"), Reason("d", -0.1, "4")]
    assert reasons_text(reasons) == "a = 1; c = 3; against: b = 2"


def test_the_cell_names_a_text_column_once():
    assert reasons_text([Reason("t", 2, word="a"), Reason("t", 1, word="b")]) == "t has “a”, “b”"
