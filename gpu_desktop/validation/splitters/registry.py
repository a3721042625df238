"""Every splitter, the strictest first."""

from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.splitters.base import Splitter
from gpu_desktop.validation.splitters.group import GroupSplitter
from gpu_desktop.validation.splitters.random import RandomSplitter
from gpu_desktop.validation.splitters.space import SpaceSplitter
from gpu_desktop.validation.splitters.time import TimeSplitter

SPLITTERS = (TimeSplitter(), SpaceSplitter(), GroupSplitter(), RandomSplitter())


def splitter_for(training: TrainingSet) -> Splitter:
    return next(splitter for splitter in SPLITTERS if splitter.applies(training))
