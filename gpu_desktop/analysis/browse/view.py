"""How the user has chosen to look at the list: plain data, which a project stores."""

from dataclasses import dataclass
from enum import Enum, StrEnum

from gpu_desktop.tables.table import TextColumn


class Field(Enum):
    """The list's own columns, as opposed to the user's."""

    RANK = "Rank"
    ROW = "Row"
    CHANCE = "Chance real"
    VALUE = "Expected value"
    DECISION = "Decision"
    SCORE = "Score"
    REASONS = "Main reasons"


Column = Field | TextColumn


def key_of(column: Column) -> str:
    """A view names its columns by these keys, as a table may have a "Rank" of its own."""
    return column.name.lower() if isinstance(column, Field) else f"table:{column.name}"


def title_of(column: Column) -> str:
    return column.value if isinstance(column, Field) else column.name


class Show(StrEnum):
    ALL = "all"
    TOP = "top"
    OPEN = "open"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    UNSURE = "unsure"
    SPOT_CHECKS = "spot-checks"
    CONFLICTS = "conflicts"
    KNOWN = "known"
    EVERY_ROW = "every-row"


@dataclass(frozen=True)
class Filter:
    """Keeps the rows that hold one of `values`, or all of `words`, or else a number or date within the bounds."""

    column: str
    values: tuple[str, ...] = ()  # "" stands for an empty cell
    words: str = ""
    low: float | None = None  # both bounds are included; a date is in days since 1970
    high: float | None = None
    negated: bool = False


@dataclass(frozen=True)
class View:
    show: Show = Show.ALL
    search: str = ""
    search_in: str | None = None  # None: in all columns and the notes
    filters: tuple[Filter, ...] = ()
    sort_by: str = key_of(Field.RANK)
    descending: bool = False
    columns: tuple[str, ...] = ()  # in the user's order; any others follow
    hidden: tuple[str, ...] = ()

    @property
    def is_by_rank(self) -> bool:
        return self.sort_by == key_of(Field.RANK) and not self.descending

    @property
    def is_filtered(self) -> bool:
        return bool(self.filters or self.search.strip())

    @property
    def is_narrowed(self) -> bool:
        return self.show is not Show.ALL or self.is_filtered

    @property
    def has_known(self) -> bool:
        return self.show in (Show.KNOWN, Show.EVERY_ROW)
