"""Record linkage in passes, from the surest evidence to the weakest. In doubt, a row is only ever a guess."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.matching.cells import EMPTY, SharedColumn
from gpu_desktop.dataset.matching.identifiers import Key
from gpu_desktop.dataset.matching.pairs import Pairs, ordered_pairs, repeat_share, unique_pairs
from gpu_desktop.dataset.matching.stability import MOST_LEFT_OUT, measure_stability

_ENOUGH_BITS = 12  # agreement that is this unlikely by chance bears a counter out
_MOST_RISK = 1e-3  # the share of a pass's pairs that may be expected to be coincidences
_MOST_RISK_IF_CHANGED = 1e-4  # lower, as many sets of columns are tried


@dataclass(frozen=True)
class Context:
    """What is known of the records besides their cells."""

    is_whole_table: bool  # they are all rows of an earlier table, in its order
    lost_columns: bool  # that table had columns that this one lacks
    has_all_columns: bool  # they have every column of this table


class Linkage:
    """After `run`, each record has its row in `rows`, or else perhaps a likely one in `guesses`; -1 is none."""

    def __init__(self, columns: Sequence[SharedColumn], context: Context, progress: Progress) -> None:
        self._context, self._progress = context, progress
        self._keys = [column for column in columns if column.key in (Key.COUNTER, Key.SERIAL)]
        self._cells = [
            column for column in columns if column not in self._keys and (column.is_informative or column.is_id)
        ]
        self.rows, self.guesses = np.full((2, len(columns[0].records)), -1, dtype=np.intp)
        self.tied = np.zeros(len(self.rows), dtype=bool)  # the guess is one of several rows with the same cells
        self._is_free = np.ones(len(columns[0].rows), dtype=bool)

    def run(self, trust_keys: bool) -> None:
        """With no cells to check them by, counters count only if `trust_keys`."""
        if not self._cells:
            self._by_keys_alone(trust_keys)
            return
        stability = self._stability = measure_stability(self._cells, self._keys, self._progress)
        self._stable = stable = stability.of(self._cells)
        identifiers = [column for column in stable if column.key is Key.IDENTIFIER]
        # An unrelated table may well have the same dates or sites, and share nothing else.
        self._is_related = bool(identifiers) or len(stable) >= len(self._cells) / 2
        exact = unique_pairs(stable, *self._left())
        is_safe = (
            any(column.is_id and not column.repeats for column in identifiers)
            or self._risk(stable, exact) <= _MOST_RISK
        )
        holding = [key for key in self._keys if self._holds(key, exact if is_safe else None)]
        self._names = sorted([*identifiers, *holding], key=lambda column: (not column.is_id, -column.key))
        for name in self._names:
            self._unchanged_by_name(name)
        for name in self._names:
            self._by_name(name)
        if stable:
            self._by_cells(stable, _MOST_RISK)
            self._among_equals()
            for columns in self._subsets():
                self._by_cells(columns, _MOST_RISK_IF_CHANGED)
        if (self.rows >= 0).mean() < 0.5:
            for column in (*self._keys, *self._cells):
                if column.is_id:
                    self._settle(*unique_pairs([column], *self._left()), False)
                    self._settle(*ordered_pairs([column], *self._left())[:2], False)
        self.guesses[(self.rows >= 0) | ~self._is_free[self.guesses]] = -1

    def _by_keys_alone(self, trust_keys: bool) -> None:
        for key in sorted(self._keys, key=lambda column: (not column.is_id, -column.key))[:1]:
            self._settle(*unique_pairs([key], *self._left()), trust_keys or key.key is Key.SERIAL)
            records, rows, _ = ordered_pairs([key], *self._left())
            self._settle(records, rows, False)

    def _holds(self, key: SharedColumn, exact: Pairs | None) -> bool:
        """Tell whether a counter has stayed with its records. One that has passed to another record has not."""
        if not self._is_related or self._stability.kappa[key] < 0.7 or self._stability.bits < _ENOUGH_BITS:
            return False
        if exact is None:
            return self._stability.kappa[key] == 1
        records, rows = exact
        moved = ~key.agrees(records, rows)
        passed_on = (key.counts[key.records[records[moved]]] > 0) | np.isin(key.rows[rows[moved]], key.records)
        return not passed_on.any()

    def _unchanged_by_name(self, name: SharedColumn) -> None:
        others = [column for column in self._stable if column is not name]
        records, rows = unique_pairs([name, *others], *self._left())
        is_sure = (name.records[records] != EMPTY) & ~self._contradicted(records, rows)
        if name.repeats and len(self._cells) > 1:
            is_sure &= _agreement(others, records, rows)[1] >= _ENOUGH_BITS
        self._settle(records, rows, is_sure, guess=False)

    def _by_name(self, name: SharedColumn) -> None:
        """Find the records whose cells have changed by an ID, and check each by the cells that are left."""
        records, rows = unique_pairs([name], np.arange(len(self.rows)), np.arange(len(self._is_free)))
        left = (self.rows[records] < 0) & self._is_free[rows]
        records, rows = records[left], rows[left]
        others = [column for column in self._stable if column is not name]
        share, bits = _agreement(others, records, rows)
        if name.repeats:  # the record may be gone, and have left another of that name
            is_sure = (share > 0.5) & (bits >= _ENOUGH_BITS)
        elif name.key is Key.IDENTIFIER:
            is_sure = (share > 0) | (len(others) < 2)
        else:  # after the last row that was found, a new record may have been given a dropped one's number
            inside = rows < self.rows.max()
            is_sure = (share >= 0.5) & ((bits >= _ENOUGH_BITS) | (inside & (name.key is Key.SERIAL)))
        if others and len(records) and repeat_share(others) < 0.1:
            by_cells = np.full(len(self.rows), -1)
            found, their_rows = unique_pairs(others, *self._left())
            by_cells[found] = their_rows
            is_sure &= by_cells[records] < 0  # its ID is on one row, and its cells on another
        self._settle(records, rows, is_sure & ~self._contradicted(records, rows, name))

    def _by_cells(self, columns: Sequence[SharedColumn], most_risk: float) -> None:
        records, rows = pairs = unique_pairs(columns, *self._left())
        if not len(records):
            return
        risk, is_exact = self._risk(columns, pairs), len(columns) == len(self._stable)
        contradicted = self._contradicted(records, rows)
        likely = is_exact | ((_agreement(self._stable, records, rows)[0] >= 0.5) & ~contradicted & (risk < 0.5))
        is_sure = ~contradicted & ~self._has_other_id(records) & (self._is_related and risk <= most_risk)
        self._settle(records[likely], rows[likely], is_sure[likely])
        self.tied[records] |= is_exact & ~contradicted & (len(columns) == len(self._cells))

    def _among_equals(self) -> None:
        """Tell rows with the same cells apart by their order, where that has been kept."""
        context, found = self._context, np.flatnonzero(self.rows >= 0)
        is_whole = len(self._stable) == len(self._cells) and not context.lost_columns
        if is_whole and context.is_whole_table and len(found) >= 10 and (np.diff(self.rows[found]) > 0).all():
            gaps = SharedColumn("", np.cumsum(self.rows >= 0) + 1, np.cumsum(~self._is_free) + 1)
            records, rows, is_even = ordered_pairs([*self._stable, gaps], *self._left())
            self._settle(records, rows, is_even & ~self._contradicted(records, rows), guess=False)
        records, rows, is_even = ordered_pairs(self._stable, *self._left())
        # Where not even a counter tells them apart, one is as good as another.
        are_same = is_whole and context.has_all_columns and not any(key.name for key in self._keys)
        self._settle(records, rows, is_even & are_same & (self.guesses[records] < 0))
        self.tied[records] |= ~self._contradicted(records, rows)

    def _subsets(self) -> Iterator[list[SharedColumn]]:
        """Yield sets of columns in which a record that has changed may still be the same."""
        stable = self._stable
        if 0 < len(steady := self._stability.of(stable, 0.98)) < len(stable):
            yield steady
        for changed in sorted(stable, key=self._stability.kappa.__getitem__)[:MOST_LEFT_OUT]:
            if len(stable) > 1 and len(self._left()[0]):
                yield [column for column in stable if column is not changed]
        for column in sorted(stable, key=lambda column: column.collision)[:3] if len(stable) > 2 else ():
            yield [column]

    def _risk(self, columns: Sequence[SharedColumn], pairs: Pairs) -> float:
        """Estimate the share of `pairs` in which a record that is gone happens to equal a row that is new."""
        if not len(pairs[0]):
            return 1.0
        records, rows = self._left()
        paired = len(ordered_pairs(columns, records, rows)[0])
        context = self._context  # the less is known of the earlier table, the more may have come and gone unseen
        is_partial = len(columns) < len(self._cells) or context.lost_columns or not context.is_whole_table
        gone, new = len(records) - paired + is_partial, len(rows) - paired + is_partial
        if not gone * new:
            return 0.0
        repeats = max(repeat_share(columns), (len(columns) < len(self._stable)) / len(self._is_free))
        return gone * new / len(self._is_free) * repeats / paired

    def _contradicted(self, records: Ints, rows: Ints, by: SharedColumn | None = None) -> Mask:
        """Return the pairs that differ in a name that has proved reliable, or in one that outranks `by`."""
        differs = np.zeros(len(records), dtype=bool)
        for name in self._names if by is None else self._names[: self._names.index(by)]:
            differs |= ~name.agrees(records, rows) & (name.records[records] != EMPTY) & (name.rows[rows] != EMPTY)
        return differs

    def _has_other_id(self, records: Ints) -> Mask:
        """Return the records whose real ID has not held, unless it is plain that all were given new ones."""
        for column in self._cells:
            if column.is_id and column not in self._stable:
                return (column.counts[column.records[records]] > 0) | (self._stability.pairs < 10)
        return np.zeros(len(records), dtype=bool)

    def _left(self) -> Pairs:
        self._progress.check()
        return np.flatnonzero(self.rows < 0), np.flatnonzero(self._is_free)

    def _settle(self, records: Ints, rows: Ints, is_sure: Mask | bool, guess: bool = True) -> None:
        """Take the sure pairs, unless an earlier pass has guessed at another row."""
        guessed = self.guesses[records]
        sure = is_sure & ((guessed < 0) | (guessed == rows))
        self.rows[records[sure]] = rows[sure]
        self._is_free[rows[sure]] = False
        if guess:
            self.guesses[records] = np.where(sure, -1, np.where(guessed < 0, rows, guessed))


def _agreement(columns: Sequence[SharedColumn], records: Ints, rows: Ints) -> tuple[Floats, Floats]:
    """Return the share of its filled cells in which each pair agrees, and the bits of evidence that they give."""
    agreeing, filled, bits = np.zeros((3, len(records)))
    for column in columns:
        is_filled = (column.records[records] != EMPTY) & (column.rows[rows] != EMPTY)
        agrees = column.agrees(records, rows) & is_filled
        filled += is_filled
        agreeing += agrees
        bits -= agrees * np.log2(column.chance(records))
    return np.where(filled > 0, agreeing / np.maximum(filled, 1), 0.5), bits
