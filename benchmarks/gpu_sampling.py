"""What gpu-bn costs on half a million rows, and what its sampling does to the ranking.

python -m benchmarks.gpu_sampling DATA      (reads DATA/extra/adult.csv.gz)
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.stopwatch import timed
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.gpu import engine, second_stage
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet

ROWS, KNOWN, SEEDS = 500_000, 2000, 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    people = pd.read_csv(parser.parse_args().data / "extra" / "adult.csv.gz")
    rich = (people.pop("class") == ">50K").to_numpy()
    records = frame_records(people, frame_specs(people))
    random = np.random.default_rng(0)
    rows = random.integers(len(people), size=ROWS)
    known = np.isin(np.arange(ROWS), random.choice(np.flatnonzero(rich[rows]), KNOWN, replace=False))
    training, gpu = TrainingSet.of(records.take(rows), known), engine.GpuNetwork(random_state=0)

    run = timed(lambda: gpu.fit_training(training))
    precision = average_precision_score(rich[rows][~known], gpu.held_out_.scores[~known])
    print(f"Six models and every row's score: CPU {run.cpu:.1f} s, wall {run.wall:.1f} s, precision {precision:.3f}")

    print(f"\nAverage precision of one model on the original rows, mean of {SEEDS} seeds")
    for title, unlabeled, svm_rows in (
        ("as shipped", engine.MOST_OTHERS, second_stage.MOST_SVM_ROWS),
        ("SVM on all its rows", engine.MOST_OTHERS, KNOWN),
        ("no sampling at all", 2 * ROWS, KNOWN),
    ):
        with patch.object(engine, "MOST_OTHERS", unlabeled), patch.object(second_stage, "MOST_SVM_ROWS", svm_rows):
            models = [gpu.learn(training, seed, UNWATCHED) for seed in range(SEEDS)]
        print(f"  {title:20} {np.mean([average_precision_score(rich, model.score(records)) for model in models]):.3f}")


if __name__ == "__main__":
    main()
