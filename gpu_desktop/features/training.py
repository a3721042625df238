"""The one thing that every engine learns from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.features.records import Records, positions
from gpu_desktop.features.row_keys import Hashes, mixed, row_hashes, told_apart

_BY_ROW = ("known", "negative", "groups", "places", "times", "hashes", "keys")


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Records and what is known of them. A row is a known positive, a confirmed negative or unlabeled."""

    records: Records
    known: Mask
    negative: Mask
    groups: Ints | None = None  # rows of one group stay in one fold
    places: Floats | None = None  # x and y of each row; NaN where missing
    degrees: bool = False  # the places are longitudes and latitudes
    times: Floats | None = None  # any rising number; NaN where missing
    traits: tuple[str, ...] = ()  # columns that the user has called a real trait of the positives
    searched: Records | None = None  # where people looked: rows of their own, with the same columns
    # What the expert knows of the network, as (parent, child) names of its variables.
    forbidden_arcs: tuple[tuple[str, str], ...] = ()
    required_arcs: tuple[tuple[str, str], ...] = ()
    metres: float | None = None  # in a unit of the places, if that is known
    hashes: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))  # of content, label and axes
    keys: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))  # the same, but different for each copy

    def __post_init__(self) -> None:
        if len(self.hashes) != len(self):
            axes = [*([] if self.places is None else self.places.T), *([] if self.times is None else [self.times])]
            object.__setattr__(self, "hashes", row_hashes(self.records, [self.strata, *axes], self.groups))
            object.__setattr__(self, "keys", told_apart(self.hashes))

    @classmethod
    def of(cls, records: Records, known: Mask) -> TrainingSet:
        """Return the plain case: known positives, and all other rows unlabeled."""
        return cls(records, known, np.zeros_like(known))

    def __len__(self) -> int:
        return len(self.known)

    @property
    def unlabeled(self) -> Mask:
        return ~(self.known | self.negative)

    @property
    def strata(self) -> Ints:
        """0 for an unlabeled row, 1 for a known positive and 2 for a confirmed negative."""
        return self.known + 2 * self.negative

    def take(self, rows: np.ndarray) -> TrainingSet:
        rows = positions(rows)
        by_row = {name: getattr(self, name) for name in _BY_ROW}
        taken = {name: values[rows] for name, values in by_row.items() if values is not None}
        return replace(self, records=self.records.take(rows), **taken)

    def relabelled(self, known: Mask) -> TrainingSet:
        """Return the same rows with these known positives, and all others unlabeled."""
        return replace(self, known=known, negative=np.zeros_like(known), hashes=self.hashes[:0])

    def select(self, columns: list[int]) -> TrainingSet:
        return replace(self, records=self.records.select(columns))

    def thinning(self, sample: TrainingSet) -> float:
        """Return how many times as thinly `sample` has drawn our unlabeled rows as our known ones."""
        return float((self.unlabeled.sum() / sample.unlabeled.sum()) / (self.known.sum() / sample.known.sum()))

    def shuffled(self, seed: int) -> Ints:
        """Return all positions in a random order, which follows the rows' content and not their places."""
        return np.argsort(self._draws(seed))

    def sample_rows(self, most_known: int, most_others: int, seed: int, among: Mask | bool = True) -> Ints:
        """Return at most so many known, unlabeled and confirmed negative rows, drawn and ordered by content."""
        draws, picked = self._draws(seed), []
        for part, most in ((self.known, most_known), (self.unlabeled, most_others), (self.negative, most_others)):
            rows = np.flatnonzero(part & among)
            picked.append(rows if len(rows) <= most else rows[np.argpartition(draws[rows], most)[:most]])
        rows = np.concatenate(picked)
        # Drawn afresh, or the kind of row that was sampled most thinly would come first.
        return rows[np.argsort(mixed(draws[rows]))]

    def mean_over_copies(self, values: Floats) -> Floats:
        """Give identical rows one value. Which copy fell into which fold is a matter of the file's order."""
        if (self.keys == self.hashes).all():
            return values
        order = np.argsort(self.keys)
        ordered = self.hashes[order]
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        sizes, means = np.diff(starts, append=len(order)), np.empty_like(values)
        means[order] = np.repeat((np.add.reduceat(values[order], starts).T / sizes).T, sizes, axis=0)
        return means

    def _draws(self, seed: int) -> Hashes:
        return mixed(self.keys ^ np.random.SeedSequence(seed).generate_state(1, np.uint64))
