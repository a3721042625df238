"""Elkan and Noto's four-way comparison on their SwissProt records, in 10 folds.

python -m benchmarks.swissprot DATA      (DATA/swissprot/swissprot.csv.gz has the columns record, set and text)
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from gpu_desktop import make_engine
from gpu_desktop.base.parallel import map_tasks
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import assign_folds
from gpu_desktop.validation.measures import auc, f_score

FOLDS = 10


def cross_validate(engine, training, truth, folds):
    """Return F1 and AUC against the true classes, over the held-out rows of all folds together."""
    margins = np.empty(len(truth))

    def score_fold(fold):
        model = engine.learn(training.take(folds != fold), fold, UNWATCHED)
        margins[folds == fold] = model.score(training.records.take(folds == fold)) - model.threshold

    map_tasks(score_fold, range(FOLDS))
    return f_score(truth, margins > 0), auc(margins[truth], margins[~truth])


def four_way(proteins):
    text = proteins[["text"]]
    records = frame_records(text, frame_specs(text))
    known, truth = (proteins["set"] == "P").to_numpy(), (proteins["set"] != "N").to_numpy()
    folds = assign_folds(known.astype(int) + truth, FOLDS, seed=0)
    print(f"{'':38}{'F1':>8}{'AUC':>8}{'CPU s':>8}")
    for title, engine, labels in (
        ("True labels: P and Q against N", make_engine("naive", classifier="linear-svm"), truth),
        ("P against U, divided by c", make_engine("elkan-noto"), known),
        ("P against doubly weighted U", make_engine("elkan-noto-weighted"), known),
        ("Biased SVM", make_engine("biased-svm"), known),
    ):
        started = time.process_time()
        f1, area = cross_validate(engine, TrainingSet.of(records, labels), truth, folds)
        print(f"{title:38}{f1:8.4f}{area:8.4f}{time.process_time() - started:8.1f}", flush=True)


def hidden_at_the_top(path, proteins):
    """Run the real command, and count the hidden positives among as many of its top rows as there are of them."""
    hidden = proteins["record"][proteins["set"] == "Q"]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "ranked.csv"
        flags = ["--label", "set", "--positive", "P", "--id", "record", "--method", "elkan-noto-weighted"]
        subprocess.run([sys.executable, "-m", "gpu_desktop", "rank", path, *flags, "--out", out], check=True)
        top = pd.read_csv(out, dtype=str, encoding="utf-8-sig", nrows=len(hidden))
    print(
        f"rank --method elkan-noto-weighted: {top['record'].isin(hidden).sum()} hidden positives in the top {len(top)}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    path = parser.parse_args().data / "swissprot" / "swissprot.csv.gz"
    proteins = pd.read_csv(path, dtype=str)
    four_way(proteins)
    hidden_at_the_top(path, proteins)


if __name__ == "__main__":
    main()
