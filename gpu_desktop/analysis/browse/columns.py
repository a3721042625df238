"""The columns of a list, ours and the user's alike, as numbers or as categories."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gpu_desktop.analysis.browse.view import Column, Field, View, key_of
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.arrays import Floats, Ints, Mask, Texts
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.terms import split_terms
from gpu_desktop.review.log import Review
from gpu_desktop.tables.columns.references import RECORD
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import category_codes, parse_numbers
from gpu_desktop.tables.table import TextColumn


def list_columns(listing: Listing) -> dict[str, Column]:
    """Return them by key, in their usual order."""
    dataset, table = listing.ranking.dataset, listing.ranking.table
    name = Field.ROW if dataset.id_column is None else table.column(dataset.id_column)
    others = [column for column in table.columns if column is not name and column.name != RECORD]
    others.sort(key=lambda column: column.name == dataset.label_column)  # it says nothing of the candidates
    value = [] if listing.amounts is None else [Field.VALUE]
    columns = [Field.RANK, name, Field.CHANCE, *value, Field.DECISION, *others, Field.SCORE, Field.REASONS]
    return {key_of(column): column for column in columns}


def kind_of(listing: Listing, column: Column) -> Kind:
    """IDs count as text, as they are too many to choose from."""
    if isinstance(column, Field):
        return {Field.DECISION: Kind.CATEGORY, Field.REASONS: Kind.TEXT}.get(column, Kind.NUMBER)
    spec = listing.ranking.dataset.spec(column.name)
    return Kind.TEXT if spec.role is Role.ID and spec.kind is not Kind.NUMBER else spec.kind


def fitted_view(view: View, listing: Listing) -> View:
    """Drop what a view says of columns that this list lacks, or no longer reads as numbers."""
    columns = list_columns(listing)
    filters = tuple(
        each
        for each in view.filters
        if each.column in columns
        and (each.values or each.words or kind_of(listing, columns[each.column]) in (Kind.NUMBER, Kind.DATE))
    )
    if view.sort_by not in columns:
        view = replace(view, sort_by=View.sort_by, descending=False)
    return replace(view, filters=filters, search_in=view.search_in if view.search_in in columns else None)


def numbers_of(listing: Listing, column: Column, progress: Progress = UNWATCHED) -> Floats:
    """Return a number for each row of the table; NaN where it has none."""
    if isinstance(column, TextColumn):
        return parse_numbers(column, listing.ranking.dataset.spec(column.name), progress)
    if column is Field.VALUE and listing.values is not None:
        return listing.values
    if column is Field.ROW:
        return np.arange(1.0, len(listing.positions) + 1)
    if column is Field.RANK:
        return np.where(listing.positions < 0, np.nan, listing.positions + 1)
    return listing.chances if column is Field.CHANCE else listing.revision.scores


@dataclass(frozen=True, eq=False)
class Categories:
    """The values of a column, of which a cell may hold several. The last, "", is that of the empty cells."""

    names: Texts
    codes: Ints  # for each row, its line of `holds`
    holds: sparse.csr_matrix  # distinct cells by names

    def sums(self, rows: Ints, weights: Floats | None = None) -> Floats:
        """Count these rows for each name, or add up their `weights`, of which each row of the table has one."""
        by_row = None if weights is None else np.nan_to_num(weights[rows])
        return self.holds.T @ np.bincount(self.codes[rows], by_row, self.holds.shape[0])

    def holding(self, names: tuple[str, ...]) -> Mask:
        wanted = set(names)
        return (self.holds @ np.array([name in wanted for name in self.names], dtype=float) > 0)[self.codes]


def categories_of(listing: Listing, review: Review, column: Column, progress: Progress = UNWATCHED) -> Categories:
    if isinstance(column, TextColumn):
        spec = listing.ranking.dataset.spec(column.name)
    else:
        column, spec = decision_column(review, len(listing.positions), "mark"), ColumnSpec("", Kind.CATEGORY)
    codes, names = category_codes(column, spec, progress)
    codes, names = np.where(codes < 0, len(names), codes), np.append(names, "")
    if spec.kind is not Kind.VALUES:
        return Categories(names, codes, sparse.identity(len(names), format="csr"))
    terms = split_terms(names, spec.separator, progress)
    is_empty = np.diff(terms.counts.indptr)[:, None] == 0
    return Categories(np.append(terms.words, ""), codes, sparse.hstack([terms.counts.sign(), is_empty], "csr"))


def decision_column(review: Review, length: int, field: str) -> TextColumn:
    """Return one field of the decisions as if it were a column of the table."""
    codes = np.zeros(length, dtype=np.int32)
    codes[list(review.by_row)] = np.arange(1, len(review.by_row) + 1)
    texts = ["", *(str(getattr(made, field) or "") for made in review.by_row.values())]
    return TextColumn(field, codes, np.array(texts, dtype=object))
