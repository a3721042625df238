"""RBF support vector machines, tuned on the GPU paper's grid."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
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
from gpu_desktop.validation.folds import inner_folds
from gpu_desktop.validation.measures import auc

GRID = (1e-3, 1e-2, 1e-1, 1.0, 1e1, 1e2, 1e3)  # of both gamma and C
FOLDS = 5
_MANY_ROWS, _FOLDS_OF_MANY_ROWS = 150, 3  # a third of the work, where rows are not scarce
FIRST_ROUND_ROWS = 200
FINAL_ROUND_ROWS = 800
FINALISTS = 5
_FARTHEST = 7.0  # in gamma times squared distance: the kernel is then below 0.001
COST_RATIOS = (1.0, 2.0, 4.0, 8.0)  # tried by the biased SVM, on top of what evens out the classes
OUTSIDE_SHARE = 0.1  # of the positives, for the one-class SVM

Point = tuple[float, float]  # gamma and C
Split = tuple[Ints, Ints]  # the rows held out, and the rest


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
        """Try the whole grid on one split of a few rows, then cross-validate its best points on more."""
        if min(self._positive.sum(), (~self._positive).sum()) < 2:
            return GRID[1], GRID[3]  # nothing can be held out

        def ranked(points: list[Point], rows: Ints, splits: list[Split]) -> list[Point]:
            losses = {point: trial.loss for point, trial in self._try(points, rows, splits, positive_cost)}
            return sorted(points, key=lambda point: (round(losses[point], 9), point))  # ties go to the smoothest

        few, more = self._sample(FIRST_ROUND_ROWS), self._sample(FINAL_ROUND_ROWS)
        grid = list(product(self._gammas(few), GRID))
        finalists = ranked(grid, few, _splits(self._positive[few], self._seed + 1, 2)[:1])[:FINALISTS]
        return ranked(finalists, more, _splits(self._positive[more], self._seed))[0]

    def tune_cost(self, point: Point, even_cost: float) -> float:
        """Choose how much more a missed positive costs, by Lee and Liu's recall squared over the share flagged."""
        if min(self._positive.sum(), (~self._positive).sum()) < 2:
            return even_cost
        rows = self._sample(FINAL_ROUND_ROWS)
        splits = _splits(self._positive[rows], self._seed)
        trials = [trial for ratio in COST_RATIOS for _, trial in self._try([point], rows, splits, even_cost * ratio)]
        merits = [trial.recall**2 / trial.flagged if trial.flagged and trial.converged else 0.0 for trial in trials]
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

    def _gammas(self, rows: Ints) -> list[float]:
        """Leave out those at which hardly any row resembles even its nearest neighbour."""
        distances = self._distances[np.ix_(rows, rows)]
        nearest = np.quantile(np.where(distances > 0, distances, distances.max()).min(axis=1), 0.25)
        return [gamma for gamma in GRID if gamma * nearest < _FARTHEST or gamma == GRID[0]]

    def _try(
        self, points: list[Point], rows: Ints, splits: list[Split], positive_cost: float
    ) -> Iterator[tuple[Point, _Trial]]:
        """Cross-validate points of the grid on some rows."""
        positive, count = self._positive[rows], len(rows)
        distances = np.vstack([self._distances[rows], self._unlabeled_distances]).take(rows, axis=1)
        fewer = len(self._positive) / count  # C prices each row, so fewer rows need a higher one to act alike
        for gamma, its_points in groupby(sorted(points), key=lambda point: point[0]):
            costs = [cost for _, cost in its_points]
            kernel = rbf(distances, gamma)
            weights, intercepts = np.zeros((len(costs), len(splits), count)), np.empty((len(costs), len(splits), 1))
            converged = np.ones(len(costs), dtype=bool)
            for split, (_, rest) in enumerate(splits):
                square = kernel[rest].take(rest, axis=1)
                solutions = self._path(square, positive[rest], [cost * fewer for cost in costs], positive_cost)
                for index, solution in enumerate(solutions):
                    weights[index, split, rest], intercepts[index, split] = solution.weights, solution.intercept
                    converged[index] &= solution.converged
            margins = (weights.reshape(-1, count) @ kernel.T).reshape(len(costs), len(splits), -1) + intercepts
            for cost, its_margins, solved in zip(costs, margins, converged.tolist(), strict=True):
                yield (gamma, cost), _Trial.of(its_margins, positive, splits, solved)

    def _path(self, kernel: Floats, positive: Mask, costs: list[float], positive_cost: float) -> Iterator[Solution]:
        """Solve for each of some rising costs. Once no weight reaches its cost, all higher ones have that solution."""
        kernel, binding = kernel.astype(np.float64), True
        for cost in costs:
            if binding:
                self._progress.check()
                solution = solve(kernel, positive, cost, positive_cost)
                binding = np.abs(solution.weights).max() >= 0.999 * cost * min(positive_cost, 1)
                binding &= solution.converged  # a higher cost would only be harder
            yield solution


@dataclass(frozen=True)
class _Trial:
    recall: float
    false_alarms: float  # the share of negatives called positive
    flagged: float  # the share of unlabeled rows called positive
    ranking: float  # the AUC of held-out positives against unlabeled rows
    converged: bool

    @classmethod
    def of(cls, margins: Floats, positive: Mask, splits: list[Split], converged: bool) -> _Trial:
        """Take each split's margins (down) for the labelled rows and then the unlabeled ones (across)."""
        called, unlabeled = np.full(len(positive), np.nan), margins[:, len(positive) :]
        ranking = 0.0
        for (held, _), found, others in zip(splits, margins, unlabeled, strict=True):
            called[held] = found[held] > 0
            if len(tested := held[positive[held]]):
                ranking += auc(found[tested], others) * len(tested)
        shares = np.nanmean(called[positive]), np.nanmean(called[~positive]), (unlabeled > 0).mean()
        return cls(*shares, ranking / np.isfinite(called[positive]).sum(), converged)

    @property
    def loss(self) -> float:
        """Reliable negatives are easy by design, so errors alone leave many ties; the ranking tells those apart."""
        return (1 - self.recall + self.false_alarms) / 2 - self.ranking if self.converged else np.inf


def _splits(strata: Mask, seed: int, count: int | None = None) -> list[Split]:
    folds = inner_folds(strata, count or (FOLDS if len(strata) < _MANY_ROWS else _FOLDS_OF_MANY_ROWS), seed)
    return [(np.flatnonzero(held), np.flatnonzero(~held)) for held in folds]
