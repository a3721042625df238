"""How much do random folds flatter a map? Clumps with nothing to learn, real deposits, and species with a survey.

python -m benchmarks.held_out_places DATA [--methods NAME ...] [--seeds N] [--every N]
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.real_labels import species
from gpu_desktop import make_engine
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.assessment import assess
from gpu_desktop.validation.measures import auc


def clumps(seed):
    """200 known rows in 20 clumps, and synthetic columns that are smooth in space but unrelated to them."""
    random = np.random.default_rng(seed)
    known = random.uniform(0, 100, (20, 2)).repeat(10, axis=0) + random.normal(0, 1, (200, 2))
    places = np.vstack([known, random.uniform(0, 100, (2000, 2))])
    waves = np.sin(places @ random.normal(0, 0.12, (2, 48)) + random.uniform(0, 7, 48))
    return pd.DataFrame(waves.reshape(-1, 8, 6).sum(axis=2)).rename(columns=str), np.arange(len(places)) < 200, places


def deposits(data):
    grid, found = (pd.read_csv(data / "gis" / name) for name in ("grid.csv.gz", "deposits.csv"))
    places, known = grid[["X", "Y"]].to_numpy(), np.zeros(len(grid), dtype=bool)
    for place in found[["Easting_EU", "Northing_E"]].to_numpy():
        known |= (np.abs(places - place) <= 250).all(axis=1)
    return grid.loc[:, "AEM":"dist_structure_m"], known, places


def species_places(data, name):
    region = name.rstrip("0123456789").upper()
    records, background = (pd.read_csv(data / "species" / f"{region}train_{part}.csv.gz") for part in ("po", "bg"))
    return pd.concat([records[records["spid"] == name], background])[["x", "y"]].to_numpy(), region == "CAN"


def measure(method, frame, known, places, degrees=False, survey=None):
    specs = frame_specs(frame)
    training = TrainingSet(frame_records(frame, specs), known, np.zeros_like(known), places=places, degrees=degrees)
    engine = make_engine(method, random_state=0).fit_training(training)
    found = assess(engine.learn, training, engine.held_out_, 0, UNWATCHED)
    figures = {
        "random": found.random_auc,
        "blocks": found.auc,
        "known": found.known,
        "effective": found.effective_known,
    }
    figures |= dict(zip(("top 1%", "top 5%", "top 10%"), found.captured, strict=True))
    if survey is not None:
        scores = engine.model_.score(frame_records(survey.survey, specs))
        figures["survey"] = auc(scores[survey.present], scores[~survey.present])
    return figures


def show(title, runs):
    runs = pd.DataFrame(runs)
    print(f"\n{title}, {len(runs)} runs\n{runs.agg(['mean', 'std', 'min', 'max']).round(3)}", flush=True)
    if "survey" in runs:
        print("mean distance from the survey's AUC:")
        print(runs[["random", "blocks"]].sub(runs["survey"], axis=0).abs().mean().round(3).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--methods", nargs="+", default=["pu-bagging", "auto"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--every", type=int, default=4, help="take every Nth species")
    flags = parser.parse_args()
    for method in flags.methods:
        show(f"{method}: clumps", [measure(method, *clumps(seed)) for seed in range(flags.seeds)])
        show(f"{method}: deposits", [measure(method, *deposits(flags.data))])
        runs = [
            measure(method, each.frame, each.known, *species_places(flags.data, each.name), each)
            for each in islice(species(flags.data), 0, None, flags.every)
        ]
        show(f"{method}: species", runs)


if __name__ == "__main__":
    main()
