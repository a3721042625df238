"""What explaining gives, as plain data."""

from dataclasses import dataclass
from enum import StrEnum


class Standing(StrEnum):
    """Where a number or date lies among those of the unlabeled rows: in an outer twentieth or quarter."""

    VERY_LOW = "very-low"
    LOW = "low"
    HIGH = "high"
    VERY_HIGH = "very-high"
    VERY_EARLY = "very-early"
    EARLY = "early"
    LATE = "late"
    VERY_LATE = "very-late"


@dataclass(frozen=True)
class Reason:
    """How much one value lifts a row's score over the values that other rows have there; negative if it lowers it."""

    column: str
    effect: float
    value: str = ""  # the cell, unless the reason is one of its words
    word: str | None = None
    standing: Standing | None = None


@dataclass(frozen=True)
class Influence:
    column: str
    weight: float  # its share of all the columns' influence on the score
