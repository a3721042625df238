"""What learning from a sample of the rows, or a choice of the columns, does to the ranking.

python -m benchmarks.sampling DATA      (reads DATA/extra/adult.csv.gz)
"""

import argparse
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.large_tables import wide_table
from gpu_desktop import make_engine
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.auto import inputs, recipes
from gpu_desktop.engines.gpu import engine, second_stage
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet

SEEDS = 3


def measure(title, method, training, records, truth, *limits):
    """Print the average precision of one model on `records`, with each (module, name, value) of `limits` in force."""
    with ExitStack() as stack:
        for limit in limits:
            stack.enter_context(patch.object(*limit))
        models = [make_engine(method).learn(training, seed, UNWATCHED) for seed in range(SEEDS)]
    precision = np.mean([average_precision_score(truth, model.score(records)) for model in models])
    print(f"{method:8}{title:32}{precision:.3f}", flush=True)


def with_known(records, truth, count, random):
    known = np.isin(np.arange(len(truth)), random.choice(np.flatnonzero(truth), count, replace=False))
    return TrainingSet.of(records, known)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    people = pd.read_csv(parser.parse_args().data / "extra" / "adult.csv.gz")
    rich = (people.pop("class") == ">50K").to_numpy()
    records, random = frame_records(people, frame_specs(people)), np.random.default_rng(0)
    rows = random.integers(len(people), size=500_000)
    adult = with_known(records.take(rows), rich[rows], 2000, random), records, rich
    measure("sampled rows", "gpu-bn", *adult)
    measure("all rows", "gpu-bn", *adult, (engine, "MOST_OTHERS", len(rows)), (second_stage, "MOST_SVM_ROWS", 2000))
    measure("sampled rows", "auto", *adult)
    measure("ten times as many rows", "auto", *adult, (recipes, "MOST_OTHERS", 100_000))

    genes, truth = wide_table(10_000, random)
    records = frame_records(genes, frame_specs(genes))
    wide = (
        with_known(records.take(slice(5000)), truth[:5000], 300, random),
        records.take(slice(5000, None)),
        truth[5000:],
    )
    measure("screened columns", "auto", *wide)
    measure("1,000 of the 2,000 columns", "auto", *wide, (inputs, "_MOST_COLUMNS", 1000), (inputs, "_MOST_WIDTH", 3000))


if __name__ == "__main__":
    main()
