"""Which rows a view shows, and in what order."""

import re
from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.browse.columns import kind_of, list_columns, numbers_of
from gpu_desktop.analysis.browse.filters import matching
from gpu_desktop.analysis.browse.view import Column, Field, Show, View, key_of
from gpu_desktop.analysis.rank.listing import OFF_THE_LIST, Listing
from gpu_desktop.analysis.rank.verdict import review_budget
from gpu_desktop.base.arrays import Floats, Ints, Texts
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.review.log import Mark, Review, Route
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.table import TextColumn

_DIGITS = re.compile(r"\d+")
_SORTED_BYTES = 64
_BLOCK = 5000


@dataclass(frozen=True, eq=False)
class Arranged:
    view: View
    rows: Ints  # of the ranking's table
    ranks: Ints | None = None  # where known rows are shown: for each row of the table, its rank among all
    elsewhere: int = 0  # rows that pass the search and the filters, but are not of those chosen to be shown


def arrange(listing: Listing, view: View, review: Review, progress: Progress = UNWATCHED) -> Arranged:
    """`review` may be ahead of the listing's own, as that waits for the list to learn."""
    rows, ranks, elsewhere = _chosen(listing, view.show, review), None, 0
    if view.has_known:
        ranks = np.argsort(rows) + 1
        rows = rows[np.isin(rows, listing.ranking.known_rows)] if view.show is Show.KNOWN else rows
    if view.is_filtered:
        kept = matching(listing, view, review, progress)
        rows = rows[kept[rows]]
        elsewhere = int(kept.sum()) - len(rows)
    if not view.is_by_rank:  # by rank, spot checks stay in the order drawn, so that half of them are a fair sample too
        column = list_columns(listing)[view.sort_by]
        keys = np.arange(len(rows)) if column is Field.RANK else _sort_keys(listing, column, review, progress)[rows]
        # Stable, so that ties stay in rank order; empty cells are NaN, and come last either way.
        rows = rows[np.argsort(-keys if view.descending else keys, kind="stable")]
    return Arranged(view, rows, ranks, elsewhere)


def route_of(view: View, listing: Listing) -> Route:
    """Say how the rows of this view come up."""
    if view.is_filtered or view.show not in (Show.ALL, Show.TOP, Show.OPEN):
        return Route.SEARCH
    if view.is_by_rank:
        return Route.BY_VALUE if listing.by_value else Route.LIST
    routes = {key_of(Field.CHANCE): Route.LIST, key_of(Field.SCORE): Route.LIST, key_of(Field.VALUE): Route.BY_VALUE}
    return routes.get(view.sort_by, Route.SEARCH) if view.descending else Route.SEARCH


def reordered(shown: Ints, listing: Listing, held: Ints) -> Ints:
    """Put the shown rows in the list's new order, but leave `held` rows and settled ones where they are."""
    is_free = np.zeros(len(listing.positions), dtype=bool)
    is_free[shown] = listing.positions[shown] != OFF_THE_LIST
    is_free[held] = False
    rows = shown.copy()
    rows[is_free[shown]] = listing.rows[is_free[listing.rows]]
    return rows


def _chosen(listing: Listing, show: Show, review: Review) -> Ints:
    match show:
        case Show.ALL:  # settled rows come first, to be looked at again or changed
            return listing.with_decided()
        case Show.TOP:
            return listing.rows[: review_budget(listing)]
        case Show.OPEN:
            rows = listing.with_decided()
            return rows[~np.isin(rows, review.rows_marked(*Mark))]
        case Show.SPOT_CHECKS:
            return review.spot_check_rows
        case Show.CONFLICTS:
            return np.array([row for row in review.conflicts if isinstance(row, int)], dtype=np.int64)
        case Show.KNOWN | Show.EVERY_ROW:
            return listing.all_rows()
    return review.rows_marked(Mark(show.value))


def _sort_keys(listing: Listing, by: Column, review: Review, progress: Progress) -> Floats:
    if by is Field.DECISION:
        keys = np.full(len(listing.positions), np.nan)
        keys[list(review.by_row)] = [[*Mark, None].index(made.mark) for made in review.by_row.values()]
        return keys
    if isinstance(by, TextColumn) and kind_of(listing, by) not in (Kind.NUMBER, Kind.DATE):
        return _text_ranks(by.texts, progress)[by.codes]
    return numbers_of(listing, by, progress.quiet())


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
