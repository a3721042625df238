"""All that a job knows of whoever is watching it: where to report, and whether to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from gpu_desktop.base.errors import Cancelled

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """A stretch of the progress bar. Every method but `part` raises `Cancelled` once the user has asked to stop.

    `report` gets the share of the whole job that is done, and the name of the stage when a new one begins.
    """

    report: Callable[[float, str | None], None] | None = None
    should_stop: Callable[[], bool] | None = None
    start: float = 0.0
    end: float = 1.0

    def check(self) -> None:
        if self.should_stop is not None and self.should_stop():
            raise Cancelled

    def update(self, done: float, stage: str | None = None) -> None:
        """Report that the share `done` of this stretch is finished."""
        self.check()
        if self.report is not None:
            self.report(self._position(done), stage)

    def part(self, start: float, end: float) -> Progress:
        """Return the given share of this stretch, to hand to a step."""
        return replace(self, start=self._position(start), end=self._position(end))

    def stage(self, name: str, start: float = 0.0, end: float = 1.0) -> Progress:
        """Announce a step by name and return its share of this stretch."""
        self.update(start, name)
        return self.part(start, end)

    def quiet(self) -> Progress:
        """Return a progress that can be cancelled but reports nothing, for steps that run side by side."""
        return Progress(should_stop=self.should_stop)

    def over(self, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, moving the bar with each."""
        for index, item in enumerate(items):
            self.update(index / len(items))
            yield item
        self.update(1.0)

    def _position(self, done: float) -> float:
        return self.start + (self.end - self.start) * min(max(done, 0.0), 1.0)


UNWATCHED = Progress()


def time_left(done: float, seconds: float) -> str:
    """Word the time that a job still needs; empty until there is enough to go by."""
    if done < 0.05 or seconds < 3:
        return ""
    left = seconds * (1 - done) / done
    if left < 55:
        return f"about {max(5, 5 * round(left / 5))} s left"
    return f"about {round(left / 60)} min left"
