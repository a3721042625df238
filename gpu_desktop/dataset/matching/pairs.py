"""Pairing records with the rows that have the same values in some columns."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pandas as pd

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.dataset.matching.cells import SharedColumn

Pairs = tuple[Ints, Ints]  # records, and the row of each


def hashes(columns: Sequence[SharedColumn], records: Ints, rows: Ints) -> Pairs:
    """Return a 64-bit hash of each record and each row, which is 0 if all its cells are empty."""
    total = np.zeros(len(records) + len(rows), dtype=np.uint64)
    for column in columns:
        mixed = np.concatenate([column.records[records], column.rows[rows]]).astype(np.uint64)
        mixed *= np.uint64(0x9E3779B97F4A7C15 ^ crc32(column.name.encode(errors="replace")) << 1)
        mixed ^= mixed >> np.uint64(31)
        mixed *= np.uint64(0xBF58476D1CE4E5B9)
        total += mixed ^ mixed >> np.uint64(29)
    return total[: len(records)], total[len(records) :]


def unique_pairs(columns: Sequence[SharedColumn], records: Ints, rows: Ints) -> Pairs:
    """Pair a record with a row where neither has a rival."""
    return unique_hash_pairs(*hashes(columns, records, rows), records, rows)


def unique_hash_pairs(theirs: Ints, ours: Ints, records: Ints, rows: Ints) -> Pairs:
    groups, values = pd.factorize(theirs)
    our_groups = pd.Index(values).get_indexer(ours)
    present = our_groups >= 0
    row_of = np.zeros(len(values), dtype=np.intp)
    row_of[our_groups[present]] = rows[present]
    sizes = (np.bincount(each, minlength=len(values)) for each in (groups, our_groups[present]))
    alone = ((next(sizes) == 1) & (next(sizes) == 1) & (values != 0))[groups]
    return records[alone], row_of[groups[alone]]


def ordered_pairs(columns: Sequence[SharedColumn], records: Ints, rows: Ints) -> tuple[Ints, Ints, Mask]:
    """Pair the first of some equal records with the first such row, and so on. Also say where their numbers agree."""
    theirs, ours = hashes(columns, records, rows)
    groups, values = pd.factorize(theirs)
    our_groups = pd.Index(values).get_indexer(ours)
    rows, our_groups = rows[our_groups >= 0], our_groups[our_groups >= 0]
    sizes, our_sizes = (np.bincount(each, minlength=len(values)) for each in (groups, our_groups))
    places = occurrences(groups)
    paired = (places < our_sizes[groups]) & (theirs != 0)
    starts = np.cumsum(our_sizes) - our_sizes
    found = rows[np.argsort(our_groups, kind="stable")][(starts[groups] + places)[paired]]
    return records[paired], found, (sizes == our_sizes)[groups[paired]]


def occurrences(values: Ints) -> Ints:
    """Return 0 for the first of each value, 1 for the second, and so on."""
    return pd.Series(values).groupby(values, sort=False).cumcount().to_numpy()


def repeat_share(columns: Sequence[SharedColumn]) -> float:
    """Estimate how many rows of the table a new record would equal in these columns, by coincidence."""
    count = len(columns[0].rows)
    seen = 1 - len(pd.unique(hashes(columns, np.arange(0), np.arange(count))[1])) / count
    return max(seen, count * float(np.prod([column.collision for column in columns])))
