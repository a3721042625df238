import threading

import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.gui.shell.worker import Job, Worker


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    worker.shut_down()


def watched(work, events, **more):
    return Job(
        "Work",
        work,
        done=lambda result: events.append(("done", result)),
        failed=lambda error: events.append(("failed", type(error))),
        cancelled=lambda: events.append(("cancelled",)),
        partial=lambda result: events.append(("partial", result)),
        **more,
    )


def test_stages_and_partial_results_come_before_the_result(qtbot, worker):
    events = []
    worker.progressed.connect(lambda job, share, stage, left: events.append((stage, share)))

    def work(progress):
        progress.stage("Second half", 0.5)
        job.send("half")
        return threading.current_thread() is threading.main_thread()

    job = watched(work, events)
    worker.start(job)
    qtbot.waitUntil(lambda: not worker.busy)
    assert events == [("Second half", 0.5), ("partial", "half"), ("done", False)]


def test_cancel_returns_at_once_and_a_late_result_is_dropped(qtbot, worker):
    events, began, may_end = [], threading.Event(), threading.Event()
    job = worker.start(watched(lambda progress: (began.set(), may_end.wait()), events))
    began.wait()
    worker.cancel(job)
    assert (events, worker.busy, worker.working) == ([("cancelled",)], False, True)
    may_end.set()
    worker.start(watched(lambda progress: "next", events))
    qtbot.waitUntil(lambda: not worker.busy)
    assert events == [("cancelled",), ("done", "next")]


def test_a_job_takes_the_place_of_one_with_its_key(qtbot, worker):
    events = []
    for result in (1, 2):
        worker.start(watched(lambda progress, result=result: result, events, key="same"))
    qtbot.waitUntil(lambda: not worker.busy)
    assert events == [("cancelled",), ("done", 2)]


@pytest.mark.parametrize(
    ("error", "seen_as", "is_crash"),
    [(InputError, InputError, False), (MemoryError, InputError, False), (RuntimeError, RuntimeError, True)],
)
def test_only_unexpected_errors_are_crashes(qtbot, worker, error, seen_as, is_crash):
    events, crashes = [], []
    worker.crashed.connect(crashes.append)

    def work(progress):
        raise error("no")

    worker.start(watched(work, events))
    qtbot.waitUntil(lambda: not worker.busy)
    assert (events, bool(crashes)) == ([("failed", seen_as)], is_crash)


def test_saving_and_lookups_do_not_wait_for_a_run(qtbot, session):
    events, may_end = [], threading.Event()
    session.worker.start(Job("Run", lambda progress: may_end.wait()))
    for lane in (session.lookups, session.saves):
        lane.start(watched(lambda progress: "quick", events))
    try:
        qtbot.waitUntil(lambda: len(events) == 2)
    finally:
        may_end.set()
    assert events == [("done", "quick")] * 2
