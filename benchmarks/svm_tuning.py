"""Tuning and fitting the SVM on the paper's 49-point grid, beside GridSearchCV: chess, 50% labelled, one core each.

python -m benchmarks.svm_tuning DATA      (reads DATA/paper-folds)
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from benchmarks.stopwatch import fastest, timed
from gpu_desktop.analysis.reproduce.folds import read_folds
from gpu_desktop.base.parallel import single_threaded_libraries
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.gpu.negatives import Evidence, select_negatives
from gpu_desktop.engines.gpu.svm_tuning import FOLDS, GRID, SvmProblem
from gpu_desktop.engines.positive_density import DensityLearner
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.validation.measures import f_score


def compare(fold):
    training = fold.training
    evidence = Evidence(training, DensityLearner().learn(training, 0), 0, UNWATCHED)
    rows = np.concatenate([np.flatnonzero(training.known), select_negatives("lowest", evidence, 0.05).negatives])
    encoder = MatrixEncoder.fit(training.records, training.known)
    everything, test = encoder.transform(training.records), encoder.transform(fold.test)
    matrix, positive = everything[rows], training.known[rows]
    unlabeled = np.random.default_rng(0).permutation(everything[training.unlabeled])[:500]

    def tune_and_fit():
        problem = SvmProblem(matrix, positive, unlabeled, 0)
        point = problem.tune()
        return point, problem.fit(point)

    search = GridSearchCV(SVC(), {"gamma": GRID, "C": GRID}, cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0))
    ours, theirs = fastest(tune_and_fit, 3), timed(lambda: search.fit(matrix, positive))
    point, machine = ours.result
    their_point = search.best_params_["gamma"], search.best_params_["C"]
    print(f"Fold {fold.number}, {len(rows):,} rows")
    for name, run, (gamma, cost), margins in (
        ("ours", ours, point, machine.score(test)),
        ("GridSearchCV", theirs, their_point, search.decision_function(test)),
    ):
        score = f_score(~fold.truth, margins <= 0)
        print(f"  {name:13} CPU {run.cpu:6.2f} s  wall {run.wall:6.2f} s  gamma {gamma:g}, C {cost:g}  F1 {score:.3f}")
    print(f"  {theirs.cpu / ours.cpu:.0f} times as fast by CPU, {theirs.wall / ours.wall:.0f} by wall time", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with single_threaded_libraries():
        for fold in read_folds(parser.parse_args().data / "paper-folds", ["chess"], [1, 2]):
            if fold.percent == 50:
                compare(fold)


if __name__ == "__main__":
    main()
