"""Which rows the table shows, and in what order. No Qt here: this runs on the look-up thread."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np

from gpu_desktop.analysis.rank.listing import OFF_THE_LIST, Listing
from gpu_desktop.base.arrays import Floats, Ints, Mask, Texts
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.review.log import Decision, Mark, Review
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.columns.values import parse_numbers
from gpu_desktop.tables.table import TextColumn

_DIGITS = re.compile(r"\d+")
_SORTED_BYTES = 64
_BLOCK = 5000


class Field(Enum):
    """The table's own columns, as opposed to the user's."""

    RANK = "Rank"
    ROW = "Row"
    CHANCE = "Chance real"
    DECISION = "Decision"
    SCORE = "Score"
    REASONS = "Main reasons"


class Show(Enum):
    ALL = "All candidates"
    TOP = "Rows I can review"
    OPEN = "Not yet marked"
    CONFIRMED = "Confirmed"
    REJECTED = "Rejected"
    UNSURE = "Unsure"
    SPOT_CHECKS = "Spot checks"


_MARK_SHOWN = {Show.CONFIRMED: Mark.CONFIRMED, Show.REJECTED: Mark.REJECTED, Show.UNSURE: Mark.UNSURE}


@dataclass(frozen=True)
class Query:
    show: Show = Show.ALL
    top: int = 0
    search: str = ""
    sort_by: Field | TextColumn = Field.RANK
    descending: bool = False

    @property
    def is_by_rank(self) -> bool:
        return self.sort_by is Field.RANK and not self.descending

    @property
    def reads_down(self) -> bool:
        """Whether rows come up by their score alone."""
        by_score = self.is_by_rank or (self.sort_by in (Field.CHANCE, Field.SCORE) and self.descending)
        return by_score and self.show in (Show.ALL, Show.TOP, Show.OPEN) and not self.search.strip()

    @property
    def is_narrowed(self) -> bool:
        return self.show is not Show.ALL or bool(self.search.strip())


def arrange(listing: Listing, query: Query, review: Review, spot_checks: Ints, progress: Progress = UNWATCHED) -> Ints:
    """Return rows of the table. Those that the review has settled come first, to be looked at again or changed."""
    rows, decisions = listing.with_decided(), review.by_row
    if query.show is Show.TOP:
        rows = listing.rows[: query.top]
    elif query.show is Show.OPEN:
        rows = rows[~np.isin(rows, review.rows_marked(*Mark))]
    elif query.show is Show.SPOT_CHECKS:
        rows = spot_checks
    elif query.show is not Show.ALL:
        rows = review.rows_marked(_MARK_SHOWN[query.show])
    if wanted := query.search.strip().casefold():
        rows = rows[_matching(listing, wanted, decisions, progress)[rows]]
    if query.is_by_rank:  # spot checks stay in the order drawn, so that half of them are a fair sample too
        return rows
    keys = _sort_keys(listing, query.sort_by, decisions, progress)[rows]
    # Stable, so that ties stay in rank order; empty cells are NaN, and come last either way.
    return rows[np.argsort(-keys if query.descending else keys, kind="stable")]


def reordered(shown: Ints, listing: Listing, held: Ints) -> Ints:
    """Put the shown rows in the list's new order, but leave `held` rows and settled ones where they are."""
    is_free = np.zeros(len(listing.positions), dtype=bool)
    is_free[shown] = listing.positions[shown] != OFF_THE_LIST
    is_free[held] = False
    rows = shown.copy()
    rows[is_free[shown]] = listing.rows[is_free[listing.rows]]
    return rows


def _matching(listing: Listing, wanted: str, decisions: Mapping[int, Decision], progress: Progress) -> Mask:
    table = listing.ranking.table
    found = np.zeros(len(table), dtype=bool)
    for column in table.columns:
        holds = np.zeros(len(column.texts), dtype=bool)
        for block in progress.quiet().over(blocks(len(holds), _BLOCK)):
            holds[block] = [wanted in text.casefold() for text in column.texts[block]]
        if holds.any():
            found |= holds[column.codes]
    found[[row for row, decision in decisions.items() if wanted in decision.note.casefold()]] = True
    return found


def _sort_keys(
    listing: Listing, by: Field | TextColumn, decisions: Mapping[int, Decision], progress: Progress
) -> Floats:
    if isinstance(by, TextColumn):
        spec = listing.ranking.dataset.spec(by.name)
        if spec.kind in (Kind.NUMBER, Kind.DATE):
            return parse_numbers(by, spec)
        return _text_ranks(by.texts, progress)[by.codes]
    if by is Field.ROW:
        return np.arange(len(listing.positions), dtype=float)
    if by is Field.DECISION:
        keys = np.full(len(listing.positions), np.nan)
        keys[list(decisions)] = [[*Mark, None].index(decision.mark) for decision in decisions.values()]
        return keys
    return listing.positions * (-1.0 if by in (Field.CHANCE, Field.SCORE) else 1.0)


def _text_ranks(texts: Texts, progress: Progress) -> Floats:
    """Order as people do: case aside, and P2 before P10. NumPy sorts bytes without the GIL, unlike Python's texts."""

    def by_length(digits: re.Match[str]) -> str:
        number = digits[0].lstrip("0")
        return f"{len(number):02}{number}"

    keys = np.empty(len(texts), dtype=f"S{_SORTED_BYTES}")
    for block in progress.quiet().over(blocks(len(texts), _BLOCK)):
        folded = (text[:_SORTED_BYTES].strip().casefold() for text in texts[block])
        keys[block] = [_DIGITS.sub(by_length, text).encode(errors="replace") for text in folded]
    order = np.argsort(keys, kind="stable")
    ranks = np.empty(len(texts))
    ranks[order] = np.cumsum(np.append(True, keys[order[1:]] != keys[order[:-1]]))
    ranks[keys == b""] = np.nan
    return ranks
