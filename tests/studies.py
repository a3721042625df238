"""Real rankings of a synthetic table, for the tests of whatever shows one."""

from functools import cache

from gpu_desktop.analysis.rank import rank
from gpu_desktop.analysis.result import RunSettings
from gpu_desktop.analysis.study import Study
from gpu_desktop.tables.columns import Role
from tests.comparisons import frame_task, labelled_frame

HOSTILE = '<script>alert(1)</script> <img src="http://example.invalid/x"> $x^$ {{ 7*7 }} &amp;'


def study_of(frame, method="pnb"):
    task = frame_task(frame)
    task, settings = task.with_role("name", Role.ID) if "name" in frame else task, RunSettings(method)
    return Study(task, settings, rank(task, settings)[0])


def named_frame():
    """Rows are named P1, P2 and so on; `shade` follows `colour`, so that a network has an arc to find."""
    frame = labelled_frame(rows=300)
    frame.insert(0, "name", [f"P{number + 1}" for number in range(len(frame))])
    return frame.assign(shade=frame["colour"].map({"red": "warm", "green": "cool", "blue": "cool"}))


@cache
def small_study(method="pnb"):
    return study_of(named_frame(), method)


@cache
def hostile_study():
    """Markup in a header, in the IDs and in the cells that become reasons."""
    frame = named_frame().replace({"red": HOSTILE}).rename(columns={"colour": f"<b>{HOSTILE}"})
    return study_of(frame.assign(name=frame["name"] + "<script>"), "gpu-bn")
