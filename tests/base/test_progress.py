import threading

import pytest

from gpu_desktop.base.errors import Cancelled
from gpu_desktop.base.parallel import map_tasks, task_seed
from gpu_desktop.base.progress import Progress, time_left


def test_a_stage_reports_within_its_share_of_the_bar():
    reports = []
    Progress(lambda *report: reports.append(report)).stage("Learning", 0.5, 1).part(0.5, 1).update(0.5)
    assert reports == [(0.5, "Learning"), (0.875, None)]


def test_time_left_waits_for_evidence():
    assert [time_left(0.01, 60), time_left(0.5, 20), time_left(0.25, 60)] == ["", "about 20 s left", "about 3 min left"]


def test_tasks_keep_their_order_and_nested_ones_stay_on_their_thread(monkeypatch):
    monkeypatch.setenv("GPU_DESKTOP_THREADS", "2")

    def outer(number):
        return number, set(map_tasks(lambda _: threading.get_ident(), range(3))) == {threading.get_ident()}

    assert map_tasks(outer, range(6)) == [(number, True) for number in range(6)]


def test_a_cancel_stops_the_tasks_that_have_not_begun(monkeypatch):
    monkeypatch.setenv("GPU_DESKTOP_THREADS", "2")
    begun = []
    with pytest.raises(Cancelled):
        map_tasks(begun.append, range(1000), Progress(should_stop=lambda: len(begun) >= 3))
    assert len(begun) < 6


def test_each_task_has_a_seed_of_its_own():
    assert len({task_seed(seed, task) for seed in range(10) for task in range(10)}) == 100
