"""Learning from review decisions without a new fit: ridge regression on what the first scores got wrong."""

from __future__ import annotations

from dataclasses import dataclass

from scipy.special import expit
from sklearn.linear_model import Ridge

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.matrix_rows import encode_rows
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet


class Updater:
    def __init__(
        self, training: TrainingSet, scores: Floats, members: Floats | None, seed: int, progress: Progress
    ) -> None:
        self.scores, self.encoder = scores, encode_rows(training, seed, progress).encoder
        self.matrix = self.encoder.transform(training.records)

    def update(self, rows: Ints, positive: Mask, progress: Progress) -> Update:
        spread = self.scores.std() + 1e-9
        errors = positive - expit((self.scores[rows] - self.scores[rows].mean()) / spread)
        return Update(self, spread * Ridge(10.0, fit_intercept=False).fit(self.matrix[rows], errors).coef_)


@dataclass(frozen=True, eq=False)
class Update:
    updater: Updater
    slopes: Floats

    def scores(self, rows: Ints | slice) -> Floats:
        return self.updater.scores[rows] + self.updater.matrix[rows] @ self.slopes

    def applied_to(self, model: Model) -> Model:
        return _Updated(model, self.updater.encoder, self.slopes)


@dataclass(eq=False)
class _Updated(Model):
    model: Model
    encoder: MatrixEncoder
    slopes: Floats

    def score_block(self, records: Records) -> Floats:
        return self.model.score_block(records) + self.encoder.transform(records) @ self.slopes
