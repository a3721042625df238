"""A Bayesian logistic regression on the decisions, which starts from the first scores and corrects them.

It may weigh each column anew, give each member of a blend more or less say, and lean on the words. Its priors are
centred on "no change", so a few marks move the list a little and many move it far.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks, single_threaded_libraries
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.update.words import WordFit, WordLearner
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.features.records import Records, TermColumn
from gpu_desktop.features.screening import telling_columns
from gpu_desktop.features.tf_idf import has_text
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.cross_fitting import Model

# Standard deviations of the priors, in log-odds, where the first scores have a spread of 1.
_LEVEL, _SLOPE, _MEMBER, _WORDS, _COLUMNS = 2.0, 0.15, 0.5, 0.3, 0.85
_SAMPLE = 3000
_MOST_CELLS, _MOST_COLUMNS, _MOST_WIDTH = 20_000_000, 150, 400
_NEWTON_STEPS = 8


class Updater:
    """The slow part, done once for a ranking."""

    def __init__(
        self, training: TrainingSet, scores: Floats, members: Floats | None, seed: int, progress: Progress
    ) -> None:
        rows = training.sample_rows(_SAMPLE, _SAMPLE, seed)
        self._usual = usual = rows[~training.known[rows]]
        self._first, self._members, self.spread = scores, members, float(scores[usual].std()) + 1e-9
        self.words, self._word_share = None, 0.0
        with single_threaded_libraries():
            if has_text(training.records):
                self.words = WordLearner(training, seed, progress.quiet())
                correlation = np.cov(self.words.first.scores[usual], scores[usual])[0, 1] / self.spread
                self._word_share = float(np.clip(correlation, 0, 1))
            self._encoder = _encoder(training.take(rows), len(training), progress.quiet())
            parts = progress.over(blocks(len(training), 10_000))
            self._matrix = sparse.vstack([self.encoded(training.records.take(part)) for part in parts], format="csr")
            columns = self._matrix[usual].toarray()
            self._column_means = columns.mean(axis=0, dtype=np.float64)
            self._column_priors = _column_priors(columns - self._column_means, self._encoder, scores[usual])
        self._column_priors *= _COLUMNS * np.sqrt(1.02 - self._word_share**2)

    def update(self, rows: Ints, positive: Mask, progress: Progress) -> Update:
        """Learn from decisions on these rows, in the order made."""
        with single_threaded_libraries():
            words = self.words.learn(rows, positive) if self.words else None

            def directions_of(some: Ints | slice) -> Floats:
                by_words = (self.words.first.scores[some], words.scores[some]) if self.words and words else None
                members = None if self._members is None else self._members[some]
                return self.directions(self._first[some], members, by_words)

            progress.check()
            decided, means = directions_of(rows), directions_of(self._usual).mean(axis=0)
            columns = (self._matrix[rows].toarray() - self._column_means) * self._column_priors
            slopes = _most_probable(np.hstack([(decided - means)[:, 1:], columns]), positive, decided[:, 0])
            moves, on_columns = slopes[: len(means) - 1], slopes[len(means) - 1 :] * self._column_priors
            level = -float(moves @ means[1:] + on_columns @ self._column_means)  # the mean score stays where it was
            on_directions, on_columns = np.append(1, moves), on_columns.astype(np.float32)
            parts = progress.quiet().over(blocks(len(self._first), 20_000))
            scores = np.concatenate([directions_of(part) @ on_directions for part in parts])
            scores = self.spread * (scores + self._matrix @ on_columns + level)
        return Update(self, words, on_directions, on_columns, level, scores)

    def encoded(self, records: Records) -> sparse.csr_matrix:
        shape = len(records), 0
        return sparse.csr_matrix(self._encoder.transform(records) if self._encoder else shape, dtype=np.float32)

    def directions(self, first: Floats, members: Floats | None, words: tuple[Floats, Floats] | None) -> Floats:
        """Return the score to start from, then the ways in which it may move, each scaled by its prior.

        `words` holds the scores by the words alone, before and after the decisions.
        """
        start, moves = first / self.spread, []
        if self._members is not None:
            if members is None or members.shape[1] != self._members.shape[1]:
                raise InputError("This list is from a version that blended other models. Run again: marks are kept.")
            moves.append(_MEMBER * (members / self.spread - start[:, None]))
        if words is not None:
            before, after = words
            start = start + self._word_share * (after - before)
            moves.append(_WORDS * (after - start))
        return np.column_stack([start, _SLOPE * start, *moves])


@dataclass(frozen=True, eq=False)
class Update:
    updater: Updater
    words: WordFit | None
    on_directions: Floats
    on_columns: Floats
    level: float
    scores: Floats  # of the training rows, on about the first scores' scale; those of known positives stay held out

    def applied_to(self, model: Model) -> Model:
        return _Updated(model, self)


@dataclass(eq=False)
class _Updated(Model):
    model: Model
    update: Update

    def score_block(self, records: Records) -> Floats:
        update, updater, words = self.update, self.update.updater, None
        if updater.words and update.words:
            matrix = updater.words.tf_idf.transform(records)
            words = updater.words.first.ridge(matrix), update.words.ridge(matrix)
        directions = updater.directions(self.model.score_block(records), self.model.score_members(records), words)
        return updater.spread * (
            directions @ update.on_directions + updater.encoded(records) @ update.on_columns + update.level
        )


def _encoder(sample: TrainingSet, rows: int, progress: Progress) -> MatrixEncoder | None:
    """Encode the columns other than text; of a wide or vast table, the most telling ones."""
    plain = [at for at, column in enumerate(sample.records.columns) if not isinstance(column, TermColumn)]
    if not plain:
        return None
    most = int(np.clip(_MOST_CELLS // rows, 10, _MOST_COLUMNS))
    kept = telling_columns(sample.records.select(plain), sample.known, most, progress=progress, room=_MOST_WIDTH)
    return MatrixEncoder.fit(sample.records, sample.known, [plain[at] for at in kept])


def _column_priors(matrix: Floats, encoder: MatrixEncoder | None, scores: Floats) -> Floats:
    """Share a variance of 1 among the columns, with more for those that the first list leans on."""
    if encoder is None:
        return np.empty(0)
    slopes = np.linalg.solve(matrix.T @ matrix + 20 * np.eye(matrix.shape[1]), matrix.T @ scores)
    leaning = np.bincount(encoder.owners, slopes**2 * matrix.var(axis=0))[encoder.owners]
    priors = (leaning / (leaning.mean() + 1e-300) + 0.3) ** 0.3
    return priors / np.sqrt(priors**2 @ matrix.var(axis=0) + 1e-9)


def _most_probable(design: Floats, positive: Mask, offsets: Floats) -> Floats:
    """Newton's method under standard normal priors. A level is fitted too, and dropped: it changes no order."""
    design = np.column_stack([design, np.full(len(design), _LEVEL)])
    slopes, offsets = np.zeros(design.shape[1]), offsets - offsets.sum() / max(len(offsets), 1)
    for _ in range(_NEWTON_STEPS):
        chances = expit(offsets + design @ slopes)
        # The floor keeps a step from overshooting where the first scores were sure, and wrong.
        curvature = (design.T * np.maximum(chances * (1 - chances), 0.05)) @ design + np.eye(len(slopes))
        slopes += np.linalg.solve(curvature, design.T @ (positive - chances) - slopes)
    return slopes[:-1]
