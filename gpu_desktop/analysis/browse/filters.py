"""Which rows a search or a filter keeps, and how a filter is put into words."""

import re
from datetime import date, timedelta

import numpy as np

from gpu_desktop.analysis.browse.columns import categories_of, decision_column, kind_of, list_columns, numbers_of
from gpu_desktop.analysis.browse.search import holding_all
from gpu_desktop.analysis.browse.view import Column, Field, Filter, View, title_of
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.arrays import Mask
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.review.log import Review
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.table import TextColumn

EMPTY_NAME = "(empty)"
_EPOCH = date(1970, 1, 1)
_NAMED_VALUES = 3


def matching(listing: Listing, view: View, review: Review, progress: Progress = UNWATCHED) -> Mask:
    """Return the rows of the whole table that pass the search and every filter."""
    columns, count = list_columns(listing), len(listing.positions)
    searched = columns.values() if view.search_in is None else [columns[view.search_in]]
    notes = decision_column(review, count, "note")
    texts = [notes if each is Field.DECISION else each for each in searched]
    kept = holding_all(view.search, (each for each in texts if isinstance(each, TextColumn)), count, progress)
    for each in view.filters:
        kept &= _kept(listing, review, columns[each.column], each, progress) != each.negated
    return kept


def filter_text(listing: Listing, rule: Filter) -> str:
    """Return, say, "product: p1, p2" or "value: 1,000 or more"."""
    column = list_columns(listing)[rule.column]
    low, high = (bound_text(listing, column, bound) for bound in (rule.low, rule.high))
    is_date = kind_of(listing, column) is Kind.DATE
    if rule.values:
        more = len(rule.values) - _NAMED_VALUES
        kept = ", ".join(value or EMPTY_NAME for value in rule.values[:_NAMED_VALUES]) + f" and {more:,} more" * (
            more > 0
        )
    elif rule.words:
        return f"{title_of(column)} {'lacks' if rule.negated else 'has'} {rule.words}"
    elif low and high:
        kept = low if low == high else f"{low} to {high}"
    elif low or high:
        kept = f"{low} or {'later' if is_date else 'more'}" if low else f"{high} or {'earlier' if is_date else 'less'}"
    else:
        return f"{title_of(column)}: {'empty' if rule.negated else 'not empty'}"
    return f"{title_of(column)}: {'not ' * rule.negated}{kept}"


def bound_text(listing: Listing, column: Column, bound: float | None) -> str:
    if bound is None:
        return ""
    if kind_of(listing, column) is Kind.DATE:
        return (_EPOCH + timedelta(days=bound // 1)).isoformat()
    return f"{100 * bound:.6g}%" if column is Field.CHANCE else f"{bound:.12g}"


def parse_bound(listing: Listing, column: Column, text: str) -> float | None:
    """Read what `bound_text` writes. A comma is a decimal mark, unless it could as well mark thousands."""
    if not (bare := "".join(text.split()).removesuffix("%")):
        return None
    is_date = kind_of(listing, column) is Kind.DATE
    try:
        bound = (date.fromisoformat(bare) - _EPOCH).days if is_date else float(re.sub(r",(?!\d{3}$)", ".", bare))
    except ValueError:
        bound = np.nan
    if not np.isfinite(bound):
        raise InputError(f"Cannot read {quoted(text)}. Write it as {'2024-12-31' if is_date else '12000 or 0.5'}.")
    return bound / 100 if column is Field.CHANCE else float(bound)


def _kept(listing: Listing, review: Review, column: Column, rule: Filter, progress: Progress) -> Mask:
    if rule.values:
        return categories_of(listing, review, column, progress.quiet()).holding(rule.values)
    if rule.words and isinstance(column, TextColumn):
        return holding_all(rule.words, [column], len(column), progress)
    numbers = numbers_of(listing, column, progress.quiet())
    if kind_of(listing, column) is Kind.DATE:
        numbers = np.floor(numbers)  # the last day counts to its end
    return (numbers >= (-np.inf if rule.low is None else rule.low)) & (
        numbers <= (np.inf if rule.high is None else rule.high)
    )
