"""Is "safe to stop" true, and how much reading does it save? The list learns after each fortieth of its rows.

python -m benchmarks.stopping DATA_DIR [--seeds N ...] [--cache DIR] [--reviewers]

The peer stops after 50 misses in a row. Of each screening set five included papers, drawn at random, are known.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelling import simulated_cases
from benchmarks.reviewers import REVIEWERS, Reviewing, answers, first_list
from gpu_desktop.estimates.stopping import DEFAULT_TARGET, stopping

BATCHES = 40
RUN_OF_MISSES = 50


def review(study, truth, reviewer):
    """Read until it is safe, or nothing is left. Judge the forecast that was made a quarter of the way down."""
    work, listed = Reviewing(study, answers(study, truth, reviewer)), study.ranking.rows
    forecast = np.nan
    for batch in range(1, BATCHES + 1):
        work.read_on(-(-len(listed) // BATCHES))
        stop = stopping(work.listing.estimate)
        if batch == BATCHES // 4 and stop.more_rows is not None:
            forecast = stop.read + stop.more_rows
        if stop.safe:
            break
    rows = [row for row, _ in work.listing.revision.marked]
    confirmed = work.listing.estimate.evidence.outcome == 1
    recall = np.cumsum(truth[rows] * confirmed) / truth[listed].sum()
    dry = np.flatnonzero(np.convolve(~confirmed, np.ones(RUN_OF_MISSES, int))[: len(rows)] == RUN_OF_MISSES)
    peer = dry[0] if len(dry) else len(rows) - 1
    return {
        "reviewer": reviewer,
        "said safe": stop.safe,
        "safe is true": float(recall[-1] >= DEFAULT_TARGET) if stop.safe else np.nan,
        "recall": recall[-1],
        "reading saved": 1 - work.seen.sum() / len(listed),
        "forecast off": abs(forecast - stop.read) / len(listed),
        "peer is true": recall[peer] >= DEFAULT_TARGET,
        "peer's recall": recall[peer],
        "peer saves": 1 - (peer + 1) / len(listed),
    }


def cases(data, seeds):
    """Yield the kind of table, a name, the features, the known rows and the truth."""
    for path in sorted((data / "screening").glob("*.csv.gz")):
        frame = pd.read_csv(path)
        truth = frame.pop("truth").to_numpy() == 1
        for seed in seeds:
            known = np.isin(np.arange(len(frame)), np.random.default_rng(seed).permutation(np.flatnonzero(truth))[:5])
            yield "screening", f"{path.name.split('.')[0]}-{seed}", frame, known, truth
    for case in simulated_cases(data, seeds):
        kind = "tables set aside" if case.set_aside else "tables"
        yield kind, f"{case.name}-{case.scheme}-{case.seed}", case.frame, case.known, case.truth


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--reviewers", action="store_true", help="also the imperfect reviewers, on every fifth list")
    flags = parser.parse_args()
    runs = []
    for place, (kind, name, frame, known, truth) in enumerate(cases(flags.data, flags.seeds)):
        study = first_list(name, frame, known, flags.cache)
        for reviewer in REVIEWERS[: None if flags.reviewers and place % 5 == 0 else 1]:
            runs.append({"kind": kind if reviewer == "right" else "all"} | review(study, truth.astype(float), reviewer))
            print(
                name,
                *(f"{value:.2f}" if isinstance(value, float) else value for value in runs[-1].values()),
                flush=True,
            )
    groups = pd.DataFrame(runs).groupby(["reviewer", "kind"])
    print(groups.mean().assign(runs=groups.size()).round(3).to_string())


if __name__ == "__main__":
    main()
