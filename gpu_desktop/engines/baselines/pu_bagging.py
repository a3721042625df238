"""PU bagging: many classifiers, each of the known positives against another small draw of unlabeled rows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.special import expit

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.parallel import blocks, task_seed
from gpu_desktop.base.progress import Progress
from gpu_desktop.engines.base import Engine, Model
from gpu_desktop.engines.classifiers import CLASSIFIERS, FittedClassifier, fit_classifier
from gpu_desktop.engines.matrix_rows import encode_rows
from gpu_desktop.engines.settings import Choice, Number
from gpu_desktop.features.frames import as_frame, frame_records
from gpu_desktop.features.matrix import Matrix, MatrixEncoder
from gpu_desktop.features.records import Records
from gpu_desktop.features.training import TrainingSet

_LARGEST_DRAW = 2000
_SMALLEST_DRAW = 20  # against a handful of unlabeled rows, a classifier learns next to nothing


@dataclass(frozen=True, eq=False)
class _Tree:
    """A fully grown tree. A large pure leaf votes more surely than a small one, which spares the list most ties."""

    estimator: Any
    votes: Floats  # by node

    @classmethod
    def fit(cls, matrix: Matrix, positive: Mask, weights: Floats, seed: int) -> _Tree:
        from sklearn.tree import DecisionTreeClassifier

        estimator = DecisionTreeClassifier(max_features="sqrt", random_state=seed).fit(matrix, positive, weights)
        shares, sizes = estimator.tree_.value[:, 0, 1], estimator.tree_.n_node_samples
        return cls(estimator, (shares * sizes + 0.25) / (sizes + 0.5))

    def vote(self, matrix: Matrix) -> Floats:
        return self.votes[self.estimator.apply(matrix, check_input=False)]


@dataclass(frozen=True, eq=False)
class _Classifier:
    fitted: FittedClassifier

    def vote(self, matrix: Matrix) -> Floats:
        return expit(self.fitted.score(matrix))


@dataclass(frozen=True, eq=False)
class BaggedModel(Model):
    encoder: MatrixEncoder
    members: tuple[_Tree | _Classifier, ...]
    bags: tuple[Ints, ...]  # the training rows that each member learned from
    notes: tuple[str, ...]

    def score_block(self, records: Records) -> Floats:
        """Return the mean vote, less one half."""
        matrix = self.encoder.transform(records)
        return sum((member.vote(matrix) for member in self.members), np.zeros(len(records))) / len(self.members) - 0.5

    def out_of_bag(self, records: Records, rows: Ints) -> Floats:
        """Score some of the training records, each by the members that did not draw it; NaN if all did."""
        matrix = self.encoder.transform(records.take(rows))
        unseen = np.array([~np.isin(rows, bag) for bag in self.bags])
        votes = np.array([member.vote(matrix) for member in self.members])
        return (votes * unseen).sum(axis=0) / np.where(unseen.any(axis=0), unseen.sum(axis=0), np.nan) - 0.5


@dataclass(eq=False, repr=False, kw_only=True)
class PUBagging(Engine):
    """Held-out scores are out of bag by construction, for known positives too, whom every bag would otherwise hold."""

    title = "PU bagging"
    summary = (
        "Trains many small classifiers, each on the known positives and another random handful of unlabeled rows, "
        "and averages their votes. A row is scored only by those that never saw it."
    )
    source = (
        "Mordelet and Vert (2014). A bagging SVM to learn from positive and unlabeled examples. "
        "Pattern Recognition Letters 37."
    )
    settings = (
        Choice(
            "classifier",
            "Classifier",
            "What is trained in each round. Trees find columns that act together; the linear ones suit text.",
            {"tree": "Decision tree", **{name: CLASSIFIERS[name] for name in ("linear-svm", "logistic")}},
            takes_classifier=True,
        ),
        Number("rounds", "Rounds", "How many classifiers vote. More are steadier, and slower.", 5, 1000),
    )
    model_: BaggedModel = field(init=False)
    classifier: Any = "tree"
    rounds: int = 100

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> BaggedModel:
        rows = encode_rows(training, seed, progress)
        random = np.random.default_rng(seed)
        members: list[_Tree | _Classifier] = []
        bags = []
        for turn in progress.over(range(self.rounds)):
            bag = _draw_bag(rows.sample, random)
            matrix, positive, member_seed = rows.matrix[bag], rows.sample.known[bag], task_seed(seed, turn)
            weights = 0.5 / np.where(positive, positive.mean(), 1 - positive.mean())
            if isinstance(self.classifier, str) and self.classifier == "tree":
                members.append(_Tree.fit(matrix, positive, weights, member_seed))
            else:
                members.append(_Classifier(fit_classifier(self.classifier, matrix, positive, member_seed, weights)))
            bags.append(rows.positions[bag].astype(np.int32))
        return BaggedModel(rows.encoder, tuple(members), tuple(bags), rows.notes)

    def fit(self, X: Any, y: Any = None, *, s: Any = None) -> Self:
        """Also leave `oob_scores_`: the final model's out-of-bag score of each row, or NaN for one in every bag."""
        super().fit(X, y, s=s)
        records = frame_records(as_frame(X), self._specs)
        rows = np.arange(len(records))
        parts = [self.model_.out_of_bag(records, rows[block]) for block in blocks(len(rows), 10_000)]
        self.oob_scores_ = np.concatenate(parts)
        return self

    def describe(self) -> list[str]:
        voted = (
            f"{self.rounds} classifiers voted, each trained on at most {_LARGEST_DRAW:,} known positives and its own "
            "random draw of unlabeled rows. No row was scored by a classifier that had drawn it."
        )
        return [voted, *self.model_.notes]


def _draw_bag(sample: TrainingSet, random: np.random.Generator) -> Ints:
    """Return the known positives, as many draws from the unlabeled rows, and up to as many confirmed negatives."""
    known, unlabeled, negative = map(np.flatnonzero, (sample.known, sample.unlabeled, sample.negative))
    size = int(np.clip(len(known), _SMALLEST_DRAW, _LARGEST_DRAW))
    # No more draws than there are rows, so that each row stays out of some bags.
    drawn = random.choice(unlabeled, min(size, len(unlabeled)))
    return np.concatenate([random.permutation(known)[:size], drawn, random.permutation(negative)[:size]])
