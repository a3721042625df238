"""The one thing that every engine learns from."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.features.records import Records, positions


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Records and what is known of them. A row is a known positive, a confirmed negative or unlabeled."""

    records: Records
    known: Mask
    negative: Mask
    groups: Ints | None = None  # rows of one group stay in one fold
    # What the expert knows of the network, as (parent, child) names of its variables.
    forbidden_arcs: tuple[tuple[str, str], ...] = ()
    required_arcs: tuple[tuple[str, str], ...] = ()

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
        return replace(
            self,
            records=self.records.take(rows),
            known=self.known[rows],
            negative=self.negative[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def select(self, columns: list[int]) -> TrainingSet:
        return replace(self, records=self.records.select(columns))

    def thinning(self, sample: TrainingSet) -> float:
        """Return how many times as thinly `sample` has drawn our unlabeled rows as our known ones."""
        return float((self.unlabeled.sum() / sample.unlabeled.sum()) / (self.known.sum() / sample.known.sum()))

    def sample_rows(self, most_known: int, most_others: int, seed: int) -> Ints:
        """Return the positions of a random sample: at most so many known, unlabeled and confirmed negative rows."""
        random = np.random.default_rng(seed)
        picked = []
        for part, most in ((self.known, most_known), (self.unlabeled, most_others), (self.negative, most_others)):
            rows = np.flatnonzero(part)
            picked.append(rows if len(rows) <= most else random.choice(rows, most, replace=False))
        return np.sort(np.concatenate(picked))
