"""How well the default method ranks, counts and promises, beside pulearn.

python -m benchmarks.accuracy DATA [--part NAME]... [--seeds N...] [--rows N] [--runs FILE.csv]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.accuracy_peers import PEERS, peer_scores
from benchmarks.accuracy_tables import make_case, packaged_tables, read_tables
from gpu_desktop.analysis import rank as ranking_job
from gpu_desktop.analysis.rank.outlook import outlook
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.verdict import verdict
from gpu_desktop.analysis.reproduce.folds import read_folds
from gpu_desktop.analysis.reproduce.job import run_folds
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import ColumnValues
from gpu_desktop.engines.registry import build_engine
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.read import read_pasted

LABEL = "is known"
TOP = 0.1


def rank_frame(frame, known, seed):
    """Run the ranking job on a table, as the window and the command line do."""
    table = read_pasted(frame.assign(**{LABEL: np.where(known, "yes", "no")}).to_csv(index=False))
    assert len(table) == len(frame), "a row was skipped, so rows and truth no longer line up"
    specs = [
        ColumnSpec(name, Kind.CATEGORY) if kind == "category" else ColumnSpec(name, Kind.NUMBER, decimal=".")
        for name, kind in frame.dtypes.items()
    ]
    dataset = Dataset(table, (*specs, ColumnSpec(LABEL, Kind.CATEGORY, Role.LABEL)), ColumnValues(LABEL, ("yes",)))
    return ranking_job.rank(dataset, RunSettings(seed=seed))[0]


def measure(case, seed):
    ranking = rank_frame(case.frame, case.known, seed)
    real, view = case.truth[ranking.rows], outlook(ranking)
    top = round(TOP * len(real))
    found, promise = real[:top].sum(), verdict(ranking, view, top).hits
    blamed = [check.column for check in ranking.checks if check.code == "biased-labels"]
    peers = peer_scores(case.frame, case.known, seed)
    return {
        "auto": average_precision_score(real, ranking.scores),
        **{name: average_precision_score(real, scores[ranking.rows]) for name, scores in peers.items()},
        "hidden share": real.mean(),
        "its estimate": view.hidden.estimate / len(real),
        "share error": abs(view.hidden.estimate - real.sum()) / len(real),
        "range holds": view.hidden.low <= real.sum() <= view.hidden.high,
        "range width": (view.hidden.high - view.hidden.low) / len(real),
        "precision error": abs(view.hits_in_top(top).estimate - found) / top,
        "promise made": promise is not None,
        "promise holds": promise.low <= found <= promise.high if promise else np.nan,
        "bias warning": bool(blamed),
        "right column": case.steering in blamed,
    }


def run_tables(title, tables, options):
    runs = pd.DataFrame(
        {
            (name, labels, seed): measure(make_case(name, table, labels == "biased", seed, options.rows), seed)
            for name, table in tables.items()
            for labels in ("random", "biased")
            for seed in options.seeds
        },
        dtype=float,
    ).T.rename_axis(["table", "labels", "seed"])
    if options.runs:
        runs.to_csv(options.runs, mode="a", header=not options.runs.exists())
    means = runs.groupby("labels", sort=False).mean()
    means.insert(1, "lead over the best peer", means["auto"] - means[list(PEERS)].max(axis=1))
    show(f"{title}: average precision inside U, then the figures stated", means.T)
    by_table = runs.groupby(["table", "labels"], sort=False).mean()
    show(f"{title}, one by one", by_table[["auto", *list(PEERS)[:1], "hidden share", "its estimate"]])


def run_authors_folds(options):
    folds = read_folds(options.data / "paper-folds")
    scores = pd.DataFrame({seed: run_folds(build_engine("auto", {}), folds, seed) for seed in options.seeds})
    by_table = scores.groupby(level=0).mean().add_prefix("seed ")
    show("The authors' folds: F1 of the negative class", pd.concat([by_table, by_table.mean().to_frame("mean").T]))


def run_by_nature(options):
    """With no true negatives, hide a third of the known positives and see how soon the list brings them back."""
    for name, (frame, known) in read_tables(options.data, by_nature=True).items():
        frame = frame.drop(columns=[c for c in frame.select_dtypes("category") if frame[c].nunique() > len(frame) / 2])
        recalls = []
        for seed in options.seeds:
            hidden = known & (np.random.default_rng(seed).random(len(known)) < 1 / 3)
            ranking = rank_frame(frame, known & ~hidden, seed)
            peers = peer_scores(frame, known & ~hidden, seed)
            lists = {"auto": ranking.rows} | {
                peer: ranking.rows[np.argsort(-scores[ranking.rows], kind="stable")] for peer, scores in peers.items()
            }
            recalls.append(pd.DataFrame({method: _recalls(hidden[rows]) for method, rows in lists.items()}).T)
        show(f"{name}: share of the hidden ones found", sum(recalls) / len(recalls))


def _recalls(hidden):
    return {f"top {top:.0%}": hidden[: round(top * len(hidden))].sum() / hidden.sum() for top in (0.01, 0.05, 0.1, 0.2)}


def show(title, frame):
    print(f"\n{title}\n\n{frame.round(4).to_string()}", flush=True)


PARTS = {
    "tables": lambda options: run_tables("The labelled tables", read_tables(options.data), options),
    "unseen": lambda options: run_tables("Tables kept out of tuning", packaged_tables(), options),
    "folds": run_authors_folds,
    "by-nature": run_by_nature,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2, 3, 4])
    parser.add_argument("--rows", type=int, default=3000, help="larger labelled tables are cut to a random sample")
    parser.add_argument("--runs", type=Path, help="a file to which each single run's figures are added")
    options = parser.parse_args()
    ranking_job.EXPLAINED_ROWS = 1  # reasons take time and play no part here
    for part in options.part or PARTS:
        PARTS[part](options)


if __name__ == "__main__":
    main()
