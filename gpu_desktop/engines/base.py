"""What all PU methods share. A method says how to learn one model; this turns that into held-out scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.base.parallel import task_seed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.diagnostics.selection_bias import SelectionBias
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.settings import Setting
from gpu_desktop.features.frames import as_frame, frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.cross_fitting import Model, cross_fit
from gpu_desktop.validation.splitters.base import Split
from gpu_desktop.validation.splitters.registry import splitter_for

FEWEST_KNOWN = 3
FEWEST_UNLABELED = 3


@dataclass(eq=False, repr=False, kw_only=True)
class Engine(ClassifierMixin, BaseEstimator, ABC):
    """A PU method as a scikit-learn estimator. Labels are 1 for a known positive and 0 for an unlabeled row.

    A subclass describes itself in the class variables, has a field for each of its `settings`, and implements
    `learn`. Fitting leaves `model_`, learned from all rows, and `held_out_`.
    """

    title: ClassVar[str]
    summary: ClassVar[str]  # one or two sentences for someone who is no statistician
    source: ClassVar[str]  # the citation
    settings: ClassVar[tuple[Setting, ...]] = ()
    takes_arcs: ClassVar[bool] = False  # whether it heeds a training set's forbidden and required arcs
    random_state: Any = None
    selection_bias_: tuple[SelectionBias, ...] | None = field(default=None, init=False)  # if the fit looked for it

    @abstractmethod
    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Model:
        """Learn one model, with all binning, sampling and tuning inside. Runs on several threads: leave `self` be."""

    def count_folds(self, training: TrainingSet) -> int:
        return 5

    def count_repeats(self, training: TrainingSet) -> int:
        """Say how often rows are dealt into folds afresh. The mean of their scores owes less to luck."""
        return 1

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
        splitter, count = splitter_for(training), self.count_folds(training)
        repeats = range(self.count_repeats(training))
        splits = [split for repeat in repeats for split in splitter.split(training, count, task_seed(seed, repeat, 0))]
        everyone = np.ones(len(training), dtype=bool)
        # One more split holds nothing out, and gives the final model.
        fitted = cross_fit(self.learn, training, [*splits, Split(everyone, ~everyone)], seed, progress)
        self.model_, self.held_out_ = fitted.models[-1], replace(fitted, models=fitted.models[:-1])
        self.classes_ = np.array([0, 1])
        return self

    def check_settings(self) -> None:
        for setting in self.settings:
            setting.check(getattr(self, setting.name))

    def fit(self, X: Any, y: Any = None, *, s: Any = None) -> Self:
        """Learn from a raw DataFrame or array `X`. `s`, the papers' name for the labels, may stand in for `y`."""
        if (y is None) == (s is None):
            raise InputError("Pass the labels once, as y or as s: y should be a 1d array.")
        frame, labels = as_frame(X), column_or_1d(s if y is None else y, warn=True)
        if len(labels) != len(frame):
            raise InputError(f"y must hold one label for each of the {len(frame):,} rows, not {len(labels):,}.")
        if pd.isna(labels).any() or not np.isin(labels, (0, 1)).all():
            raise InputError(
                "Unknown label type: y must be 1 for a known positive and 0 for an unlabeled row; it holds other "
                "values. Only binary classification is supported."
            )
        if len(np.unique(labels)) < 2:
            raise InputError("y holds one class or none, so there are no known positives or no unlabeled rows.")
        specs = frame_specs(frame)
        training = TrainingSet.of(frame_records(frame, specs), labels == 1)
        if training.unlabeled.sum() == 2 and training.known.sum() >= FEWEST_KNOWN:  # too few to hold one out
            self.check_settings()
            self.model_ = self.learn(training, self._seed(), UNWATCHED)
        else:
            self.fit_training(training)
        self._specs, self._named, self.classes_ = specs, hasattr(X, "columns"), np.array([0, 1])
        validate_data(self, frame if self._named else frame.to_numpy(), skip_check_array=True)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return a score for each row; higher is more likely positive, and `predict` cuts at 0."""
        check_is_fitted(self, "model_")
        frame = as_frame(X)
        if not (self._named and hasattr(X, "columns")):
            if frame.shape[1] != self.n_features_in_:
                wanted = f"{type(self).__name__} is expecting {self.n_features_in_} features as input"
                raise InputError(f"X has {frame.shape[1]} features, but {wanted}.")
            frame.columns = [spec.name for spec in self._specs]
        return self.model_.score(frame_records(frame, self._specs)) - self.model_.threshold

    def predict(self, X: Any) -> Ints:
        """Return 1 for each row that the method's own rule calls positive, else 0."""
        return (self.decision_function(X) > 0).astype(int)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # it calls unlabeled rows positive on purpose
        return tags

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
