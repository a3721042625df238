"""Finished studies, ranked once and shared by the tests of whatever shows one."""

from functools import cache

from tests.studies import dataset_of, labelled_frame, ranked

HOSTILE = '<script>alert(1)</script> <img src="http://example.invalid/x"> $x^$ {{ 7*7 }} &amp;'


def named_frame():
    """Rows are named P1, P2 and so on; `shade` follows `colour`, so that a network has an arc to find."""
    frame = labelled_frame(rows=300)
    return frame.assign(
        name=[f"P{number + 1}" for number in range(len(frame))],
        shade=frame["colour"].map({"red": "warm", "green": "cool", "blue": "cool"}),
    )


def study_of(frame, method="pnb"):
    return ranked(dataset_of(frame), method)[0]


@cache
def small_study(method="pnb"):
    return study_of(named_frame(), method)


@cache
def hostile_study():
    """Markup in a header, in the IDs and in the cells that become reasons."""
    frame = named_frame().replace({"red": HOSTILE}).rename(columns={"colour": f"<b>{HOSTILE}"})
    return study_of(frame.assign(name=frame["name"] + "<script>"), "gpu-bn")
