"""The append-only log of a review. What stands now, and what undo would take back, both follow from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from uuid import uuid4

import numpy as np

from gpu_desktop.base.arrays import Ints


class Mark(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    UNSURE = "unsure"


class Route(StrEnum):
    """How a row came up, which decides what its mark says about the rows not yet seen."""

    LIST = "list"
    SPOT_CHECK = "spot-check"
    SEARCH = "search"
    BY_VALUE = "by-value"
    UNKNOWN = "unknown"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class MissingRecord:
    """A record that the table does not have. Its cells, by column, let it be found again."""

    key: str
    cells: tuple[tuple[str, str], ...] = ()
    counters: tuple[str, ...] = ()  # the columns that only counted the rows of its table
    guess: int | None = field(default=None, compare=False)  # a row that may be it, for the user to say

    @property
    def name(self) -> str:
        kind, _, text = self.key.rpartition("#")[0].partition(":")
        return text if kind == "id" else ", ".join(cell for _, cell in self.cells[:3]) or "a row without an ID"


Record = int | MissingRecord  # a number is a row of the ranking's table


@dataclass(frozen=True)
class Decision:
    record: Record
    mark: Mark | None  # None for a note alone; with no note either, it clears the record
    note: str = ""
    time: str = ""  # ISO 8601; empty if not known
    reviewer: str = ""
    route: Route = Route.UNKNOWN
    score: float | None = None  # as shown at the time
    chance: float | None = None


@dataclass(frozen=True)
class SecondOpinion:
    """A colleague's decision on a record that had a mark already. It is kept beside that mark, which stands."""

    decision: Decision
    first_mark: Mark


@dataclass(frozen=True)
class SpotChecks:
    """Records drawn at random, each with a known chance. With a `population`, a plain sample of so many top rows."""

    records: tuple[Record, ...]
    chances: tuple[float, ...]
    population: int | None = None


@dataclass(frozen=True)
class Action:
    """One thing that the user did. Undo is an action too, and redo undoes an undo."""

    decisions: tuple[Decision, ...] = ()
    spot_checks: SpotChecks | None = None
    undoes: str = ""  # the `id` of an earlier action
    id: str = field(default_factory=lambda: uuid4().hex)
    time: str = field(default_factory=now)
    source: str = ""  # the name of the file that its decisions came from
    second_opinions: tuple[SecondOpinion, ...] = ()


@dataclass(frozen=True)
class Review:
    log: tuple[Action, ...] = ()

    def after(self, action: Action) -> Review:
        return Review((*self.log, action))

    def deciding(self, decisions: Iterable[Decision]) -> Review:
        return self.after(Action(tuple(decisions)))

    def undone(self, action: Action) -> Review:
        """Undo `last_done`, or redo by undoing `last_undo`."""
        return self.after(Action(undoes=action.id))

    def moved(self, place: Callable[[Record], Record]) -> Review:
        """Return the same history for another table."""

        def placed(made: Decision) -> Decision:
            return replace(made, record=place(made.record))

        def restated(action: Action) -> Action:
            decisions = tuple(map(placed, action.decisions))
            opinions = tuple(replace(each, decision=placed(each.decision)) for each in action.second_opinions)
            drawn = action.spot_checks
            drawn = drawn and replace(drawn, records=tuple(map(place, drawn.records)))
            return replace(action, decisions=decisions, spot_checks=drawn, second_opinions=opinions)

        return Review(tuple(map(restated, self.log)))

    @cached_property
    def in_force(self) -> list[Action]:
        """The actions that have not been undone, oldest first."""
        undone, kept = set(), []
        for action in reversed(self.log):
            if action.id not in undone:
                undone.add(action.undoes)
                kept.append(action)
        return kept[::-1]

    @property
    def last_done(self) -> Action | None:
        return next((action for action in reversed(self.in_force) if not action.undoes), None)

    @property
    def last_undo(self) -> Action | None:
        """The undo that can be redone: there is none once something new has been done."""
        undos = {action.id for action in self.log if action.undoes}
        standing = {action.id for action in self.in_force}
        for action in reversed(self.log):
            if not action.undoes:
                break
            if action.id in standing and action.undoes not in undos:
                return action
        return None

    @cached_property
    def decisions(self) -> dict[Record, Decision]:
        """What stands for each record, in the order in which they were marked."""
        standing: dict[Record, Decision] = {}
        for made in (decision for action in self.in_force for decision in action.decisions):
            before = standing.get(made.record)
            if before and before.mark and made.mark:  # how the row came up, and what was promised, do not change
                changed = replace(made, route=before.route, score=before.score, chance=before.chance)
                made = replace(before, note=made.note) if made.mark is before.mark else changed
            else:
                standing.pop(made.record, None)
            if made.mark or made.note:
                standing[made.record] = made
        return standing

    @cached_property
    def by_row(self) -> dict[int, Decision]:
        return {record: made for record, made in self.decisions.items() if isinstance(record, int)}

    @cached_property
    def missing(self) -> dict[MissingRecord, Decision]:
        return {record: made for record, made in self.decisions.items() if not isinstance(record, int)}

    @cached_property
    def second_opinions(self) -> list[SecondOpinion]:
        return [opinion for action in self.in_force for opinion in action.second_opinions]

    @cached_property
    def conflicts(self) -> dict[Record, Decision]:
        """The second opinions that differ from the first. Marking the record again, either way, settles one."""
        unsettled: dict[Record, Decision] = {}
        notes: dict[Record, str] = {}
        for action in self.in_force if self.second_opinions else ():
            for made in action.decisions:
                if made.note == notes.get(made.record, ""):
                    unsettled.pop(made.record, None)
                notes[made.record] = made.note
            for opinion in action.second_opinions:
                made = opinion.decision
                if made.mark is not opinion.first_mark:
                    unsettled[made.record] = made
                elif unsettled.get(made.record, made).reviewer == made.reviewer:  # they may have come round
                    unsettled.pop(made.record, None)
        return unsettled

    @property
    def spot_checks(self) -> SpotChecks | None:
        return next((action.spot_checks for action in reversed(self.in_force) if action.spot_checks), None)

    @property
    def spot_check_rows(self) -> Ints:
        drawn = self.spot_checks
        return np.array([row for row in drawn.records if isinstance(row, int)] if drawn else [], dtype=np.int64)

    @property
    def records(self) -> list[Record]:
        """Every record that the log names, undone or not."""
        decided = (decision.record for action in self.log for decision in action.decisions)
        drawn = (record for action in self.log if action.spot_checks for record in action.spot_checks.records)
        seconded = (opinion.decision.record for action in self.log for opinion in action.second_opinions)
        return list(dict.fromkeys([*decided, *drawn, *seconded]))

    def rows_marked(self, *marks: Mark) -> Ints:
        return np.array([row for row, made in self.by_row.items() if made.mark in marks], dtype=np.int64)
