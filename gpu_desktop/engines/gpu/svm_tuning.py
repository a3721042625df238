"""RBF support vector machines, tuned on the GPU paper's grid."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.gpu.kernel_machine import (
    KernelMachine,
    Solution,
    rbf,
    solve,
    solve_one_class,
    squared_distances,
)
from gpu_desktop.features.matrix import Matrix
from gpu_desktop.statistics.folds import assign_folds
from gpu_desktop.statistics.measures import auc

GRID = (1e-3, 1e-2, 1e-1, 1.0, 1e1, 1e2, 1e3)  # of both gamma and C
FOLDS = 5
FIRST_ROUND_ROWS = 200
FINAL_ROUND_ROWS = 800
FINALISTS = 5
COST_RATIOS = (1.0, 2.0, 4.0, 8.0)  # tried by the biased SVM, on top of what evens out the classes
OUTSIDE_SHARE = 0.1  # of the positives, for the one-class SVM

Point = tuple[float, float]  # gamma and C


class SvmProblem:
    """Positives and negatives to separate, and unlabeled rows to rank. One distance matrix serves the whole grid."""

    def __init__(
        self, matrix: Matrix, positive: Mask, unlabeled: Matrix, seed: int, progress: Progress = UNWATCHED
    ) -> None:
        self._matrix, self._positive, self._seed, self._progress = matrix, positive, seed, progress
        self._distances = squared_distances(matrix, matrix)
        progress.check()
        self._unlabeled_distances = squared_distances(unlabeled, matrix)

    def tune(self, positive_cost: float = 1.0) -> Point:
        """Cross-validate the whole grid on a few rows, then its best points on more. Ties go to the smoothest."""
        points = list(product(GRID, GRID))
        if min(self._positive.sum(), (~self._positive).sum()) < 2:
            return GRID[1], GRID[3]  # nothing can be held out
        for most in (FIRST_ROUND_ROWS, FINAL_ROUND_ROWS):
            rows = self._sample(most)
            losses = {point: trial.loss for point, trial in self._try(points, rows, positive_cost)}
            points = sorted(points, key=lambda point: (round(losses[point], 9), point))[:FINALISTS]
            if len(rows) == len(self._positive):
                break
        return points[0]

    def tune_cost(self, point: Point, even_cost: float) -> float:
        """Choose how much more a missed positive costs, by Lee and Liu's recall squared over the share flagged."""
        if min(self._positive.sum(), (~self._positive).sum()) < 2:
            return even_cost
        rows = self._sample(FINAL_ROUND_ROWS)
        trials = [trial for ratio in COST_RATIOS for _, trial in self._try([point], rows, even_cost * ratio)]
        merits = [trial.recall**2 / trial.flagged if trial.flagged else 0.0 for trial in trials]
        return even_cost * COST_RATIOS[int(np.argmax(merits))]

    def fit(self, point: Point, positive_cost: float = 1.0) -> KernelMachine:
        gamma, cost = point
        self._progress.check()
        solution = solve(rbf(self._distances, gamma), self._positive, cost, positive_cost)
        return KernelMachine.of(self._matrix, solution, gamma)

    def fit_one_class(self) -> KernelMachine:
        """Enclose the positives alone. The negatives only help to choose gamma."""
        inside, outside = np.flatnonzero(self._positive), np.flatnonzero(~self._positive)

        def enclose(rows: Ints, gamma: float) -> Solution:
            self._progress.check()
            return solve_one_class(rbf(self._distances[np.ix_(rows, rows)], gamma), OUTSIDE_SHARE)

        def accuracy(gamma: float) -> float:
            total = 0.0
            for held, rest in _splits(np.ones(len(inside), dtype=bool), self._seed):
                margins = enclose(inside[rest], gamma).margins(rbf(self._distances[:, inside[rest]], gamma))
                total += (margins[inside[held]] > 0).mean() + (margins[outside] <= 0).mean()
            return total

        gamma = max(GRID, key=accuracy)
        return KernelMachine.of(self._matrix[inside], enclose(inside, gamma), gamma)

    def _sample(self, most: int) -> Ints:
        """Return about `most` rows, with the classes in their proportion but a few of each."""
        random = np.random.default_rng(self._seed)
        share = most / len(self._positive)
        sides = [random.permutation(np.flatnonzero(side)) for side in (self._positive, ~self._positive)]
        return np.concatenate([side[: max(round(share * len(side)), 4 * FOLDS)] for side in sides])

    def _try(self, points: list[Point], rows: Ints, positive_cost: float) -> Iterator[tuple[Point, _Trial]]:
        """Cross-validate points of the grid on some rows."""
        positive, count = self._positive[rows], len(rows)
        distances = np.vstack([self._distances[np.ix_(rows, rows)], self._unlabeled_distances[:, rows]])
        splits = _splits(positive, self._seed)
        fewer = len(self._positive) / count  # C prices each row, so fewer rows need a higher one to act alike
        for gamma, its_points in groupby(sorted(points), key=lambda point: point[0]):
            costs = [cost for _, cost in its_points]
            kernel = rbf(distances, gamma)
            margins, ranked, flagged = np.empty((len(costs), count)), np.zeros(len(costs)), np.zeros(len(costs))
            for held, rest in splits:
                columns = kernel.take(rest, axis=1)
                square, binding = columns[rest], True
                for index, cost in enumerate(costs):
                    if binding:  # once no weight reaches C, a higher C has the same solution
                        self._progress.check()
                        solution = solve(square, positive[rest], cost * fewer, positive_cost)
                        binding = np.abs(solution.weights).max() >= 0.999 * cost * fewer * min(positive_cost, 1)
                        found = solution.margins(columns)
                    margins[index, held] = found[held]
                    flagged[index] += (found[count:] > 0).mean() / len(splits)
                    if len(tested := held[positive[held]]):
                        ranked[index] += auc(found[tested], found[count:]) * len(tested) / positive.sum()
            for index, cost in enumerate(costs):
                called = margins[index] > 0
                trial = _Trial(called[positive].mean(), called[~positive].mean(), flagged[index], ranked[index])
                yield (gamma, cost), trial


@dataclass(frozen=True)
class _Trial:
    recall: float
    false_alarms: float  # the share of negatives called positive
    flagged: float  # the share of unlabeled rows called positive
    ranking: float  # the AUC of held-out positives against unlabeled rows

    @property
    def loss(self) -> float:
        """Reliable negatives are easy by design, so errors alone leave many ties; the ranking tells those apart."""
        return (1 - self.recall + self.false_alarms) / 2 - self.ranking


def _splits(strata: Mask, seed: int) -> list[tuple[Ints, Ints]]:
    folds = assign_folds(strata, FOLDS, seed)
    return [(np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)) for fold in np.unique(folds)]
