"""From records to small integer codes, which is all that the densities see."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.binning import DEFAULT_BINS, bin_names, cut_points, stretch_name
from gpu_desktop.features.records import CategoryColumn, Column, NumberColumn, Records, TermColumn
from gpu_desktop.features.terms import best_words
from gpu_desktop.tables.columns.spec import Kind

MISSING_STATE = "(missing)"
OTHER_STATE = "(other)"
MOST_STATES = 40
MOST_TERMS = 40


@dataclass(frozen=True)
class Variable:
    """A node of a network: a column, or one term of a text column."""

    name: str
    column: str
    states: tuple[str, ...]
    ordered: bool = False  # the states are rising bins, with the missing state (if any) last
    cuts: tuple[float, ...] = ()  # between the bins
    kind: Kind = Kind.NUMBER

    def stretch(self, first: int, last: int) -> str:
        return stretch_name(self.cuts, self.kind, first, last)


@dataclass(frozen=True, eq=False)
class _Bins:
    cuts: Floats
    missing: int

    def encode(self, column: NumberColumn) -> Ints:
        codes = np.searchsorted(self.cuts, column.values)
        codes[np.isnan(column.values)] = self.missing
        return codes[:, None]


@dataclass(frozen=True, eq=False)
class _Categories:
    kept: tuple[str, ...]
    other: int
    missing: int

    def encode(self, column: CategoryColumn) -> Ints:
        states = np.full(len(column.levels.texts) + 1, self.other, dtype=np.uint8)
        states[-1] = self.missing
        for state, text in enumerate(self.kept):
            if (level := column.levels.index.get(text)) is not None:
                states[level] = state
        return states[column.values][:, None]


@dataclass(frozen=True, eq=False)
class _Presence:
    words: tuple[str, ...]

    def encode(self, column: TermColumn) -> Ints:
        return (column.terms.count(column.values, self.words) > 0).astype(np.uint8).toarray()


@dataclass(frozen=True, eq=False)
class Discretizer:
    """Bins, kept categories and informative terms, as learned from some rows and applied to any.

    A missing cell is a state of its own, and rare categories share one. Where the training rows gave no cause for such
    a state, a missing number counts as the median, and a new category as the one rarest among the known positives.
    """

    variables: tuple[Variable, ...]
    owners: Ints  # for each variable, the position of its column
    _rules: tuple[_Bins | _Categories | _Presence, ...]

    @classmethod
    def fit(
        cls,
        records: Records,
        known: Mask,
        bins: int = DEFAULT_BINS,
        binning: str = "quantile",
        most_states: int = MOST_STATES,
        most_terms: int = MOST_TERMS,
        progress: Progress = UNWATCHED,
    ) -> Discretizer:
        def learn(column: Column) -> tuple[_Bins | _Categories | _Presence, list[Variable]]:
            if isinstance(column, NumberColumn):
                return _learn_bins(column, bins, binning)
            if isinstance(column, CategoryColumn):
                return _learn_categories(column, known, most_states)
            return _learn_terms(column, known, most_terms)

        learned = [learn(column) for column in progress.quiet().over(records.columns)]
        owners = np.repeat(np.arange(len(learned)), [len(variables) for _, variables in learned])
        variables = tuple(variable for _, variables in learned for variable in variables)
        return cls(variables, owners, tuple(rule for rule, _ in learned))

    @property
    def cardinalities(self) -> tuple[int, ...]:
        return tuple(len(variable.states) for variable in self.variables)

    def transform(self, records: Records) -> Ints:
        """Return uint8 codes, a row for each record and a (contiguous) column for each variable."""
        codes = np.empty((len(records), len(self.variables)), dtype=np.uint8, order="F")
        start = 0
        for rule, column in zip(self._rules, records.columns, strict=True):
            block = rule.encode(column)  # type: ignore[arg-type]  # each rule was made for its column's type
            codes[:, start : start + block.shape[1]] = block
            start += block.shape[1]
        return codes


def one_hot(codes: Ints, cardinalities: Sequence[int]) -> Floats:
    """Return float32 indicators, one column for each state of each variable."""
    starts = np.cumsum([0, *cardinalities])
    indicators = np.zeros((len(codes), starts[-1]), dtype=np.float32)
    np.put_along_axis(indicators, codes + starts[:-1], 1.0, axis=1)
    return indicators


def _learn_bins(column: NumberColumn, bins: int, binning: str) -> tuple[_Bins, list[Variable]]:
    cuts = cut_points(column.values, bins, binning)
    states = bin_names(cuts, column.kind)
    if np.isnan(column.values).any():
        missing = len(states)
        states.append(MISSING_STATE)
    else:
        missing = int(np.searchsorted(cuts, np.median(column.values)))
    return _Bins(cuts, missing), [
        Variable(column.name, column.name, tuple(states), True, tuple(cuts.tolist()), column.kind)
    ]


def _learn_categories(column: CategoryColumn, known: Mask, most: int) -> tuple[_Categories, list[Variable]]:
    texts = column.levels.texts
    # Shifted by one, so that missing cells are counted at position 0.
    shifted = column.values.astype(np.int64) + 1
    in_all = np.bincount(shifted, minlength=len(texts) + 1)
    in_known = np.bincount(shifted[known], minlength=len(texts) + 1)
    seen = np.flatnonzero(in_all[1:])
    pooled = len(seen) > most
    if pooled:
        # Both shares count, or a category typical of a few known positives would be lost in a large table.
        weight = in_all[1:][seen] / len(shifted) + in_known[1:][seen] / max(known.sum(), 1)
        seen, weight = seen[in_all[1:][seen] > 1], weight[in_all[1:][seen] > 1]
        seen = seen[np.lexsort((texts[seen], -weight))[: most - 1]]  # the levels' own order is the file's
    kept = sorted(seen, key=lambda level: texts[level])
    states = [texts[level] for level in kept]
    rarest = int(np.lexsort((in_all[1:][kept], in_known[1:][kept]))[0]) if kept else 0
    other = _add_state(states, OTHER_STATE) if pooled else rarest
    missing = _add_state(states, MISSING_STATE) if in_all[0] else other
    rule = _Categories(tuple(states[: len(kept)]), other, missing)
    return rule, [Variable(column.name, column.name, tuple(states))]


def _add_state(states: list[str], name: str) -> int:
    while name in states:
        name = f"({name})"
    states.append(name)
    return len(states) - 1


def _learn_terms(column: TermColumn, known: Mask, most: int) -> tuple[_Presence, list[Variable]]:
    """Keep the terms whose presence says most about whether a row is a known positive."""
    in_known = column.terms.cells_holding(column.values[known])
    in_others = column.terms.cells_holding(column.values[~known])
    shares = in_known / max(known.sum(), 1), in_others / max((~known).sum(), 1)
    information = _entropy((shares[0] + shares[1]) / 2) - (_entropy(shares[0]) + _entropy(shares[1])) / 2
    words = best_words(column.terms, (information + 1e-9) * (in_known + in_others > 1), most)
    if not words:
        words = [""]  # a constant stand-in: every column has at least one variable
    return _Presence(tuple(words)), [Variable(f"{column.name}: {word}", column.name, ("no", "yes")) for word in words]


def _entropy(share: Floats) -> Floats:
    return -xlogy(share, share) - xlogy(1 - share, 1 - share)
