"""How good is the first list? Simulated labels, real histories, species and the ledger, each beside its peers.

python -m benchmarks.lists DATA tables|histories|species|ledger [--method NAME] [--seeds N ...] [--cache DIR]

Rows marked "set aside" were never tuned on. The cache keeps the peers' figures between runs.
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks import peers, real_labels
from benchmarks.labelling import simulated_cases
from gpu_desktop import make_engine
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet

FAR_BEHIND = 0.05
FRAUDS_KNOWN = 60


def precisions(flags, frame, known, truth, seed):
    keep, judged = Memory(flags.cache, verbose=0).cache, ~known & ~np.isnan(truth)
    scores = {
        "ours": make_engine(flags.method, random_state=seed).fit(frame, known).held_out_.scores,
        "logistic": keep(peers.logistic)(frame, known, seed),
        "bagging": keep(peers.bagging)(frame, known, seed),
    }
    return {name: average_precision_score(truth[judged], each[judged]) for name, each in scores.items()}


def tables(flags):
    rows = []
    for case in simulated_cases(flags.data, flags.seeds):
        row = precisions(flags, case.frame, case.known, case.truth.astype(float), case.seed)
        ceiling = Memory(flags.cache, verbose=0).cache(peers.true_labels)(case.frame, case.truth, case.seed)
        row["true labels"] = average_precision_score(case.truth[~case.known], ceiling[~case.known])
        row["far behind"] = row["ours"] < max(row["logistic"], row["bagging"]) - FAR_BEHIND
        rows.append(row | {"scheme": case.scheme, "share": str(case.share), "set aside": case.set_aside})
    return rows, ["scheme", "share"]


def histories(flags):
    rows = [
        precisions(flags, each.frame, each.known, each.truth, seed) | {"name": each.name, "set aside": each.set_aside}
        for each, seed in product(real_labels.histories(flags.data), flags.seeds)
    ]
    return rows, ["name"]


def species(flags):
    forest, engine, rows = Memory(flags.cache, verbose=0).cache(peers.balanced_forest), make_engine(flags.method), []
    for each, seed in product(real_labels.species(flags.data), flags.seeds):
        specs = frame_specs(each.frame)
        training, survey = (
            TrainingSet.of(frame_records(each.frame, specs), each.known),
            frame_records(each.survey, specs),
        )
        searched = replace(training, searched=frame_records(each.searched, specs))
        against = pd.concat([each.frame[each.known], each.searched])
        scores = {
            "ours": engine.learn(training, seed, UNWATCHED).score(survey),
            "forest": forest(each.frame, each.known, each.survey, seed),
            "ours, searched": engine.learn(searched, seed, UNWATCHED).score(survey),
            "forest, searched": forest(against, np.arange(len(against)) < each.known.sum(), each.survey, seed),
        }
        row = {name: roc_auc_score(each.present, values) for name, values in scores.items()}
        rows.append(
            row | {"Maxent": each.maxent, "region": each.name.rstrip("0123456789"), "set aside": each.set_aside}
        )
    return rows, ["region"]


def ledger(flags):
    """Count the frauds in the top 100 of the inspected reports, through the command line."""
    sales = pd.read_csv(flags.data / "ledger" / "sales.csv.gz", dtype=str)
    sales = sales[sales["inspection"].isin(["ok", "fraud"])]
    frauds = sales["report"][sales.pop("inspection") == "fraud"]
    ways = {"as it is": [], "derived": ["--derive", "auto"]}
    ways["derived, by value"] = [*ways["derived"], "--amount", "value", "--order", "value"]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        table, out = Path(folder, "sales.csv"), Path(folder, "ranked.csv")
        for seed, (way, more) in product(flags.seeds, ways.items()):
            known = sales["report"].isin(frauds.sample(FRAUDS_KNOWN, random_state=seed))
            sales.assign(known=np.where(known, "yes", "")).to_csv(table, index=False)
            roles = ["--label", "known", "--positive", "yes", "--id", "report", "--group", "salesperson"]
            command = ["-m", "gpu_desktop", "rank", table, *roles, "--method", flags.method, "--out", out, *more]
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            top = pd.read_csv(out, dtype={"report": str}, nrows=100)
            found = top[top["report"].isin(frauds)]
            rows.append({"way": way, "frauds": len(found), "their value": found["value"].sum()})
    return rows, ["way"]


def main():
    works = {work.__name__: work for work in (tables, histories, species, ledger)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", choices=works)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--cache", type=Path)
    flags = parser.parse_args()
    rows, keys = works[flags.work](flags)
    runs = pd.DataFrame(rows)
    for by in (*keys, *(["set aside", lambda _: "all"] if "set aside" in runs else [])):
        print(runs.groupby(by).mean(numeric_only=True).round(4).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
