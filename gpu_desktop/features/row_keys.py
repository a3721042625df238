"""Random-looking numbers that follow a row's content, so that its place in the file counts for nothing."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from gpu_desktop.base.arrays import Floats, Ints, Texts
from gpu_desktop.features.records import CategoryColumn, Column, NumberColumn, Records

Hashes = NDArray[np.uint64]


def row_hashes(records: Records, axes: Iterable[Floats | Ints] = (), groups: Ints | None = None) -> Hashes:
    """Return the same hash for rows with the same values, whichever table they stand in."""
    hashes = np.zeros(len(records), dtype=np.uint64)
    for column in records.columns:
        hashes = mixed(hashes ^ _cell_hashes(column))
    for values in axes:
        hashes = mixed(hashes ^ _number_bits(values))
    if groups is not None:  # their numbers follow the file's order, so a group is known by its rows
        of_groups = np.zeros(groups.max(initial=0) + 1, dtype=np.uint64)
        np.add.at(of_groups, groups, hashes)
        hashes = mixed(hashes + of_groups[groups])
    return hashes


def told_apart(hashes: Hashes) -> Hashes:
    """Give each copy of a row a key of its own, or a sample would take all copies or none."""
    order = np.argsort(hashes)
    ordered, places = hashes[order], np.arange(len(hashes), dtype=np.uint64)
    firsts = np.maximum.accumulate(np.where(ordered == np.roll(ordered, 1), 0, places))
    keys = np.empty_like(hashes)
    keys[order] = ordered + (places - firsts)
    return keys


def mixed(bits: Hashes) -> Hashes:
    """The output function of SplitMix64: one to one, and each bit sways all others."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _cell_hashes(column: Column) -> Hashes:
    if isinstance(column, NumberColumn):
        return _number_bits(column.values)
    if isinstance(column, CategoryColumn):
        return np.append(_text_hashes(column.levels.texts), np.uint64(0))[column.values]  # the last is for MISSING
    return (column.terms.counts.astype(np.uint64) @ _text_hashes(column.terms.words))[column.values]


def _number_bits(values: Floats | Ints) -> Hashes:
    """Adding zero turns -0.0 into 0.0; NaN, too, has more than one form."""
    return np.where(np.isnan(values), np.nan, values + np.float64(0)).view(np.uint64)


def _text_hashes(texts: Texts) -> Hashes:
    return hash_array(np.array([text.encode(errors="surrogatepass") for text in texts], dtype=object), categorize=False)
