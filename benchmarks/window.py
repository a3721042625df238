"""Does the window stall at half a million rows? The event loop's longest gap in each step, Cancel, and memory.

python -m benchmarks.window DATA [--rows N] [--runs N]
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtCore import Qt, QTimer

from gpu_desktop.gui.application import start_application
from gpu_desktop.gui.driver import Driver
from gpu_desktop.gui.preferences import state_kept_in
from gpu_desktop.gui.session import Step
from gpu_desktop.gui.window import MainWindow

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
    def __init__(self) -> None:
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._last = self._longest = 0.0

    @contextmanager
    def during(self, step: str) -> Iterator[None]:
        began = self._last = time.perf_counter()
        self._longest = 0.0
        self._timer.start()
        yield
        self._tick()
        print(f"{step:<28}{self._last - began:>8.1f} s{self._longest * 1000:>10.0f} ms", flush=True)

    def _tick(self) -> None:
        now = time.perf_counter()
        self._longest, self._last = max(self._longest, now - self._last), now


def mark_known(driver: Driver) -> None:
    source = driver.go_to(Step.KNOWN).column
    driver.click_cell(source.values, source.shown_values.index("known"))


def measure_gaps(driver: Driver, table: Path) -> None:
    window, meter = driver.window, GapMeter()
    print(f"{'step':<28}{'took':>10}{'longest gap':>13}")
    with meter.during("loading the libraries"):
        driver.do(window.begin)
    with meter.during("reading"):
        driver.do(window.opener.choose_file, table)
    with meter.during("marking known positives"):
        mark_known(driver)
    with meter.during("running"):
        driver.click(driver.go_to(Step.RUN).run_button)
    tab = window.tab(Step.CANDIDATES)
    with meter.during("sorting"):
        for column in (1, tab.table.model().columnCount() - 2):
            driver.do(lambda column=column: tab.table.horizontalHeader().sectionClicked.emit(column))
    with meter.during("searching"):
        driver.press(tab.finder.search, "doctorate")
        driver.wait_until(lambda: tab.table.query.search)
        driver.settle()
        tab.finder.search.clear()
        driver.wait_until(lambda: not tab.table.query.search)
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
    print(f"MB in use after each run: {' '.join(sizes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--runs", type=int, default=20)
    flags = parser.parse_args()
    with TemporaryDirectory() as scratch, state_kept_in(Path(scratch)):
        table = Path(scratch) / "adult.csv"
        source = flags.data / "extra" / "adult.csv.gz"
        subprocess.run([sys.executable, "-c", WRITE_TABLE, source, table, str(flags.rows)], check=True)
        began = time.perf_counter()
        start_application()
        window = MainWindow()
        window.resize(1280, 720)
        window.show()
        driver = Driver(window)
        driver.settle()
        print(f"window built and shown in {time.perf_counter() - began:.2f} s; numpy loaded: {'numpy' in sys.modules}")
        try:
            measure_gaps(driver, table)
            measure_cancel(driver)
            measure_memory(driver, flags.runs)
        finally:
            window.shut_down()


if __name__ == "__main__":
    main()
