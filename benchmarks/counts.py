"""Do the counts come true? Each list is judged with no marks, after 20 and 50 from the top, and after 50 spot checks.

python -m benchmarks.counts DATA_DIR [--seeds N ...] [--cache DIR] [--reviewers]

The peer has no model: it carries the last 20 marks' hit rate forward, and scales up the spot checks by their chances.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelling import simulated_cases
from benchmarks.real_labels import histories
from benchmarks.reviewers import REVIEWERS, Reviewing, answers, first_list
from gpu_desktop.estimates.estimate import Gap
from gpu_desktop.estimates.spot_checks import draw_spot_checks

STAGES = ("0", "20", "50", "50+50")
NEXT = 50
DRAWS_OF_SPOT_CHECKS = 9
RECALL_AT = 200
FIGURES = {
    "runs": ("error", "size"),
    "next 50: error": ("error", "mean"),
    "peer": ("peer_error", "mean"),
    "holds": ("holds", "mean"),
    "width": ("width", "mean"),
    "total: factor": ("factor", "median"),
    "peer's": ("peer_factor", "median"),
    "total holds": ("total_holds", "mean"),
    "high/low": ("spread", "median"),
    "recall: error": ("recall_error", "mean"),
    "recall holds": ("recall_holds", "mean"),
}


def factor(said, real):
    return max(said, real, 1) / max(min(said, real), 1)


def review(study, truth, learning, reviewer="right", seed=None):
    """Yield the figures at each stage. Without `learning` the first list's order is frozen."""
    seed = int(study.ranking.known_rows.sum()) if seed is None else seed
    work = Reviewing(replace(study, frozen_at=None if learning else 0), answers(study, truth, reviewer))
    for stage, more in zip(STAGES, (0, 20, 30, None), strict=True):
        peer_total = np.nan
        if more is None:
            listing = work.listing
            drawn = draw_spot_checks(listing.estimate, 50, seed, skip=np.flatnonzero(work.seen[listing.rows]))
            rows = listing.rows[drawn.positions]
            peer_total = np.nansum(truth[rows] * (1 / drawn.chances - 1))
            work.read(rows)
        elif more:
            work.read_on(more)
        counts, left = work.listing.estimate, truth[work.listing.rows]
        hits, total = counts.hits(NEXT), counts.count(np.flatnonzero(~np.isnan(left)))
        real, real_total = np.nansum(left[:NEXT]), np.nansum(left)
        recall, real_recall = counts.recall(RECALL_AT), np.nansum(left[:RECALL_AT]) / max(real_total, 1)
        recent = counts.evidence.outcome[:50][-20:]
        yield {
            "order": "learning" if learning else "first list",
            "reviewer": reviewer,
            "marks": stage,
            "error": abs(hits.estimate - real) / NEXT,
            "peer_error": abs((recent == 1).mean() - real / NEXT) if len(recent) else np.nan,
            "holds": hits.low <= real <= hits.high,
            "width": (hits.high - hits.low) / NEXT,
            "factor": factor(total.estimate, real_total),
            "peer_factor": factor(peer_total, real_total) if more is None else np.nan,
            "total_holds": total.low <= real_total <= total.high,
            "spread": max(total.high, 1) / max(total.low, 1),
            "recall_error": abs(recall.estimate - real_recall),
            "recall_holds": recall.low <= real_recall <= recall.high,
            "warned": bool({Gap.ONLY_CONFIRMATIONS, Gap.MANY_UNSURE} & set(counts.gaps)),
            "whole list": str(counts.hidden),
            "found since": int(real_total),
        }


def simulated(data, seeds, cache, reviewers):
    for case in simulated_cases(data, seeds):
        study = first_list(f"{case.name}-{case.scheme}-{case.seed}", case.frame, case.known, cache)
        about = {"scheme": case.scheme, "share": case.share, "set aside": case.set_aside}
        for learning, reviewer in [(False, "right"), *((True, each) for each in reviewers)]:
            yield from (about | figures for figures in review(study, case.truth.astype(float), learning, reviewer))


def real(data, cache):
    """Rows that are still open are marked unsure, or rejected, or left out of the table."""
    for case in histories(data):
        if case.name.startswith("genes"):  # what was found since is too loose a bound on their count
            continue
        settled = case.known | ~np.isnan(case.truth)
        whole = first_list(case.name, case.frame, case.known, cache)
        cut = first_list(f"{case.name}-settled", case.frame[settled], case.known[settled], cache)
        for open_rows, study, truth in (
            ("unsure", whole, case.truth),
            ("rejected", whole, np.nan_to_num(case.truth)),
            ("left out", cut, case.truth[settled]),
        ):
            for draw in range(DRAWS_OF_SPOT_CHECKS):
                about = {"history": case.name, "open rows": open_rows}
                yield from (about | figures for figures in review(study, truth, True, seed=draw))


def show(runs, by, **more):
    print(runs.groupby(by).agg(**FIGURES, **more).round(3).to_string(), end="\n\n", flush=True)


def show_histories(runs):
    first = runs[runs["marks"] == STAGES[0]].groupby(["history", "open rows"])[["whole list", "found since"]].first()
    last = runs[runs["marks"] == STAGES[-1]].groupby(["history", "open rows"])
    after = last.agg(factor=("factor", "median"), worst=("factor", "max"), holds=("total_holds", "mean"))
    print(first.join(after).round(2).to_string(), end="\n\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--reviewers", action="store_true", help="also the three imperfect reviewers")
    flags = parser.parse_args()
    show_histories(pd.DataFrame(real(flags.data, flags.cache)))
    runs = pd.DataFrame(simulated(flags.data, flags.seeds, flags.cache, REVIEWERS[: None if flags.reviewers else 1]))
    right = runs[runs["reviewer"] == "right"]
    show(right, ["order", "marks"])
    for split in ("set aside", "scheme", "share"):
        show(right[right["order"] == "learning"], [split, "marks"])
    show(runs[runs["order"] == "learning"], ["reviewer", "marks"], warned=("warned", "mean"))


if __name__ == "__main__":
    main()
