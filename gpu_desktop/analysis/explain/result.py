"""What explaining gives, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """How much one value lifts a row's score over the values that other rows have there; negative if it lowers it."""

    column: str
    text: str  # such as: size = 12.5 (high)
    effect: float


@dataclass(frozen=True)
class Influence:
    column: str
    weight: float  # its share of all the columns' influence on the score
