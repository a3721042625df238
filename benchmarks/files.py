"""Reading and writing large tables: python -m benchmarks.files DATA_DIR [CASE...]

Each case runs in a process of its own, so that its peak memory is its own.
"""

import csv
import gzip
import random
import resource
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas  # noqa: F401  the reader would load it on first use, which is no part of reading

from benchmarks.stopwatch import timed
from gpu_desktop.export.output import NumberOutput, TextOutput
from gpu_desktop.export.ranked import write_table
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.read import read_chunks, read_table

RESAMPLED = {
    "adult": ("extra/adult.csv.gz", 500_000),
    "adult-x10": ("extra/adult.csv.gz", 5_000_000),
    "texts": ("swissprot/swissprot.csv.gz", 200_000),
}
CASES = (*RESAMPLED, "wide")


def write_resampled(path, source, count):
    """Give each row an ID. A long last cell gets it too, so that no two texts are the same."""
    with gzip.open(source, "rt", encoding="utf-8") as file:
        header, *lines = file.read().splitlines()
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"id,{header}\n")
        for number in range(count):
            line = draw.choice(lines)
            file.write(f"R{number},{line} R{number}\n" if header.endswith("text") else f"R{number},{line}\n")


def write_wide(path):
    """Write 5,000 synthetic rows of 2,000 measurements."""
    draw = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(f"x{number}" for number in range(2000))
        writer.writerows(draw.normal(size=2000).round(3).tolist() for _ in range(5000))


def watched(name, work):
    """Run the work in a thread, as the window does, and note the longest that it keeps this thread waiting."""
    runs = []
    worker = threading.Thread(target=lambda: runs.append(timed(work)))
    worker.start()
    longest = 0.0
    while worker.is_alive():
        before = time.process_time()
        time.sleep(0.002)
        longest = max(longest, time.process_time() - before)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"  {name:<16}{runs[0].cpu:6.1f} CPU-s   longest wait {longest * 1000:4.0f} ms   peak so far {peak:5.0f} MB")
    return runs[0].result


def measure(path, thorough):
    if thorough:
        watched("read in chunks", lambda: sum(map(len, read_chunks(path))))
    table = watched("read", lambda: read_table(path))
    specs = watched("guess columns", lambda: guess_columns(table))
    draw = np.random.default_rng(0)
    order = draw.permutation(len(table))
    columns = [
        NumberOutput("rank", np.arange(len(table)) + 1),
        *(NumberOutput(name, draw.random(len(table)), 6) for name in ("score", "probability")),
        *(TextOutput(column.name, column, order, spec) for column, spec in zip(table.columns, specs, strict=True)),
    ]
    watched("write CSV", lambda: write_table(path.with_name("ranked.csv"), columns))
    if thorough and len(table) < 1_000_000:
        watched("write XLSX", lambda: write_table(path.with_name("ranked.xlsx"), columns))


def main(data, cases):
    for case in cases or CASES:
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as process:
            path = Path(folder) / "table.csv"
            if case == "wide":
                write_wide(path)
            else:
                write_resampled(path, data / RESAMPLED[case][0], RESAMPLED[case][1])
            print(f"{case}, {path.stat().st_size / 1e6:.0f} MB", flush=True)
            process.submit(measure, path, thorough=case.startswith("adult")).result()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
