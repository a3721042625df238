"""What every splitter offers."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from gpu_desktop.base.arrays import Mask
from gpu_desktop.features.training import TrainingSet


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
