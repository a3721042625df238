"""Does the window stall at half a million rows? The event loop's longest gap in each step, Cancel, and memory.

python -m benchmarks.window DATA [--rows N] [--runs N] [--method NAME] [--map]
"""

import argparse
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtCore import Qt, QTimer

from gpu_desktop.gui.self_test.driver import Driver, driven_window
from gpu_desktop.gui.shell.saving import DISCARD
from gpu_desktop.gui.shell.session import Step
from gpu_desktop.gui.shell.system_check import has_display
from gpu_desktop.gui.widgets.dialogs import answering

# Another process writes the table, so that this one starts without pandas, as the program does.
WRITE_TABLE = """
import sys, numpy as np, pandas as pd
source, target, rows = sys.argv[1], sys.argv[2], int(sys.argv[3])
frame = pd.read_csv(source).sample(rows, replace=True, random_state=0, ignore_index=True)
known = frame.index[frame.pop("class").str.startswith(">")][: min(2000, rows // 20)]
frame.insert(0, "id", [f"P{row:07}" for row in range(rows)])
frame["status"] = np.where(frame.index.isin(known), "known", "open")
frame.to_csv(target, index=False)
"""


class GapMeter:
    """Times the gaps between the ticks of a fast timer, and says where the longest came from.

    On a busy computer a gap is also spent waiting for a core, so the CPU time used in it is the fairer figure.
    """

    def __init__(self) -> None:
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        print(f"{'step':<26}{'took':>9}{'longest gap':>13}{'in CPU time':>13}  spent in")

    @contextmanager
    def during(self, step: str) -> Iterator[None]:
        self._last, self._longest, self._busiest, self._place = _clocks(), 0.0, 0.0, ""
        began = self._last[0]
        self._timer.start()
        yield
        self._tick()
        self._timer.stop()
        gaps = "".join(f"{1000 * gap:>10.0f} ms" for gap in (self._longest, self._busiest))
        print(f"{step:<26}{self._last[0] - began:>7.1f} s{gaps}  {self._place}", flush=True)

    def _tick(self) -> None:
        now = _clocks()
        gap, cpu, own = (after - before for after, before in zip(now, self._last, strict=True))
        self._last, self._longest = now, max(self._longest, gap)
        if min(gap, cpu) > self._busiest:
            self._busiest = min(gap, cpu)
            self._place = "the window's thread" if own > cpu / 2 else _places_of_workers()


def _clocks() -> tuple[float, float, float]:
    return time.perf_counter(), time.process_time(), time.thread_time()


def _places_of_workers() -> str:
    """Name the line of ours at which each busy thread stands; one that held the GIL is just past the long call."""
    places = []
    for frame in sys._current_frames().values():
        lines = (f"{each.f_globals.get('__name__')}:{line}" for each, line in traceback.walk_stack(frame))
        place = next((line for line in lines if line.startswith("gpu_desktop.")), "")
        if place and not place.startswith(("gpu_desktop.gui.shell.worker", "gpu_desktop.gui.self_test.driver")):
            places.append(place.removeprefix("gpu_desktop."))
    return ", ".join(places)


def add_places(table: Path) -> None:
    header, *rows = table.read_text().splitlines()
    placed = (f"{row},{at % 1000 / 100:.2f},{40 + at // 1000 / 100:.2f}" for at, row in enumerate(rows))
    table.write_text("\n".join([f"{header},longitude,latitude", *placed]))


def mark_known(driver: Driver) -> None:
    source = driver.go_to(Step.KNOWN).column
    driver.click_cell(source.values, source.shown_values.index("known"))


def measure_gaps(driver: Driver, table: Path, method: str) -> None:
    window, meter = driver.window, GapMeter()
    with meter.during("loading the libraries"):
        driver.do(window.begin)
    with meter.during("reading"):
        driver.do(window.opener.choose_file, table)
    with meter.during("marking known positives"):
        mark_known(driver)
    driver.session.update_settings(method=method)
    with meter.during("running"):
        driver.click(driver.go_to(Step.RUN).run_button)
    tab = window.tab(Step.CANDIDATES)
    with meter.during("marking rows"):
        driver.click_cell(tab.table, 0, 1)
        for key in "ccrcrucc":
            driver.press(tab.table, key)
    if tab.map.scene is not None:
        with meter.during("moving the map"):
            for key in "+++--0":
                driver.press(tab.map.card.canvas, key)
                driver.wait_until(lambda: tab.map.card.canvas.is_drawn)
    with meter.during("sorting"):
        for column in (1, tab.table.model().columnCount() - 2):
            driver.do(lambda column=column: tab.table.horizontalHeader().sectionClicked.emit(column))
    with meter.during("searching"):
        driver.press(tab.search_bar.search, "doctorate")
        driver.wait_until(lambda: tab.table.shown.view.search)
        driver.settle()
        tab.search_bar.search.clear()
        driver.wait_until(lambda: not tab.table.shown.view.search)
        driver.settle()
    with meter.during("selecting all"):
        driver.do(tab.table.selectAll)
    with meter.during("saving"):
        driver.click(window.save_button, table.with_suffix(".gpuproj"))
    for suffix in (".csv", ".xlsx"):
        with meter.during(f"exporting {suffix}"):
            driver.click(tab.exports.export_button)
            driver.pick(tab.exports.dialog.format, suffix)
            driver.do(tab.exports.dialog.accept, table.with_name(f"list{suffix}"))
    with meter.during("showing the model"):
        driver.go_to(Step.MODEL)
    with meter.during("opening the project"):
        driver.do(window.opener.choose_file, table.with_suffix(".gpuproj"))


def measure_cancel(driver: Driver) -> None:
    session, waits = driver.session, []
    for seconds in (0.3, 1, 2, 4, 7):
        session.run()
        moment = time.perf_counter() + seconds
        driver.wait_until(lambda moment=moment: time.perf_counter() > moment)
        if session.is_running:
            began = time.perf_counter()
            driver.click(driver.window.strip.cancel, wait=False)
            driver.wait_until(lambda: not session.worker.working)
            waits.append(f"{time.perf_counter() - began:.2f} s")
    print(f"from Cancel until the work stops: {', '.join(waits)}", flush=True)


def measure_memory(driver: Driver, runs: int) -> None:
    sizes = []
    for seed in range(runs):
        driver.session.update_settings(seed=seed)
        driver.do(driver.session.run)
        sizes.append(f"{psutil.Process().memory_info().rss / 2**20:.0f}")
    print(f"MB in use after each run: {' '.join(sizes)}", flush=True)


def measure_closing(driver: Driver) -> None:
    driver.session.run()
    moment = time.perf_counter() + 2
    driver.wait_until(lambda: time.perf_counter() > moment)
    with answering(DISCARD):
        driver.window.close()
    print(f"from closing in mid-run until every thread has ended: {time.perf_counter() - moment:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--map", action="store_true", help="lay the rows out on a synthetic grid")
    flags = parser.parse_args()
    if not has_display():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory() as scratch:
        table = Path(scratch) / "adult.csv"
        source = flags.data / "extra" / "adult.csv.gz"
        subprocess.run([sys.executable, "-c", WRITE_TABLE, source, table, str(flags.rows)], check=True)
        if flags.map:
            add_places(table)
        began = time.perf_counter()
        with driven_window(Path(scratch)) as driver:
            driver.settle()
            print(f"window shown in {time.perf_counter() - began:.2f} s; numpy loaded: {'numpy' in sys.modules}")
            measure_gaps(driver, table, flags.method)
            measure_cancel(driver)
            measure_memory(driver, flags.runs)
            measure_closing(driver)


if __name__ == "__main__":
    main()
