"""Screening a literature review from five known papers, beside ASReview's default model.

python -m benchmarks.screening DATA [--asreview PYTHON] [--draws N] [--cache DIR]

PYTHON is an interpreter that has the package asreview. The figure is the share of the hidden papers that is found
after reading a tenth of the table.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.live_learning import read_live
from benchmarks.reviewers import Reviewing, answers, first_list

KNOWN = 5
BATCHES = 4


def draw(truth, seed):
    """Return the known papers, and one excluded paper, without which ASReview cannot start. We do not get that one."""
    random = np.random.default_rng(seed)
    return random.choice(np.flatnonzero(truth), KNOWN, replace=False), random.choice(np.flatnonzero(~truth))


def read_with_asreview(python, path, prior, reads, kept):
    if kept and kept.exists():
        return json.loads(kept.read_text())
    task = json.dumps({"file": str(path), "prior": prior, "reads": reads})
    script = Path(__file__).with_name("screening_peer.py")
    order = subprocess.run([python, "-P", script], input=task, text=True, stdout=subprocess.PIPE, check=True).stdout
    if kept:
        kept.write_text(order)
    return json.loads(order)


def screen(path, seed, flags):
    papers, name = pd.read_csv(path), f"{path.name.partition('.')[0]}-{seed}"
    truth, reads = (papers.pop("truth") == 1).to_numpy(), len(papers) // 10
    known, excluded = draw(truth, seed)
    study = first_list(name, papers, np.isin(np.arange(len(papers)), known), flags.cache)
    marks, first = answers(study, truth.astype(float), "right"), study.ranking.rows
    in_batches = Reviewing(study, marks)
    for batch in np.array_split(np.arange(reads), BATCHES):
        in_batches.read_on(len(batch))
    read = {"first list": first[:reads], "four batches": in_batches.seen, "every paper": read_live(study, marks, reads)}
    if flags.asreview:
        prior, kept = [*known.tolist(), int(excluded)], flags.cache and flags.cache / f"{name}.json"
        read["ASReview"] = read_with_asreview(flags.asreview, path, prior, reads, kept)
    found = {way: truth[rows].sum() / (truth.sum() - KNOWN) for way, rows in read.items()}
    return {"first list's AP": average_precision_score(truth[first], study.ranking.scores), **found}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--asreview", metavar="PYTHON")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the fits and the peer's results between runs")
    flags = parser.parse_args()
    runs = pd.DataFrame(
        {"review": path.name.partition(".")[0], "set aside": place % 3 == 2, **screen(path, seed, flags)}
        for place, path in enumerate(sorted((flags.data / "screening").glob("*.csv.gz")))
        for seed in range(flags.draws)
    )
    for by in (["set aside", "review"], "set aside", lambda _: "all"):
        print(runs.groupby(by).mean(numeric_only=True).round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
