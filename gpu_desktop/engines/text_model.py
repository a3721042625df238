"""What the words say: ridge regression on one tf-idf, which wastes none of a handful of known rows on folds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.features.records import Records
from gpu_desktop.features.tf_idf import TfIdf
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.logistic import balanced, fit_logistic
from gpu_desktop.regression.ridge import Ridge, fit_ridge

MOST_FOR_VOCABULARY = 10_000
NEGATIVE_WEIGHT = 2.0  # against an unlabeled row
_MOST_KNOWN = 2500
_OTHERS = (1500, 2500)
_FLATTEST = 0.5  # in log-odds for a standard deviation: a few unlucky known rows must not turn the list over


@dataclass(frozen=True, eq=False)
class TextModel:
    """Scores are log-odds at even priors."""

    tf_idf: TfIdf
    ridge: Ridge
    slope: float
    intercept: float
    held_out: Floats  # for every row that it was given

    @classmethod
    def fit(cls, training: TrainingSet, seed: int, progress: Progress) -> TextModel:
        tf_idf = TfIdf.fit(training.records.take(training.sample_rows(_MOST_KNOWN, MOST_FOR_VOCABULARY, seed)))
        rows = training.sample_rows(_MOST_KNOWN, int(np.clip(2 * training.known.sum(), *_OTHERS)), seed)
        sample = training.take(rows)
        known, weights = sample.known, np.where(sample.negative, NEGATIVE_WEIGHT, 1.0)
        progress.check()
        ridge = fit_ridge(tf_idf.transform(sample.records), known, weights, sample.groups)
        parts = progress.quiet().over(blocks(len(training), 10_000))
        scores = np.concatenate([ridge(tf_idf.transform(training.records.take(part))) for part in parts])
        scores[rows] = ridge.held_out
        spread = ridge.held_out[~known].std() + 1e-6
        line = fit_logistic(ridge.held_out[:, None] / spread, known, balanced(known), 1.0)
        slope = max(line.coefficients[0], _FLATTEST) / spread
        middle = (ridge.held_out[known].mean() + ridge.held_out[~known].mean()) / 2
        intercept = line.intercept if line.coefficients[0] > _FLATTEST else -slope * middle
        return cls(tf_idf, ridge, slope, intercept, slope * scores + intercept)

    def score(self, records: Records) -> Floats:
        return self.slope * self.ridge(self.tf_idf.transform(records)) + self.intercept
