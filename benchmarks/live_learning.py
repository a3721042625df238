"""Does a list that learns from each mark find more than its first order would, and how soon is it ready?

python -m benchmarks.live_learning DATA found|histories|speed [--method NAME] [--seeds N] [--cache DIR]

A tenth of the unlabeled rows is read, and at least 50. The peer is the usual loop of active learning: balanced
logistic regression on ranks, fitted again after each batch with confirmed rows as positives.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.labelling import rank_matrix, simulated_cases
from benchmarks.real_labels import histories
from benchmarks.reviewers import REVIEWERS, Reviewing, answers, first_list
from benchmarks.stopwatch import timed
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.base.progress import UNWATCHED

BATCHES = 20


def read_live(study, marks, reads, batches=None, stages=None):
    """Return the rows read, when the list learns after each of them, or after each batch."""
    stages, ranking, read = stages or Stages(), study.ranking, np.empty(0, dtype=int)
    for batch in np.array_split(np.arange(reads), batches or reads):
        update = stages.update(ranking, tuple((row, marks[row]) for row in read.tolist() if marks[row]), UNWATCHED)
        read = _read_on(read, ranking.rows, update.scores if update else ranking.held_out, len(batch))
    return read


def read_with_peer(frame, known, truth, reads):
    matrix, positive, read = rank_matrix(frame), known.copy(), np.empty(0, dtype=int)
    model = LogisticRegression(C=0.1, class_weight="balanced", max_iter=500, warm_start=True)
    for batch in np.array_split(np.arange(reads), BATCHES):
        positive[read] = truth[read] == 1
        read = _read_on(read, np.flatnonzero(~known), model.fit(matrix, positive).decision_function(matrix), len(batch))
    return read


def _read_on(read, rows, scores, count):
    unread = rows[~np.isin(rows, read)]
    return np.append(read, unread[np.argsort(-scores[unread], kind="stable")[:count]])


def shares_found(name, frame, known, truth, flags):
    """`truth` is 1, 0 or, where it is still open, NaN."""
    study, stages = first_list(name, frame, known, flags.cache), Stages()
    if flags.method != study.settings.method:
        study = replace(study, ranking=stages.rank(study.dataset, RunSettings(flags.method)))
    reads = max(int((~known).sum()) // 10, 50)
    read = {"first list": study.ranking.rows[:reads], "peer": read_with_peer(frame, known, truth, reads)}
    for reviewer in REVIEWERS:
        read[reviewer] = read_live(study, answers(study, truth, reviewer), reads, BATCHES, stages)
    return {way: np.nansum(truth[rows]) / np.nansum(truth[~known]) for way, rows in read.items()}


def found(flags):
    runs = pd.DataFrame(
        {"scheme": case.scheme, "share": case.share, "set aside": case.set_aside}
        | shares_found(f"{case.name}-{case.scheme}-{case.seed}", case.frame, case.known, case.truth * 1.0, flags)
        for case in simulated_cases(flags.data, range(flags.seeds))
    )
    for by in ("scheme", "share", "set aside", ["set aside", "scheme"], lambda _: "all"):
        print(runs.groupby(by)[["first list", "peer", *REVIEWERS]].mean().round(3).to_string(), end="\n\n")
    gains = runs["right"] - runs["first list"]
    print(f"Of {len(gains)} runs, {sum(gains > 0)} gained and {sum(gains < 0)} lost; the worst by {-gains.min():.3f}.")


def on_histories(flags):
    runs = {
        each.name: shares_found(each.name, each.frame, each.known, each.truth, flags) for each in histories(flags.data)
    }
    print(pd.DataFrame(runs).T.round(3).to_string())


def synthetic(rows, text):
    """Twenty numbers and ten categories, with or without a sentence of twenty words."""
    random = np.random.default_rng(0)
    truth = random.random(rows) < 0.1
    frame = pd.DataFrame((random.normal(size=(rows, 20)) + 0.25 * truth[:, None]).round(2)).add_prefix("number")
    frame = frame.assign(**{f"kind{at}": random.choice(list("abcdefgh"), rows) for at in range(10)})
    if text:
        words = random.zipf(1.3, (rows, 20)) % 30_000 + 50 * truth[:, None] * (random.random((rows, 20)) < 0.1)
        frame["text"] = [" ".join(f"word{word}" for word in row) for row in words.tolist()]
    return frame, truth & (random.random(rows) < 0.1), truth


def speed(flags):
    print("CPU seconds from a mark to the new order (and to the new counts as well)")
    for rows in (20_000, 500_000):
        for text in (False, True):
            frame, known, truth = synthetic(rows, text)
            study = first_list(f"synthetic-{rows}-{text}", frame, known, flags.cache)
            review = Reviewing(study, answers(study, truth * 1.0, "right"))
            review.stages.prepared(study.dataset, UNWATCHED)
            print(
                f"{rows:>7,} rows, text {text!s:5}: first mark {timed(lambda at=review: at.read_on(1)).cpu:.2f}", end=""
            )
            for marks in (100, 1000, 5000):
                review.read_on(marks - 1 - review.seen.sum())
                whole = timed(lambda at=review: at.read_on(1)).cpu
                order = timed(lambda at=review: np.argsort(-at.stages.update_of(at.listing, UNWATCHED).scores)).cpu
                print(f"; mark {marks:,} {order:.2f} ({whole:.2f})", end="", flush=True)
            print()


def main():
    parts = {"found": found, "histories": on_histories, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--method", default=RunSettings().method)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the fits between runs")
    flags = parser.parse_args()
    parts[flags.part](flags)


if __name__ == "__main__":
    main()
