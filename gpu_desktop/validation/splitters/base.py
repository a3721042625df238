"""What every splitter offers."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.blocks import Blocks


class Split(NamedTuple):
    """The rows that one model learns from, and those that it scores. A row may be in neither."""

    train: Mask
    test: Mask


class Splitter(ABC):
    name: ClassVar[str]

    @abstractmethod
    def applies(self, training: TrainingSet) -> bool: ...

    @abstractmethod
    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        """Return about `count` splits, which test every row exactly once."""

    def measured(self, training: TrainingSet) -> Mask:
        """Return the rows whose held-out scores are a fair test."""
        return np.ones(len(training), dtype=bool)

    def clusters(self, training: TrainingSet) -> Ints | None:
        """Give rows that may depend on each other one number; None if all are independent."""
        return training.groups

    def blocks(self, training: TrainingSet, count: int) -> Blocks | None:
        """Return what to draw on a map."""
        return None


def can_learn(training: TrainingSet, rows: Mask) -> bool:
    return all((rows & side).sum() >= 2 for side in (training.known, training.unlabeled))


def without_tested_groups(training: TrainingSet, split: Split) -> Split:
    """A group may reach across a boundary in space or time. No model learns from a group that it is tested on."""
    if training.groups is None:
        return split
    return Split(split.train & ~np.isin(training.groups, training.groups[split.test]), split.test)
