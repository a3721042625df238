"""Which columns have kept their values between two tables, judged on the likeliest pairing of their rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.matching.cells import SharedColumn
from gpu_desktop.dataset.matching.identifiers import Key
from gpu_desktop.dataset.matching.pairs import Pairs, hashes, unique_hash_pairs, unique_pairs

MOST_LEFT_OUT = 40  # columns that are each tried as the one that has changed
_SAMPLE = 2000
_BITS_AGAINST = 2  # the weight of a column that disagrees


@dataclass(frozen=True)
class Stability:
    kappa: dict[SharedColumn, float]  # each column's agreement beyond chance: 1 if it never changed, about 0 if always
    pairs: int
    bits: float  # the evidence of the cells for this pairing, as a log-likelihood ratio

    def of(self, columns: Sequence[SharedColumn], least: float = 0.5) -> list[SharedColumn]:
        return [column for column in columns if self.kappa[column] > least]


def measure_stability(cells: Sequence[SharedColumn], keys: Sequence[SharedColumn], progress: Progress) -> Stability:
    """`cells` are the columns that describe or truly name a record, and `keys` the counters and serial numbers."""
    count = len(cells[0].records)
    records = np.unique(np.linspace(0, count - 1, min(count, _SAMPLE)).astype(np.intp))
    rows = np.arange(len(cells[0].rows))

    def measured(pairs: Pairs) -> Stability:
        progress.check()
        return _measure(cells, keys, *pairs)

    def merit(found: Stability) -> float:
        return found.pairs * sum(max(found.kappa[column], 0) for column in cells)

    singles = sorted(cells, key=lambda column: (not column.is_id, -column.key, column.collision))[:4]
    by_column = {column: measured(unique_pairs([column], records, rows)) for column in (*keys, *singles)}
    best = max(by_column.values(), key=merit)
    if merit(best) < 0.95 * len(records) * len(cells):
        best = max(best, *map(measured, _whole_row_pairs(cells, records, rows)), key=merit)
    for column in singles:  # a real identifier wins unless the other cells are all against it
        found = by_column[column]
        if column.key is Key.IDENTIFIER and found.pairs >= best.pairs / 2 and len(found.of(cells)) > len(cells) / 2:
            return found
    return best


def _whole_row_pairs(cells: Sequence[SharedColumn], records: Ints, rows: Ints) -> Iterator[Pairs]:
    """Pair by all columns whose values recur in the table, and then by all of them but one."""
    recurring = {column: float((column.counts[column.records[records]] > 0).mean()) for column in cells}
    columns = sorted((column for column in cells if recurring[column] > 0.2), key=recurring.__getitem__)
    theirs, ours = hashes(columns, records, rows)
    pairs = unique_hash_pairs(theirs, ours, records, rows)
    yield pairs
    for column in columns[:MOST_LEFT_OUT] if len(pairs[0]) < 0.8 * len(records) else ():
        their_part, our_part = hashes([column], records, rows)
        yield unique_hash_pairs(theirs - their_part, ours - our_part, records, rows)


def _measure(cells: Sequence[SharedColumn], keys: Sequence[SharedColumn], records: Ints, rows: Ints) -> Stability:
    kappa, bits = dict.fromkeys([*cells, *keys], 0.0), 0.0
    for column in kappa if len(records) else ():
        chances, agrees = column.chance(records), column.agrees(records, rows)
        kappa[column] = float((agrees.mean() - chances.mean()) / (1 - chances.mean()))
        if column not in keys:
            bits += -float(np.log2(chances[agrees]).sum()) if kappa[column] > 0.5 else -_BITS_AGAINST
    return Stability(kappa, len(records), bits)
