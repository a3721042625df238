"""What is settled once for a table, before any fold is learned: folds that each chose would not share a scale."""

from dataclasses import dataclass

from gpu_desktop.diagnostics.selection_bias import SelectionBias
from gpu_desktop.engines.auto.inputs import plain_columns
from gpu_desktop.features.training import TrainingSet

_LEAST_BELIEF = 0.2  # less is not worth learning members for
_MOST_CORRECTED = 0.4  # the table cannot tell a trait from a trace of the search, so the plain reading keeps the rest
_SEARCHED = 0.7
_TREES, _TREES_FOR_LARGE = 100, 12
_LARGE = 50_000


@dataclass(frozen=True)
class Plan:
    """Shares of the blend. What they leave goes to the members that take the labels at face value."""

    corrections: dict[int, float]  # for each column that seems to have guided the search
    searched: float  # for the members that set the known positives against where people looked
    trees: int

    @property
    def usual(self) -> float:
        return 1 - sum(self.corrections.values()) - self.searched


def make_plan(training: TrainingSet, suspects: tuple[SelectionBias, ...]) -> Plan:
    trees, plain = _TREES if len(training) <= _LARGE else _TREES_FOR_LARGE, plain_columns(training.records)
    if training.searched is not None and plain:  # the search is known, and need not be guessed
        return Plan({}, _SEARCHED, trees)
    beliefs = {
        training.records.names.index(each.variable.column): each.share
        for each in suspects[:2]
        if each.share >= _LEAST_BELIEF and len(plain) > 1
    }
    scale = _MOST_CORRECTED / max(sum(beliefs.values()), _MOST_CORRECTED)
    return Plan({column: scale * belief for column, belief in beliefs.items() if column in plain}, 0.0, trees)
