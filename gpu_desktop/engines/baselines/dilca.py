"""DILCA (Ienco, Pensa and Meo 2012): two categories are close if the columns related to theirs treat them alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist
from scipy.special import entr

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.densities.counts import block_sums, pair_counts, state_starts
from gpu_desktop.features.codes import one_hot


def symmetric_uncertainty(counts: Floats, cardinalities: Sequence[int], rows: int) -> Floats:
    """Return 2 I(X;Y) / (H(X) + H(Y)) for all pairs of variables, from `pair_counts`; 0 if both are constant."""
    joint = block_sums(entr(counts / rows), cardinalities)
    summed = np.add.outer(joint.diagonal(), joint.diagonal())
    return (2 * (summed - joint) / np.maximum(summed, 1e-12)).round(12)


def context(uncertainty: Floats, variable: int) -> Mask:
    """Return the other variables that are at least as related to this one as the average; itself if it is alone."""
    others = np.arange(len(uncertainty)) != variable
    if not others.any():
        return ~others
    return others & (uncertainty[variable] >= uncertainty[variable, others].mean() - 1e-12)


def squared_state_distances(codes: Ints, cardinalities: Sequence[int]) -> list[Floats]:
    """Return, for each variable, the squared distance between any two of its states."""
    counts = pair_counts(codes, cardinalities)
    uncertainty = symmetric_uncertainty(counts, cardinalities, len(codes))
    given_column = counts / np.maximum(counts.diagonal(), 1)
    distances = []
    for variable, (start, size) in enumerate(zip(state_starts(cardinalities), cardinalities, strict=True)):
        profiles = given_column[start : start + size, context(uncertainty, variable).repeat(cardinalities)]
        distances.append(cdist(profiles, profiles, "sqeuclidean") / profiles.shape[1])
    return distances


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Some rows, and the distance that was learned on them."""

    cardinalities: Sequence[int]
    by_state: Floats  # [s, j]: what state s adds to a row's squared distance from row j

    @classmethod
    def learn(cls, codes: Ints, cardinalities: Sequence[int]) -> Neighbours:
        between_states = block_diag(*squared_state_distances(codes, cardinalities)).astype(np.float32)
        return cls(cardinalities, between_states @ one_hot(codes, cardinalities).T)

    def __len__(self) -> int:
        return self.by_state.shape[1]

    def mean_distance(self, codes: Ints, nearest: int | None = None) -> Floats:
        """Return each row's mean distance to all these rows, or to the nearest few."""
        squared = one_hot(codes, self.cardinalities) @ self.by_state
        if nearest is not None and nearest < len(self):
            squared.partition(nearest - 1, axis=1)
            squared = squared[:, :nearest]
        return np.sqrt(squared).mean(axis=1, dtype=np.float64)
