"""What a column holds (its kind) and what it is for (its role)."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    DATE = "date"
    VALUES = "values"  # several in a cell, as in "Membrane;Transport"
    TEXT = "text"


class Role(StrEnum):
    FEATURE = "feature"
    ID = "id"
    LABEL = "label"
    GROUP = "group"
    TRUTH = "truth"
    CARRIED = "carried"  # kept in the ranked list, unseen by the methods


@dataclass(frozen=True)
class ColumnSpec:
    """How to understand one column's cells. Projects store it, so its fields are plain values."""

    name: str
    kind: Kind
    role: Role = Role.FEATURE
    missing: tuple[str, ...] = ()  # texts that mean "no value", besides the empty cell
    separator: str = ";"  # between the values in a cell of kind VALUES
