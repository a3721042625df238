"""Dataset shift: where a new table is unlike the one that the model learned from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import bdtrc

from gpu_desktop.base.arrays import Floats, Ints, Mask, Texts
from gpu_desktop.base.errors import listed, quoted
from gpu_desktop.features.records import MISSING, CategoryColumn, Column, NumberColumn, Records, TermColumn
from gpu_desktop.tables.cells import comparable, tidy
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn

_EXCESS = 0.2  # of the cells, beyond those that any new table would have, before it is worth a warning
_EXCESS_EMPTY = 0.5
_FAR_RATIO = 8.0


@dataclass
class _Tally:
    """How many of a column's values are odd, beside the share that is odd in a table like the one learned from."""

    expected: float
    odd: float = 0.0
    total: float = 0.0
    examples: list[str] = field(default_factory=list)

    def add(self, odd: float, total: float, examples: Iterable[str] = ()) -> None:
        self.odd, self.total, self.examples = self.odd + odd, self.total + total, self.examples or list(examples)

    def exceeds(self, excess: float) -> bool:
        if self.odd <= self.total * (self.expected + excess * (1 - self.expected)):
            return False
        # In a short table a few odd cells are luck.
        return bool(bdtrc(self.odd - 1, int(self.total), min(self.expected + 0.02, 1)) < 0.001)

    @property
    def share(self) -> str:
        return f"{self.odd / self.total:.0%}"


class _Numbers:
    """Zeros are left out, as they are the same in every unit."""

    def __init__(self, learned: Floats) -> None:
        values = _measured(learned)
        self.low, self.median, self.high = np.quantile(values if len(values) else [np.nan], (0.05, 0.5, 0.95))
        self.tally = _Tally(float(self._far(values).sum() / max(len(values), 1)))

    def add(self, column: NumberColumn) -> None:
        values = _measured(column.values)
        far = np.sort(values[self._far(values)])
        self.tally.add(len(far), len(values), [f"{value:,.6g}" for value in far[len(far) // 2 :][:1]])

    def notes(self, name: str) -> Iterator[Note]:
        if self.tally.exceeds(_EXCESS):
            message = (
                f"In column {quoted(name)}, {self.tally.share} of the numbers, such as {self.tally.examples[0]}, lie "
                f"far from those that the model learned from (mostly {self.low:,.6g} to {self.high:,.6g}), so the "
                "scores may be wrong. Check the column's unit and decimal mark."
            )
            yield Note("far-numbers", message, warning=True)

    def _far(self, values: Floats) -> Mask:
        beyond = np.maximum(self.low - values, values - self.high)
        sizes, usual = np.abs(values), abs(self.median)
        other_scale = (sizes > _FAR_RATIO * usual) | (sizes < usual / _FAR_RATIO)
        return (beyond > (self.high - self.low) / 2) | ((beyond > 0) & other_scale)


class _Values:
    """Categories, or the values or words in a cell."""

    def __init__(self, learned: CategoryColumn | TermColumn) -> None:
        texts, counts = _value_counts(learned)
        self._kind, self._known = learned.kind, set(texts[counts > 0])
        self._commonest = texts[np.argsort(-counts)[:3]].tolist()
        self._spellings: dict[str, str | None] = {}
        for text in self._known if learned.kind is not Kind.TEXT else ():
            # With "Aa" and "aa" both learned, case matters, and "AA" is neither.
            self._spellings[comparable(text)] = None if comparable(text) in self._spellings else text
        # Good and Turing's estimate: new values turn up about as often as those that were seen once.
        self.tally = _Tally(float((counts == 1).sum() / max(counts.sum(), 1)))

    def as_learned(self, text: str) -> str:
        return text if tidy(text) in self._known else self._spellings.get(comparable(text)) or text

    def add(self, column: CategoryColumn | TermColumn) -> None:
        texts, counts = _value_counts(column)
        unseen = np.where(np.fromiter(map(self._known.__contains__, texts), dtype=bool), 0, counts)
        self.tally.add(unseen.sum(), counts.sum(), (texts[place] for place in np.argsort(-unseen)[:3] if unseen[place]))

    def notes(self, name: str) -> Iterator[Note]:
        if self.tally.exceeds(_EXCESS):
            what = "words" if self._kind is Kind.TEXT else "values"
            message = (
                f"In column {quoted(name)}, {self.tally.share} of the {what}, such as {listed(self.tally.examples)}, "
                "are new to the model, so the scores may be wrong. It learned from ones like "
                f"{listed(self._commonest)}. If they mean the same, spell them alike."
            )
            yield Note("unseen-values", message, warning=True)


class Shift:
    """Takes a new table chunk by chunk. `specs` read its columns, in the order of the learned ones."""

    def __init__(self, learned: Records, specs: Sequence[ColumnSpec]) -> None:
        self._specs = specs
        # Dates are not compared: a new table is expected to have later ones.
        self._numbers = {
            place: _Numbers(column.values)
            for place, column in enumerate(learned.columns)
            if isinstance(column, NumberColumn) and column.kind is Kind.NUMBER
        }
        self._values = {
            place: _Values(column)
            for place, column in enumerate(learned.columns)
            if not isinstance(column, NumberColumn)
        }
        self._empty = [_Tally(float(_is_empty(column).mean())) for column in learned.columns]

    def respelled(self, table: Table) -> Table:
        """Spell values as they were learned, where they differ only as labels may: "Yes" is "yes", and "1.0" is "1"."""
        columns = {column.name: column for column in table.columns}
        for place, values in self._values.items():
            spec = self._specs[place]
            columns[spec.name] = _respelled(columns[spec.name], spec, values)
        return replace(table, columns=tuple(columns.values()))

    def add(self, records: Records) -> None:
        for place, column in enumerate(records.columns):
            self._empty[place].add(_is_empty(column).sum(), len(records))
            if not isinstance(column, NumberColumn):
                self._values[place].add(column)
            elif place in self._numbers:
                self._numbers[place].add(column)

    def notes(self) -> Iterator[Note]:
        for place, (spec, empty) in enumerate(zip(self._specs, self._empty, strict=True)):
            if compared := self._numbers.get(place) or self._values.get(place):
                yield from compared.notes(spec.name)
            if empty.exceeds(_EXCESS_EMPTY):
                message = (
                    f"Column {quoted(spec.name)} has no value in {empty.share} of the rows, against "
                    f"{empty.expected:.0%} of those that the model learned from, so the scores may be wrong."
                )
                yield Note("empty-column", f"{message} Check that it was exported whole.", warning=True)


def _respelled(column: TextColumn, spec: ColumnSpec, values: _Values) -> TextColumn:
    if spec.kind is Kind.TEXT:
        return column

    def spell(text: str) -> str:
        if text.strip() in spec.missing:
            return text
        parts = text.split(spec.separator) if spec.kind is Kind.VALUES else [text]
        return spec.separator.join(map(values.as_learned, parts))

    return replace(column, texts=np.array(list(map(spell, column.texts)), dtype=object))


def _measured(values: Floats) -> Floats:
    return values[~np.isnan(values) & (values != 0)]


def _value_counts(column: CategoryColumn | TermColumn) -> tuple[Texts, Ints]:
    if isinstance(column, TermColumn):
        rows_of_cell = np.bincount(column.values, minlength=column.terms.counts.shape[0])
        return column.terms.words, column.terms.counts.sign().T @ rows_of_cell
    return column.levels.texts, np.bincount(column.values[column.values != MISSING], minlength=len(column.levels.texts))


def _is_empty(column: Column) -> Mask:
    if isinstance(column, TermColumn):
        return (np.diff(column.terms.counts.indptr) == 0)[column.values]
    return np.isnan(column.values) if isinstance(column, NumberColumn) else column.values == MISSING
