"""Time and peak memory of whole `gpu-desktop` processes on large tables, beside pulearn's bagging.

python -m benchmarks.scale DATA_DIR [--only CASE ...] [--work DIR]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gpu_desktop.tables.samples import SAMPLES

TABLES = "benchmarks.large_tables"
LABELS = ["--label", "known", "--positive", "yes", "--truth", "truth"]


@dataclass(frozen=True)
class Run:
    name: str
    seconds: float
    gigabytes: float
    remark: str = ""


class Bench:
    """Tables are made in child processes: a child starts out with its parent's peak memory, so this one stays small."""

    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def table(self, kind: str, rows: int, known: int) -> Path:
        path = self.work / f"{kind}-{rows}-{known}.csv"
        if not path.exists():
            self.process("", "-m", TABLES, "make", kind, rows, known, self.data, path)
        return path

    def process(self, name: str, *arguments: object) -> Run:
        with tempfile.TemporaryFile("w+") as said, tempfile.TemporaryFile("w+") as log:
            started = time.perf_counter()
            child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=said, stderr=log)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - started
            said.seek(0), log.seek(0)
            if child.returncode:
                sys.exit(log.read())
            return Run(name, seconds, usage.ru_maxrss / 2**20, said.read().strip())

    def rank(self, name: str, table: Path, method: str, *flags: object) -> Run:
        out = self.work / "ranked.csv"
        run = self.process(name, "-m", "gpu_desktop", "rank", table, *LABELS, "--method", method, "--out", out, *flags)
        precision = self.process("", "-m", TABLES, "judge", out).remark
        return Run(f"{name}, `{method}`", run.seconds, run.gigabytes, f"average precision {precision}")


def against_pulearn(bench: Bench) -> Iterator[Run]:
    table = bench.table("adult", 500_000, 2000)
    peer = bench.process("", "-m", TABLES, "pulearn", table)
    seconds, precision = json.loads(peer.remark)
    yield Run("pulearn's bagging of 100 trees, fit alone", seconds, peer.gigabytes, f"average precision {precision}")
    for method in ("gpu-bn", "auto"):
        run = bench.rank("500,000 rows", table, method)
        yield Run(run.name, run.seconds, run.gigabytes, f"{run.remark}; {seconds / run.seconds:.1f} times as fast")


def tenfold(bench: Bench) -> Iterator[Run]:
    for method in ("gpu-bn", "auto"):
        small = bench.rank("500,000 rows", bench.table("adult", 500_000, 2000), method)
        run = bench.rank("5,000,000 rows", bench.table("adult", 5_000_000, 2000), method)
        yield Run(run.name, run.seconds, run.gigabytes, f"{run.seconds / small.seconds:.1f} times that of 500,000")


def awkward_shapes(bench: Bench) -> Iterator[Run]:
    yield bench.rank("2,000 columns by 5,000 rows (synthetic)", bench.table("wide", 5000, 300), "auto")
    yield bench.rank("100,000 known in 500,000 rows", bench.table("adult", 500_000, 100_000), "auto")
    yield bench.rank("200,000 SwissProt texts", bench.table("swissprot", 200_000, 2000), "auto")


def streaming(bench: Bench) -> Iterator[Run]:
    project = bench.work / "model.gpuproj"
    bench.rank("", bench.table("adult", 20_000, 2000), "gpu-bn", "--save", project)
    for rows in (500_000, 5_000_000):
        score = ["-m", "gpu_desktop", "score", project, bench.table("adult", rows, 2000)]
        yield bench.process(
            f"`score --top 1000`, {rows:,} rows", *score, "--top", 1000, "--out", bench.work / "top.csv"
        )
        yield bench.process(f"`score`, {rows:,} rows", *score, "--out", bench.work / "all.csv")


def samples(bench: Bench) -> Iterator[Run]:
    for sample in SAMPLES:
        rank = ["-m", "gpu_desktop", "rank", sample.path]
        labels = ["--label", sample.label_column, "--positive", sample.positive, "--truth", sample.truth_column]
        yield bench.process(f"The {sample.name} sample, `auto`", *rank, *labels, "--out", bench.work / "ranked.csv")


CASES: dict[str, Callable[[Bench], Iterator[Run]]] = {
    "pulearn": against_pulearn,
    "tenfold": tenfold,
    "shapes": awkward_shapes,
    "streaming": streaming,
    "samples": samples,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--work", type=Path, help="keep the made tables here, for the next run")
    flags = parser.parse_args()
    print("| Work | Seconds | Peak GB | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(flags.data, flags.work or Path(folder))
        for case in flags.only:
            for run in CASES[case](bench):
                print(f"| {run.name} | {run.seconds:.1f} | {run.gigabytes:.2f} | {run.remark} |", flush=True)


if __name__ == "__main__":
    main()
