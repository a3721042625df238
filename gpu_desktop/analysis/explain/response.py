"""Response curves: how the score moves with one column while the others stay as they are (partial dependence)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.records import MISSING, CategoryColumn, NumberColumn, Records, with_values
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.validation.cross_fitting import Model, cross_fit
from gpu_desktop.validation.splitters.base import Split
from gpu_desktop.validation.splitters.registry import splitter_for

POINTS = 25
MOST_CATEGORIES = 12
_FOLDS = 5
_VARIED_ROWS = 100  # of the known positives, and of the unlabeled rows
_COUNTED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Response:
    """A *point* is one of `numbers` or of `categories`; a last one stands for missing cells, if there are any."""

    column: str
    kind: Kind
    numbers: Floats  # rising
    categories: tuple[str, ...]  # the commonest
    left_out: int  # rarer categories
    changes: Floats  # by fold and point: the mean score with that value, less the mean score as the rows are
    known: Floats  # the share of known positives nearest to each point
    unlabeled: Floats


def fold_models(fitted: Fitted, progress: Progress = UNWATCHED) -> Sequence[Model]:
    """Return a model for each of some folds. A method that ranks with a single model is fitted to folds now."""
    training, held_out = fitted.training, fitted.engine.held_out_
    if len(held_out.models) > 1:
        return held_out.models[:_FOLDS]
    splits = splitter_for(training).split(training, _FOLDS, fitted.seed)
    untested = [Split(train, np.zeros_like(test)) for train, test in splits]
    return cross_fit(fitted.engine.learn, training, untested, fitted.seed, progress).models


def response(fitted: Fitted, models: Sequence[Model], name: str, progress: Progress = UNWATCHED) -> Response:
    """Take a column of numbers, dates or categories."""
    training, index = fitted.training, fitted.training.records.names.index(name)
    counted = training.select([index]).take(training.sample_rows(_COUNTED_ROWS, _COUNTED_ROWS, fitted.seed))
    (column,) = counted.records.columns
    sides = counted.known, counted.unlabeled
    weights = sides[0] / sides[0].sum() + sides[1] / sides[1].sum()
    numbers: Floats = np.empty(0)
    categories: tuple[str, ...] = ()
    points: np.ndarray
    left_out = 0
    if isinstance(column, CategoryColumn):
        missing = column.values == MISSING
        shares = np.bincount(column.values[~missing], weights[~missing])
        points = np.argsort(-shares, kind="stable")[: min(MOST_CATEGORIES, np.count_nonzero(shares))]
        categories, left_out = tuple(column.levels.texts[points]), int(np.count_nonzero(shares)) - len(points)
        nearest = np.argmax(np.column_stack([column.values[:, None] == points, missing, ~missing]), axis=1)
    else:
        assert isinstance(column, NumberColumn)
        missing = np.isnan(column.values)
        points = numbers = _spread_over(column.values[~missing], weights[~missing])
        nearest = np.where(missing, len(points), np.searchsorted((points[1:] + points[:-1]) / 2, column.values))
    if missing.any():
        points = np.append(points, column.values[missing][0])
    known, unlabeled = (np.bincount(nearest[side], minlength=len(points))[: len(points)] / side.sum() for side in sides)

    rows = training.sample_rows(_VARIED_ROWS, _VARIED_ROWS, fitted.seed, ~training.negative)
    columns = list(training.records.take(np.tile(rows, len(points) + 1)).columns)
    columns[index] = with_values(column, np.append(points.repeat(len(rows)), columns[index].values[: len(rows)]))
    scores = [model.score(Records(tuple(columns)), progress.quiet()) for model in progress.over(models)]
    means = np.reshape(scores, (len(models), -1, len(rows))).mean(axis=2)
    return Response(name, column.kind, numbers, categories, left_out, means[:, :-1] - means[:, -1:], known, unlabeled)


def _spread_over(values: Floats, weights: Floats) -> Floats:
    """Step evenly over all but the outermost rows; where most rows would crowd into a few steps, step by rank."""
    if len(distinct := np.unique(values)) <= POINTS:
        return distinct
    by_rank = np.quantile(values, np.linspace(0.005, 0.995, POINTS), weights=weights, method="inverted_cdf")
    low, high = by_rank[[0, -1]]
    crowded = by_rank[-POINTS // 4] - by_rank[POINTS // 4] <= (high - low) / 10
    return np.unique(by_rank) if crowded else np.linspace(low, high, POINTS)
