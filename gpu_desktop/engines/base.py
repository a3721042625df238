"""What all PU methods share. A method says how to learn one model; this turns that into held-out scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.base.parallel import blocks, map_tasks, single_threaded_libraries, task_seed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.settings import Setting
from gpu_desktop.features.frames import as_frame, frame_records, frame_specs
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import assign_folds

FEWEST_KNOWN = 3
FEWEST_UNLABELED = 3
_CELLS_IN_A_BLOCK = 200_000


class Model(ABC):
    """What a method learned from one training set.

    Scores of models from different folds end up in one list, so they must share a scale: log-odds, a probability or
    a standardised margin, but not a raw margin whose size depends on tuning.
    """

    threshold: float = 0.0  # the method's own rule: a row scoring above it is predicted positive

    @abstractmethod
    def score_block(self, records: Records) -> Floats:
        """Score at most a few thousand rows; higher is more likely positive."""

    def score(self, records: Records, progress: Progress = UNWATCHED) -> Floats:
        """Score any number of rows, in fixed blocks that bound both memory and the wait for a cancel."""
        size = int(np.clip(_CELLS_IN_A_BLOCK // len(records.columns), 1000, 10_000))
        parts = map_tasks(lambda rows: self.score_block(records.take(rows)), blocks(len(records), size), progress)
        return np.concatenate([np.empty(0), *parts])

    def predict(self, records: Records, progress: Progress = UNWATCHED) -> Mask:
        return self.score(records, progress) > self.threshold


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each training row's score by `models[folds[row]]`, which did not learn from that row."""

    scores: Floats
    folds: Ints
    models: tuple[Model, ...]


class Engine(ClassifierMixin, BaseEstimator, ABC):
    """A PU method as a scikit-learn estimator. Labels are 1 for a known positive and 0 for an unlabeled row.

    A subclass describes itself in the class variables, stores its `settings` and `random_state` in its constructor,
    and implements `learn`. Fitting leaves `model_`, learned from all rows, and `held_out_`.
    """

    title: ClassVar[str]
    summary: ClassVar[str]  # one or two sentences for someone who is no statistician
    source: ClassVar[str]  # the citation
    settings: ClassVar[tuple[Setting, ...]] = ()
    takes_arcs: ClassVar[bool] = False  # whether it heeds a training set's forbidden and required arcs
    random_state: Any

    @abstractmethod
    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Model:
        """Learn one model, with all binning, sampling and tuning inside. Runs on several threads: leave `self` be."""

    def count_folds(self, training: TrainingSet) -> int:
        return 5

    def describe(self) -> list[str]:
        """Say in plain sentences what the fitted engine did, above all where it sampled rows or left columns out."""
        return []

    def density_view(self) -> DensityView | None:
        """Return the fitted density of the positives, if the method has one."""
        return None

    def fit_training(self, training: TrainingSet, progress: Progress = UNWATCHED) -> Self:
        check_training(training)
        self.check_settings()
        seed = self._seed()
        folds = assign_folds(training.known + 2 * training.negative, self.count_folds(training), seed, training.groups)
        folds = np.searchsorted(np.flatnonzero(np.bincount(folds)), folds).astype(np.int8)  # groups can leave gaps
        scores = np.empty(len(training))

        def learn_without(fold: int) -> Model:
            held = folds == fold
            rest = training.take(~held) if held.any() else training
            check_fold(rest)
            model = self.learn(rest, task_seed(seed, fold), progress.quiet())
            del rest  # a copy of most of the table
            scores[held] = model.score(training.records.take(held), progress.quiet())
            return model

        # One task more than there are folds: it holds nothing out, and gives the final model.
        with single_threaded_libraries():
            *models, self.model_ = map_tasks(learn_without, range(int(folds.max()) + 2), progress)
        self.held_out_ = HeldOut(scores, folds, tuple(models))
        self.classes_ = np.array([0, 1])
        return self

    def check_settings(self) -> None:
        for setting in self.settings:
            setting.check(getattr(self, setting.name))

    def fit(self, X: Any, s: Any) -> Self:
        """Learn from a raw DataFrame or array `X`, with `s` 1 for each known positive and 0 for each unlabeled row."""
        frame, labels = as_frame(X), np.asarray(s)
        if labels.shape != (len(frame),):
            raise InputError(f"s must hold one label for each of the {len(frame):,} rows, not shape {labels.shape}.")
        if pd.isna(labels).any() or not np.isin(labels, (0, 1)).all():
            raise InputError("s must be 1 for a known positive and 0 for an unlabeled row; it holds other values.")
        specs = frame_specs(frame)
        self.fit_training(TrainingSet.of(frame_records(frame, specs), labels == 1))
        self._specs, self._named, self.n_features_in_ = specs, hasattr(X, "columns"), len(specs)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return a score for each row; higher is more likely positive, and `predict` cuts at 0."""
        check_is_fitted(self, "model_")
        frame = as_frame(X)
        if not (self._named and hasattr(X, "columns")):
            if frame.shape[1] != self.n_features_in_:
                raise InputError(f"X has {frame.shape[1]} columns; the engine was fitted with {self.n_features_in_}.")
            frame.columns = [spec.name for spec in self._specs]
        return self.model_.score(frame_records(frame, self._specs)) - self.model_.threshold

    def predict(self, X: Any) -> Ints:
        """Return 1 for each row that the method's own rule calls positive, else 0."""
        return (self.decision_function(X) > 0).astype(int)

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer) and self.random_state >= 0:
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))


def check_training(training: TrainingSet) -> None:
    """Refuse a training set from which nothing can be learned and tested."""
    known, unlabeled = int(training.known.sum()), int(training.unlabeled.sum())
    if known < FEWEST_KNOWN:
        found = f"only {counted(known, 'known positive')}" if known else "no known positives"
        raise InputError(f"The table has {found}. Mark at least {FEWEST_KNOWN}; 15 or more give a steadier list.")
    if unlabeled < FEWEST_UNLABELED:
        found = f"only {counted(unlabeled, 'unlabeled row')}" if unlabeled else "no unlabeled rows"
        raise InputError(
            f"The table has {found}, so there is nothing to rank. Add the rows that you want to search, "
            "or check which rows are marked as known."
        )


def check_fold(training: TrainingSet) -> None:
    if training.known.sum() < 2 or training.unlabeled.sum() < 2:
        raise InputError(
            "One group holds nearly all known positives or nearly all unlabeled rows, which leaves nothing to learn "
            "from when it is held out. Choose a finer group column, or none."
        )
