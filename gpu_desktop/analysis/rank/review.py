"""The expert's decisions on candidates, kept by record key, and what they say about the list."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from gpu_desktop.analysis.rank.outlook import Outlook
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.keys import find_keys, record_keys
from gpu_desktop.tables.table import Table


class Mark(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Decision:
    mark: Mark | None  # None for a note alone
    note: str = ""
    promised: float = 0.0  # the row's probability when it was marked


@dataclass(frozen=True)
class Audit:
    """Records drawn at random from the top `population` of a list."""

    keys: tuple[str, ...]
    population: int


@dataclass(frozen=True)
class Review:
    """Never changed in place, so undo is a stack of these. Decisions on records that a table lacks are kept."""

    decisions: dict[str, Decision] = field(default_factory=dict)
    audit: Audit | None = None

    def with_decisions(self, changes: Mapping[str, Decision | None]) -> Review:
        """Return a review with these decisions made, or taken back where they are None or say nothing."""
        merged = {**self.decisions, **changes}
        kept = {key: made for key, made in merged.items() if made is not None and (made.mark or made.note)}
        return replace(self, decisions=kept)

    def count(self, mark: Mark) -> int:
        return sum(decision.mark is mark for decision in self.decisions.values())


def keys_of(ranking: Ranking, rows: Ints) -> list[str]:
    return record_keys(ranking.table, ranking.dataset.id_column, rows)


def decisions_by_row(
    review: Review, table: Table, id_column: str | None, progress: Progress = UNWATCHED
) -> dict[int, Decision]:
    """Find the decided records in a table. This reads a whole column, so keep the answer."""
    if not review.decisions:
        return {}
    rows = find_keys(table, id_column, list(review.decisions), progress=progress)
    return {int(row): decision for row, decision in zip(rows, review.decisions.values(), strict=True) if row >= 0}


def rows_marked(decisions: Mapping[int, Decision], *marks: Mark) -> Ints:
    return np.array(sorted(row for row, decision in decisions.items() if decision.mark in marks), dtype=np.int64)


def carry_over(review: Review, old: Dataset, new: Dataset, progress: Progress = UNWATCHED) -> Review:
    """Restate the keys for a new version of the table, or for another ID column."""
    if old.id_column == new.id_column and (old.id_column or set(old.table.names) == set(new.table.names)):
        return review
    keys = list(dict.fromkeys([*review.decisions, *(review.audit.keys if review.audit else ())]))
    old_rows = find_keys(old.table, old.id_column, keys, progress=progress.part(0, 0.5))
    keys, old_rows = [key for key, row in zip(keys, old_rows, strict=True) if row >= 0], old_rows[old_rows >= 0]
    new_rows = old_rows if old.table is new.table else _same_records(old, old_rows, new, progress.part(0.5, 1))
    found = [key for key, row in zip(keys, new_rows, strict=True) if row >= 0]
    renamed = dict(zip(found, record_keys(new.table, new.id_column, new_rows[new_rows >= 0]), strict=True))
    # Renamed keys go in last: a record that is present wins over an absent one whose key happens to be the same.
    decisions = {key: made for key, made in review.decisions.items() if key not in renamed}
    decisions |= {renamed[key]: made for key, made in review.decisions.items() if key in renamed}
    audit = review.audit and replace(review.audit, keys=tuple(renamed.get(key, key) for key in review.audit.keys))
    return Review(decisions, audit)


def _same_records(old: Dataset, rows: Ints, new: Dataset, progress: Progress) -> Ints:
    """Find rows of the old table in the new one: by an ID column that both have, or else by the columns they share."""
    shared = set(old.table.names) & set(new.table.names)
    if not shared:
        return np.full(len(rows), -1)
    id_column = next((name for name in (old.id_column, new.id_column) if name in shared), None)
    others = tuple((set(old.table.names) | set(new.table.names)) - shared)
    keys = record_keys(old.table, id_column, rows, ignore=others)
    return find_keys(new.table, id_column, keys, ignore=others, progress=progress)


@dataclass(frozen=True)
class Tally:
    confirmed: int
    rejected: int
    unsure: int
    promised: float  # how many of the confirmed and rejected rows were expected to be real
    left: float  # positives expected among the listed rows that are neither confirmed nor rejected

    def __str__(self) -> str:
        decided = self.confirmed + self.rejected
        left = f"About {counted(round(self.left), 'positive')} left to find."
        if not decided:
            return left
        return (
            f"{self.confirmed:,} of {decided:,} confirmed ({self.confirmed / decided:.0%}, "
            f"against {min(self.promised / decided, 0.99):.0%} promised). {left}"
        )


def tally(decisions: Mapping[int, Decision], ranking: Ranking, view: Outlook) -> Tally:
    """Count the hits so far against the promise; `decisions` is by row of the ranking's table."""
    settled = rows_marked(decisions, Mark.CONFIRMED, Mark.REJECTED)
    is_open = np.ones(len(ranking.table), dtype=bool)
    is_open[settled] = False
    return Tally(
        confirmed=len(rows_marked(decisions, Mark.CONFIRMED)),
        rejected=len(rows_marked(decisions, Mark.REJECTED)),
        unsure=len(rows_marked(decisions, Mark.UNSURE)),
        promised=sum(decisions[int(row)].promised for row in settled),
        left=float(view.probabilities[is_open[ranking.rows]].sum()),
    )
