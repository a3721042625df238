"""The GPU engine's settings on the authors' folds, one change at a time and a few together.

python -m benchmarks.variants DATA [--folds N] [--defaults] [--whole-grid]      (reads DATA/paper-folds)
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.stopwatch import timed
from gpu_desktop.analysis.reproduce.folds import read_folds
from gpu_desktop.base.parallel import map_tasks, task_seed
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.gpu import svm_tuning
from gpu_desktop.engines.gpu.engine import SECOND_STAGE
from gpu_desktop.engines.gpu.second_stage import MOST_SVM_ROWS
from gpu_desktop.engines.registry import build_engine
from gpu_desktop.validation.measures import auc, f_score

DEFAULTS = [("gpu-bn", {}), ("gpu-mt", {})]
VARIANTS = [
    {"structure_score": "bic"},
    {"structure_score": "bdeu"},
    {"negatives": "threshold"},
    {"negatives": "growth"},
    *({"second_stage": stage} for stage in SECOND_STAGE.options if stage != "svm"),
    {"negatives": "threshold", "second_stage": "biased-svm"},
    {"negatives": "growth", "second_stage": "one-class-svm"},
]


def measure(engine, folds):
    """Return the mean F1 of the negative class and the mean AUC, on the test rows."""

    def on_fold(fold):
        model = engine.learn(fold.training, task_seed(0, fold.percent, fold.number), UNWATCHED)
        scores = model.score(fold.test)
        return f_score(~fold.truth, scores <= model.threshold), auc(scores[fold.truth], scores[~fold.truth])

    return np.mean(map_tasks(on_fold, folds), axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=int, default=10, help="how many of each case's ten folds to run")
    parser.add_argument("--defaults", action="store_true", help="run only the two engines at their defaults")
    parser.add_argument("--whole-grid", action="store_true", help="cross-validate all 49 points on all the SVM's rows")
    options = parser.parse_args()
    if options.whole_grid:
        svm_tuning.FIRST_ROUND_ROWS = 2 * MOST_SVM_ROWS
    folds = read_folds(options.data / "paper-folds", numbers=range(1, options.folds + 1))
    print(f"{len(folds)} folds\n\n| Engine | Settings | F1 | AUC | CPU s |\n|---|---|---|---|---|")
    for name, settings in DEFAULTS + ([] if options.defaults else [("gpu-bn", settings) for settings in VARIANTS]):
        run = timed(lambda name=name, settings=settings: measure(build_engine(name, settings), folds))
        words = ", ".join(f"`{key}={value}`" for key, value in settings.items()) or "defaults"
        print(f"| `{name}` | {words} | {run.result[0]:.3f} | {run.result[1]:.3f} | {run.cpu:.0f} |", flush=True)


if __name__ == "__main__":
    main()
