"""Rows with places: held out in square blocks, with a gap between a model's training rows and its test rows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.blocks import Blocks, Grid, plan_grid
from gpu_desktop.validation.folds import assign_folds
from gpu_desktop.validation.splitters.base import Split, Splitter, can_learn, without_tested_groups

_NARROWINGS = (1.0, 0.5, 0.25, 0.1, 0.0)  # of the gap, tried in turn
_LEAST_KEPT = 0.3  # of the known positives outside the test blocks, once the gap has taken its share


class SpaceSplitter(Splitter):
    """The blocks owe nothing to the seed, so that the map and every method show the same ones."""

    name = "space"

    def applies(self, training: TrainingSet) -> bool:
        return plan_grid(training) is not None

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        return [without_tested_groups(training, split) for split in _Layout.of(training, count).splits]

    def clusters(self, training: TrainingSet) -> Ints:
        """Blocks as wide as the clumps call for, even where those held out had to be smaller."""
        grid, places = _grid_and_places(training)
        return _numbered(grid.unhalved().blocks_of(places), training)[0]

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
        grid, places = _grid_and_places(training)
        units, blocks = _numbered(grid.blocks_of(places), training)
        order = np.argsort(units, kind="stable")
        folds = np.empty(len(training), dtype=np.int8)
        folds[order] = assign_folds(training.known[order], count, 0, units[order])
        of_blocks = folds[order[np.searchsorted(units[order], np.arange(len(blocks)))]]
        tests = [folds == fold for fold in np.unique(folds)]
        for share in _NARROWINGS:
            narrowed = replace(grid, gap=share * grid.gap)
            near = np.zeros(len(training), dtype=np.int64)  # a bit for each fold that has a block within the gap
            for neighbours in narrowed.blocks_near(places):
                near |= np.append(1 << of_blocks.astype(np.int64), 0)[pd.Index(blocks).get_indexer(neighbours)]
            splits = [Split(~test & (near >> int(folds[test.argmax()]) & 1 == 0), test) for test in tests]
            if all(_keeps_enough(training, split) for split in splits):
                break
        return cls(narrowed, blocks, of_blocks, splits)


def _grid_and_places(training: TrainingSet) -> tuple[Grid, Floats]:
    grid = plan_grid(training)
    assert grid is not None and training.places is not None
    return grid, training.places


def _numbered(blocks: Ints, training: TrainingSet) -> tuple[Ints, Ints]:
    """Number the blocks that hold a row. After them, each row without a place stands alone."""
    placed, units = blocks >= 0, np.empty(len(blocks), dtype=np.int64)
    units[placed], distinct = pd.factorize(blocks[placed], sort=True)
    units[~placed] = len(distinct) + np.argsort(np.argsort(training.keys[~placed]))
    return units, distinct


def _keeps_enough(training: TrainingSet, split: Split) -> bool:
    kept, offered = ((rows & training.known).sum() for rows in (split.train, ~split.test))
    return can_learn(training, split.train) and kept >= _LEAST_KEPT * offered
