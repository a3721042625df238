"""Rows with places: held out in square blocks, with a gap between a model's training rows and its test rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.parallel import blocks
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.blocks import Blocks, Grid, plan_grid
from gpu_desktop.validation.folds import deal_groups
from gpu_desktop.validation.splitters.base import Split, Splitter, can_learn, without_tested_groups

_NARROWINGS = (1.0, 0.5, 0.25, 0.1, 0.0)  # of the gap, tried in turn
_LEAST_KEPT = 0.3  # of the known positives outside the test blocks, once the gap has taken its share
_ROWS_AT_ONCE = 200_000
_layouts: WeakKeyDictionary[TrainingSet, dict[int, _Layout]] = WeakKeyDictionary()


class SpaceSplitter(Splitter):
    """The blocks owe nothing to the seed, so that the map and every method show the same ones."""

    name = "space"

    def applies(self, training: TrainingSet) -> bool:
        return plan_grid(training) is not None

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        return [without_tested_groups(training, split) for split in _Layout.of(training, count).splits]

    def clusters(self, training: TrainingSet) -> Ints:
        """Blocks as wide as the clumps call for, even where those held out had to be smaller."""
        return _numbered(_grid_and_places(training)[0].unhalved(), training)[0]

    def blocks(self, training: TrainingSet, count: int) -> Blocks:
        layout = _Layout.of(training, count)
        return layout.grid.outlines(layout.blocks, layout.folds, training.metres)


@dataclass(frozen=True, eq=False)
class _Layout:
    grid: Grid
    blocks: Ints  # those that hold a row, rising
    folds: Ints  # of each of those
    splits: list[Split]

    @classmethod
    def of(cls, training: TrainingSet, count: int) -> _Layout:
        """The fit, its assessment and the map all ask, and millions of rows take seconds."""
        kept = _layouts.setdefault(training, {})
        if count not in kept:
            kept[count] = cls._planned(training, count)
        return kept[count]

    @classmethod
    def _planned(cls, training: TrainingSet, count: int) -> _Layout:
        grid, places = _grid_and_places(training)
        units, filled = _numbered(grid, training)
        of_units = deal_groups(
            np.bincount(units), np.bincount(units[training.known], minlength=units.max() + 1), count, 0
        )
        folds, of_blocks = of_units[units], of_units[: len(filled)]
        tests = {int(fold): folds == fold for fold in np.unique(of_units)}
        bits, index = np.append(1 << of_blocks.astype(np.int64), 0), pd.Index(filled)
        for share in _NARROWINGS:
            narrowed = replace(grid, gap=share * grid.gap)
            splits = [Split(np.empty_like(test), test) for test in tests.values()]
            for rows in blocks(len(training), _ROWS_AT_ONCE):
                # A bit for each fold that has a block within the gap.
                near = np.bitwise_or.reduce(
                    [bits[index.get_indexer(each)] for each in narrowed.blocks_near(places[rows])]
                )
                for fold, (train, test) in zip(tests, splits, strict=True):
                    train[rows] = ~test[rows] & (near >> fold & 1 == 0)
            if all(_keeps_enough(training, split) for split in splits):
                break
        return cls(narrowed, filled, of_blocks, splits)


def _grid_and_places(training: TrainingSet) -> tuple[Grid, Floats]:
    grid = plan_grid(training)
    assert grid is not None and training.places is not None
    return grid, training.places


def _numbered(grid: Grid, training: TrainingSet) -> tuple[Ints, Ints]:
    """Number the blocks that hold a row. After them, each row without a place stands alone."""
    assert training.places is not None
    of_rows = np.concatenate([grid.blocks_of(training.places[rows]) for rows in blocks(len(training), _ROWS_AT_ONCE)])
    placed, units = of_rows >= 0, np.empty(len(of_rows), dtype=np.int32)
    units[placed], distinct = pd.factorize(of_rows[placed], sort=True)
    units[~placed] = len(distinct) + np.argsort(np.argsort(training.keys[~placed]))
    return units, distinct


def _keeps_enough(training: TrainingSet, split: Split) -> bool:
    kept, offered = ((rows & training.known).sum() for rows in (split.train, ~split.test))
    return can_learn(training, split.train) and kept >= _LEAST_KEPT * offered
