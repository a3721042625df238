"""CPU time and wall time of a piece of work."""

import time
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Timed:
    result: Any
    cpu: float
    wall: float


def timed(work):
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    return Timed(result, time.process_time() - cpu, time.perf_counter() - wall)


def fastest(work, repeats):
    return min((timed(work) for _ in range(repeats)), key=lambda run: run.wall)
