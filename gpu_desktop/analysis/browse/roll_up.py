"""The list summed up by category: which vendor, or which family, holds the most."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gpu_desktop.analysis.browse.columns import Categories, categories_of
from gpu_desktop.analysis.browse.filters import matching
from gpu_desktop.analysis.browse.view import View
from gpu_desktop.analysis.rank.listing import OFF_THE_LIST, Listing
from gpu_desktop.base.arrays import Floats, Ints, Texts
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.columns.spec import Kind, Role
from gpu_desktop.tables.table import TextColumn

_FEW_NUMBERS = 200


class Figure(StrEnum):
    ROWS = "Rows"
    FINDS = "Expected finds"
    AMOUNT = "Amount"
    VALUE = "Expected value"
    KNOWN = "Known"
    CONFIRMED = "Confirmed"


@dataclass(frozen=True, eq=False)
class RollUp:
    """A line for each category, the most promising first. A row with several values counts under each."""

    column: str
    names: Texts
    figures: dict[Figure, Floats]
    categories: Categories
    rows: Ints  # all those that were summed up

    def rows_of(self, name: str) -> Ints:
        return self.rows[self.categories.holding((name,))[self.rows]]


def category_columns(listing: Listing) -> list[TextColumn]:
    """Return the columns to roll up by, the likeliest first. Numbers with few values, such as years, are among them."""
    ranking = listing.ranking
    fitting = [
        (spec.role is not Role.GROUP, spec.role is not Role.FEATURE, spec.kind in (Kind.NUMBER, Kind.DATE), place)
        for place, (column, spec) in enumerate(zip(ranking.table.columns, ranking.dataset.columns, strict=True))
        if spec.role is not Role.ID and (spec.kind in (Kind.CATEGORY, Kind.VALUES) or len(column.texts) <= _FEW_NUMBERS)
    ]
    return [ranking.table.columns[place] for *_, place in sorted(fitting)]


def roll_up(listing: Listing, view: View, shown: Ints, column: TextColumn, progress: Progress = UNWATCHED) -> RollUp:
    """Sum up the `shown` rows that are still on the list. Known and confirmed ones heed only search and filters."""
    review = listing.study.review
    categories, kept = categories_of(listing, review, column, progress), matching(listing, view, review, progress)
    rows, can_promise = shown[listing.positions[shown] != OFF_THE_LIST], listing.estimate.can_promise
    figures = {Figure.ROWS: categories.sums(rows)}
    for figure, by_row in (
        (Figure.FINDS, listing.chances if can_promise else None),
        (Figure.AMOUNT, listing.amounts),
        (Figure.VALUE, listing.values if can_promise else None),
    ):
        if by_row is not None:
            figures[figure] = categories.sums(rows, by_row)
    for figure, found in (
        (Figure.KNOWN, listing.ranking.known_rows),
        (Figure.CONFIRMED, review.rows_marked(Mark.CONFIRMED)),
    ):
        figures[figure] = categories.sums(found[kept[found]])
    leading = figures.get(Figure.VALUE if listing.by_value else Figure.FINDS, figures[Figure.ROWS])
    order = np.argsort(-leading, kind="stable")
    order = order[(figures[Figure.ROWS] + figures[Figure.KNOWN] + figures[Figure.CONFIRMED])[order] > 0]
    lines = {figure: sums[order] for figure, sums in figures.items()}
    return RollUp(column.name, categories.names[order], lines, categories, rows)
