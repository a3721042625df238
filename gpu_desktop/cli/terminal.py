"""Progress and warnings on standard error, which leaves standard output to results."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from gpu_desktop.base.progress import Progress, time_left

_SECONDS_BETWEEN_LINES = 10


def warn(message: str) -> None:
    tell(f"Warning: {message}")


def tell(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Show a bar in a terminal. A log gets a line for each stage, and now and then one with the time left."""
    started = last_line = time.monotonic()
    current = ""
    bar = tqdm(total=1.0, file=sys.stderr, disable=None, leave=False, bar_format="{percentage:3.0f}% |{bar:20}| {desc}")

    def report(done: float, stage: str | None) -> None:
        nonlocal current, last_line
        now = time.monotonic()
        is_new, current = stage not in (None, current), stage or current
        text = ", ".join(filter(None, (current, time_left(done, now - started))))
        if not bar.disable:
            bar.set_description_str(text, refresh=is_new)
            bar.update(done - bar.n)
        elif is_new or now - last_line > _SECONDS_BETWEEN_LINES:
            last_line = now
            tell(f"{done:4.0%} {text}")

    with bar:
        yield Progress(report)
