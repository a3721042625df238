"""The learners that are blended. Each gives log-odds at even priors; `held_out` scores its rows as if unseen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.selection_signs import known_rate
from gpu_desktop.engines.auto.inputs import Inputs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.logistic import Logistic, balanced, fit_logistic

_LINEAR_PENALTY = 6.0
_KERNEL_PENALTY = 0.3
_LANDMARKS = 200
_BAG_SHARE = 0.7
_REFILL_ROUNDS = 6
_REFILL_PENALTY = 2.0


class Member(Protocol):
    @property
    def held_out(self) -> Floats: ...

    def score(self, inputs: Inputs) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Words:
    held_out: Floats

    def score(self, inputs: Inputs) -> Floats:
        return cast(Floats, inputs.words)


@dataclass(frozen=True, eq=False)
class Linear:
    line: Logistic

    @classmethod
    def fit(cls, inputs: Inputs, known: Mask, weights: Floats) -> Linear:
        return cls(fit_logistic(inputs.hinged, known, balanced(known, weights), _LINEAR_PENALTY))

    @classmethod
    def refill(
        cls, inputs: Inputs, sample: TrainingSet, states: Ints, start: Floats, progress: Progress
    ) -> tuple[Linear, Floats]:
        """Learn from all columns by EM, where the chance that a positive is known depends on its `states`.

        Likely positives outside the searched corner join the positives, so that the column which guided the search
        keeps whatever it really says about the class. Also returns each row's chance of being such a positive.
        """
        odds, known = start, sample.known
        for _ in range(_REFILL_ROUNDS):
            progress.check()
            positive = expit(odds)
            found = np.minimum(known_rate(states, known, positive), 0.95)
            hidden = positive * (1 - found) / (1 - positive * found) * sample.unlabeled
            line = fit_logistic(inputs.hinged, hidden + known, np.ones(len(known)), _REFILL_PENALTY)
            odds = line.held_out
        return cls(line), hidden

    @property
    def held_out(self) -> Floats:
        return self.line.held_out

    def score(self, inputs: Inputs) -> Floats:
        return self.line(inputs.hinged)


@dataclass(frozen=True, eq=False)
class Kernel:
    """Logistic regression on a row's likeness to some landmark rows, with telling columns counting for more."""

    stretch: Floats
    landmarks: Floats
    coefficients: Floats
    intercept: float
    held_out: Floats

    @classmethod
    def fit(
        cls,
        inputs: Inputs,
        known: Mask,
        choices: list[Floats],
        guide: Linear,
        random: np.random.Generator,
        progress: Progress,
    ) -> Kernel:
        """Fit once for each choice of weights and take the mean. A column is as telling as `guide` found it."""
        choices = [balanced(known, weights) for weights in choices]
        weights = choices[0]
        variances = inputs.matrix.var(axis=0, dtype=np.float64) + 1e-12
        columns, owners = np.unique(inputs.owners, return_inverse=True)
        effects = np.bincount(
            np.searchsorted(columns, inputs.hinged_owners), guide.line.coefficients**2 * inputs.hinged.var(axis=0)
        )
        relevance = effects / np.bincount(owners, variances)
        stretch = (relevance / (relevance.mean() + 1e-12) + 0.1)[owners] ** 0.25
        stretch /= np.sqrt(2 * variances @ stretch**2 + 1e-6)
        points = inputs.matrix * stretch
        # Drawn by weight, or rare positives would have no landmark near them.
        landmarks = points[_draw(weights + weights.mean(), _LANDMARKS, random)]
        values, vectors = np.linalg.eigh(_likeness(landmarks, landmarks))
        whitening = vectors[:, values > 1e-4] / np.sqrt(values[values > 1e-4])
        features = _likeness(points.astype(np.float32), landmarks.astype(np.float32)) @ whitening.astype(np.float32)
        lines = [fit_logistic(features, known, choice, _KERNEL_PENALTY) for choice in progress.over(choices)]
        return cls(
            stretch.astype(np.float32),
            landmarks.astype(np.float32),
            (whitening @ np.mean([line.coefficients for line in lines], axis=0)).astype(np.float32),
            float(np.mean([line.intercept for line in lines])),
            np.mean([line.held_out for line in lines], axis=0),
        )

    def score(self, inputs: Inputs) -> Floats:
        return _likeness(inputs.matrix * self.stretch, self.landmarks) @ self.coefficients + self.intercept


@dataclass(frozen=True)
class Growth:
    """How a forest's trees are grown."""

    splitter: str  # "random" cuts give a smooth surface; the "best" ones follow sharp edges
    others_to_a_known: int
    tried_share: float  # of the columns, at each split


SMOOTH, SHARP = Growth("random", 2, 0.3), Growth("best", 1, 0.1)


@dataclass(frozen=True, eq=False)
class Forest:
    """Deep trees, each grown on most known positives and a fresh draw of the other rows."""

    trees: tuple[Any, ...]
    even: float  # the log-odds of a vote that says nothing
    held_out: Floats

    @classmethod
    def fit(
        cls,
        inputs: Inputs,
        known: Mask,
        weights: Floats,
        growth: Growth,
        count: int,
        random: np.random.Generator,
        progress: Progress,
    ) -> Forest:
        positives, others = np.flatnonzero(known), np.flatnonzero(~known)
        weights = weights[others]
        bag_positives = int(np.clip(_BAG_SHARE * len(positives), 1, 1500))
        affordable = _BAG_SHARE * weights.sum() / np.quantile(weights, 0.9)
        bag_others = (
            int(min(affordable, _BAG_SHARE * len(others), max(growth.others_to_a_known * bag_positives, 10))) + 1
        )
        even = float(np.log(bag_positives / bag_others))
        width = inputs.matrix.shape[1]
        tried = round(max(growth.tried_share * width, np.sqrt(width)))
        state = np.random.RandomState(random.integers(2**31))
        trees, votes, voters = [], np.zeros(len(known)), np.zeros(len(known))
        for _ in range(count):
            progress.check()
            bag = np.concatenate(
                [random.permutation(positives)[:bag_positives], others[_draw(weights, bag_others, random)]]
            )
            tree = DecisionTreeRegressor(splitter=growth.splitter, max_features=tried, random_state=state)
            with config_context(skip_parameter_validation=True):  # the checks cost more than a small tree
                trees.append(tree.fit(inputs.matrix[bag], known[bag].astype(float), check_input=False))
            unseen = np.ones(len(known))
            unseen[bag] = 0
            votes += unseen * tree.predict(inputs.matrix, check_input=False)
            voters += unseen
        return cls(tuple(trees), even, _vote_odds((votes + 1e-9 * expit(even)) / (voters + 1e-9)) - even)

    def score(self, inputs: Inputs) -> Floats:
        votes = np.zeros(len(inputs.matrix))
        for tree in self.trees:
            votes += tree.predict(inputs.matrix, check_input=False)
        return _vote_odds(votes / len(self.trees)) - self.even


def _vote_odds(share: Floats) -> Floats:
    return np.log((share + 0.05) / (1.05 - share))


def _draw(weights: Floats, count: int, random: np.random.Generator) -> Ints:
    """Draw up to `count` positions by weight, without replacement."""
    if count >= len(weights):
        return np.arange(len(weights))
    return np.sort(np.argpartition(random.exponential(size=len(weights)) / weights, count)[:count])


def _likeness(points: Floats, landmarks: Floats) -> Floats:
    exponents = points @ (2 * landmarks.T)
    exponents -= np.einsum("ij,ij->i", points, points)[:, None]
    exponents -= np.einsum("ij,ij->i", landmarks, landmarks)
    return np.exp(exponents, out=exponents)
