"""Work spread over the cores in a way that cannot change its result.

Threads suffice, since numpy and scikit-learn release the GIL, and they spare a frozen app its worker processes.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from gpu_desktop.base.progress import UNWATCHED, Progress

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 8  # each thread holds a fold's matrices, so memory grows with the count
_thread = threading.local()


def thread_count() -> int:
    """Return how many tasks run side by side: the cores at hand, unless GPU_DESKTOP_THREADS says otherwise."""
    from joblib import cpu_count

    wanted = os.environ.get("GPU_DESKTOP_THREADS", "")
    return int(wanted) if wanted.isdecimal() and int(wanted) > 0 else min(cpu_count(), MOST_THREADS)


def task_seed(seed: int, *task: int) -> int:
    """Derive a task's own seed, so that the order in which tasks run does not matter."""
    return int(np.random.SeedSequence(seed, spawn_key=task).generate_state(1)[0] >> 1)


def blocks(count: int, size: int) -> list[slice]:
    """Cut `count` rows into slices of a fixed size."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def map_tasks(work: Callable[[T], R], tasks: Sequence[T], progress: Progress = UNWATCHED) -> list[R]:
    """Return `work(task)` for each task, in order. Inside another task it runs serially, so cores are not overbooked.

    Long tasks should themselves check `progress.quiet()`.
    """
    if getattr(_thread, "in_task", False):
        return [work(task) for task in progress.over(tasks)]

    def run(task: T) -> R:
        progress.check()
        _thread.in_task = True
        # OpenMP keeps its limit for each thread, BLAS for the process.
        with _libraries().limit(limits=1, user_api="openmp"):
            return work(task)

    with single_threaded_libraries(), ThreadPoolExecutor(thread_count()) as pool:
        futures = [pool.submit(run, task) for task in tasks]
        try:
            return [future.result() for future in progress.over(futures)]
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def single_threaded_libraries() -> Iterator[None]:
    """Hold BLAS and OpenMP to one thread: their sums round differently with each thread count."""
    with _libraries().limit(limits=1):
        yield


@cache
def _libraries() -> Any:
    import sklearn  # noqa: F401  (loads its OpenMP and SciPy's BLAS, which the controller must find)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
