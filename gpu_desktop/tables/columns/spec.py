"""What a column holds (its kind) and what it is for (its role)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from gpu_desktop.base.errors import InputError, quoted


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
    X = "x"
    Y = "y"
    TIME = "time"
    AMOUNT = "amount"
    CARRIED = "carried"  # kept in the ranked list, unseen by the methods


MEASURED_ROLES = (Role.X, Role.Y, Role.TIME, Role.AMOUNT)  # these need numbers, and can be learned from as well


@dataclass(frozen=True)
class Answer:
    value: str  # for the spec's `decimal` or `date_order`
    label: str


@dataclass(frozen=True)
class Question:
    """A format that the cells leave open. The column cannot serve as a feature until it is answered."""

    code: str  # "decimal-mark" or "date-order"
    text: str
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class ColumnSpec:
    """How to understand one column's cells. Projects store it, so its fields are plain values."""

    name: str
    kind: Kind
    role: Role = Role.FEATURE
    missing: tuple[str, ...] = ()  # texts that mean "no value", besides the empty cell
    separator: str = ";"  # between the values in a cell of kind VALUES
    decimal: str | None = None  # of kind NUMBER: "." or ","
    unit: str = ""  # of kind NUMBER: the sign or word beside the numbers, such as "%", "$" or "kg"
    date_order: str | None = None  # of kind DATE: "dmy", "mdy" or "ymd"; None where no cell depends on it
    question: Question | None = None
    learned: bool = False  # it has one of MEASURED_ROLES, and is a feature too

    @property
    def is_feature(self) -> bool:
        return self.role is Role.FEATURE or self.learned

    def with_role(self, role: Role) -> "ColumnSpec":
        """An amount stays a feature. Places and times would flatter the tests, so the user has to ask for those."""
        if role in MEASURED_ROLES and self.kind is not Kind.NUMBER and (role, self.kind) != (Role.TIME, Kind.DATE):
            raise InputError(
                f"Column {quoted(self.name)} cannot be the {role}, as it is not read as numbers"
                f"{' or dates' * (role is Role.TIME)}. Change its kind first (--kind), or choose another column."
            )
        learned = self.learned if role is self.role else role is Role.AMOUNT and self.is_feature
        return replace(self, role=role, learned=learned)

    def answered(self, value: str) -> "ColumnSpec":
        """Return the spec with its decimal mark or date order settled."""
        if self.kind is Kind.DATE:
            return replace(self, date_order=value, question=None)
        return replace(self, decimal=value, question=None)


def id_column_name(specs: Iterable[ColumnSpec]) -> str | None:
    return next((spec.name for spec in specs if spec.role is Role.ID), None)
