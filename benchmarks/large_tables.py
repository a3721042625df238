"""The steps of `benchmarks.scale` that hold a whole table in memory, each run as a process of its own."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score


def make(kind: str, rows: str, known: str, data: str, target: str) -> None:
    """Write a table with the columns `id`, `known` and `truth` added; the known positives are drawn at random."""
    random = np.random.default_rng(0)
    frame, truth = wide_table(int(rows), random) if kind == "wide" else _resampled(kind, int(rows), Path(data), random)
    is_known = np.zeros(len(frame), dtype=bool)
    is_known[random.choice(np.flatnonzero(truth), int(known), replace=False)] = True
    frame.insert(0, "id", [f"R{row}" for row in range(len(frame))])
    frame.assign(known=np.where(is_known, "yes", ""), truth=np.where(truth, "yes", "no")).to_csv(target, index=False)


def judge(ranked: str) -> None:
    frame = pd.read_csv(ranked, usecols=["rank", "truth"])
    print(f"{average_precision_score(frame.truth == 'yes', -frame['rank']):.3f}")


def pulearn(table: str) -> None:
    """Print the seconds that fitting and out-of-bag scores take on all cores, and their average precision."""
    from pulearn import BaggingPuClassifier
    from sklearn.tree import DecisionTreeClassifier

    frame = pd.read_csv(table)
    known, truth = (frame.pop(name).eq("yes").to_numpy() for name in ("known", "truth"))
    matrix = pd.get_dummies(frame.drop(columns="id")).to_numpy(np.float32)
    peer = BaggingPuClassifier(
        DecisionTreeClassifier(),
        n_estimators=100,
        max_samples=int(known.sum()),
        oob_score=True,
        n_jobs=-1,
        random_state=0,
    )
    started = time.perf_counter()
    scores = peer.fit(matrix, known.astype(int)).oob_decision_function_[:, 1]
    seconds = time.perf_counter() - started
    print(json.dumps([seconds, f"{average_precision_score(truth[~known], scores[~known]):.3f}"]))


def _resampled(kind: str, rows: int, data: Path, random: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    if kind == "adult":
        frame = pd.read_csv(data / "extra/adult.csv.gz", dtype=str)
        truth = frame.pop("class").eq(">50K").to_numpy()
    else:
        frame = pd.read_csv(data / "swissprot/swissprot.csv.gz")
        frame, truth = frame[["text"]], frame["set"].ne("N").to_numpy()
    picked = random.integers(len(frame), size=rows)
    frame = frame.iloc[picked].reset_index(drop=True)
    if kind == "swissprot":
        # Equal cells are stored and split once. An accession in each text makes them differ, as real ones do.
        frame["text"] += [f" a{row}" for row in range(rows)]
    return frame, truth[picked]


def wide_table(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """Synthetic: 2,000 columns of noise, of which 30 are shifted in the positives."""
    truth = random.random(rows) < 0.2
    values = random.normal(size=(rows, 2000))
    values[:, random.choice(2000, 30, replace=False)] += 0.6 * truth[:, None]
    return pd.DataFrame(values.round(3)).add_prefix("gene "), truth


if __name__ == "__main__":
    {"make": make, "judge": judge, "pulearn": pulearn}[sys.argv[1]](*sys.argv[2:])
