"""The GPU paper's experiment: each method on the authors' folds, beside the published figures."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.reproduce.folds import PaperFold, read_folds
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import map_tasks, task_seed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.base import Engine, check_training
from gpu_desktop.engines.registry import build_engine
from gpu_desktop.validation.measures import f_score

PAPER_METHODS = ("gpu-bn", "gpu-mt", "pulce", "pnb", "apnb", "ptan", "aptan")
PUBLISHED_FILE = "table2.csv"

Case = tuple[str, int]  # a data set, and the percentage of its positives that is labelled


@dataclass(frozen=True, eq=False)
class Reproduction:
    """Mean F-scores of the negative class, with a row for each case and a column for each method."""

    cases: tuple[Case, ...]
    methods: tuple[str, ...]
    ours: Floats
    published: Floats  # NaN where there is no published figure


def run_folds(
    engine: Engine, folds: Sequence[PaperFold], seed: int = 0, progress: Progress = UNWATCHED
) -> dict[Case, float]:
    """Return the engine's F-score of the negative class in each case, as the mean over that case's folds."""
    engine.check_settings()

    def measure(fold: PaperFold) -> float:
        check_training(fold.training)
        model = engine.learn(fold.training, task_seed(seed, fold.percent, fold.number), progress.quiet())
        return f_score(~fold.truth, ~model.predict(fold.test))

    by_case: dict[Case, list[float]] = {}
    for fold, score in zip(folds, map_tasks(measure, folds, progress), strict=True):
        by_case.setdefault((fold.dataset, fold.percent), []).append(score)
    return {case: float(np.mean(scores)) for case, scores in by_case.items()}


def reproduce(
    folder: Path,
    methods: Sequence[str] = PAPER_METHODS,
    datasets: Sequence[str] | None = None,
    seed: int = 0,
    progress: Progress = UNWATCHED,
) -> Reproduction:
    """Run the methods, at their default settings, on the folds in `folder`."""
    engines = {name: build_engine(name, {}) for name in methods}
    published = read_published(folder / PUBLISHED_FILE)
    folds = read_folds(folder, datasets, progress=progress.stage("Reading the folds", 0, 0.03))
    # Fold by fold, not method by method: the methods' costs differ tenfold, which would mislead the time left.
    numbers = sorted({fold.number for fold in folds})
    edges = np.linspace(0.03, 1, len(numbers) + 1)
    scores: dict[tuple[Case, str], list[float]] = {}
    for index, number in enumerate(numbers):
        stretch = progress.stage(f"Fold {index + 1} of {len(numbers)}", edges[index], edges[index + 1])
        its_folds = [fold for fold in folds if fold.number == number]
        for name in stretch.over(list(engines)):
            for case, score in run_folds(engines[name], its_folds, seed, stretch.quiet()).items():
                scores.setdefault((case, name), []).append(score)
    cases = tuple(sorted({case for case, _ in scores}))
    ours = np.array([[np.mean(scores[case, name]) for name in engines] for case in cases])
    theirs = np.array([[published.get(case, {}).get(name, np.nan) for name in engines] for case in cases])
    return Reproduction(cases, tuple(engines), ours, theirs)


def read_published(path: Path) -> Mapping[Case, Mapping[str, float]]:
    """Read the paper's Table 2 from a CSV file; without the file there are no figures to set beside ours."""
    if not path.is_file():
        return {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {
                (row["dataset"], int(row["percent"])): {name: float(row[name]) for name in PAPER_METHODS if name in row}
                for row in csv.DictReader(file)
            }
    except (OSError, KeyError, TypeError, ValueError, csv.Error) as error:
        raise InputError(
            f"Cannot read {path}. It needs the columns dataset and percent, and a column of F-scores for each method."
        ) from error
