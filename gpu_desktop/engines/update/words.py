"""What decisions teach about words: the text model is cheap enough to fit again after each."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.text_model import MOST_FOR_VOCABULARY, NEGATIVE_WEIGHT
from gpu_desktop.features.tf_idf import TfIdf
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.ridge import Ridge, fit_ridge

_BACKGROUND = 700
_MOST_OF_A_KIND = 800  # known, confirmed and rejected rows, which bounds the time of an update


@dataclass(frozen=True, eq=False)
class WordFit:
    ridge: Ridge
    scores: Floats  # of every row, as if it had been left out; those of unlabeled rows have a spread of 1


class WordLearner:
    def __init__(self, training: TrainingSet, seed: int, progress: Progress) -> None:
        records = training.records
        self.tf_idf = TfIdf.fit(records.take(training.sample_rows(_MOST_OF_A_KIND, MOST_FOR_VOCABULARY, seed)))
        parts = [self.tf_idf.transform(records.take(part)) for part in progress.over(blocks(len(records), 10_000))]
        self._matrix = sparse.vstack(parts, format="csr")
        self._known, self._negative = training.known, training.negative
        # Known rows are held out with their groups. A mark may well speak for the rest of its group.
        alone = -2 - np.arange(len(training))
        self._groups = None if training.groups is None else np.where(training.known, training.groups, alone)
        self._sample = training.sample_rows(_MOST_OF_A_KIND, _BACKGROUND, seed)
        self.first = self.learn(np.empty(0, dtype=np.int64), np.empty(0, dtype=bool))

    def learn(self, rows: Ints, positive: Mask) -> WordFit:
        confirmed, rejected = (rows[side][-_MOST_OF_A_KIND:] for side in (positive, ~positive))
        sample = self._sample[~np.isin(self._sample, rows)]
        taught = np.concatenate([sample, confirmed, rejected])
        is_positive = self._known[taught] | np.isin(taught, confirmed)
        if is_positive.all():  # every unlabeled row has been confirmed
            return self.first
        weights = np.where(self._negative[taught] | np.isin(taught, rejected), NEGATIVE_WEIGHT, 1.0)
        ridge = fit_ridge(
            self._matrix[taught], is_positive, weights, None if self._groups is None else self._groups[taught]
        )
        scores = ridge(self._matrix)
        scores[taught] = ridge.held_out
        usual = scores[self._sample[~self._known[self._sample]]]
        middle, spread = usual.mean(), usual.std() + 1e-6
        scaled = replace(ridge, coefficients=ridge.coefficients / spread, intercept=(ridge.intercept - middle) / spread)
        return WordFit(scaled, (scores - middle) / spread)
