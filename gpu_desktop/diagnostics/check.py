"""A warning about a list, and what can be done about it."""

from dataclasses import dataclass
from enum import StrEnum


class Remedy(StrEnum):
    LEAVE_OUT_COLUMN = "leave-out-column"
    COUNT_DUPLICATES_AS_KNOWN = "count-twins-as-known"


@dataclass(frozen=True)
class Check:
    """A warning in plain words. `checks.apply_remedy` does what `action`, the text of its button, offers."""

    code: str
    message: str
    column: str | None = None
    remedy: Remedy | None = None
    action: str = ""
