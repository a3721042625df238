"""What speaks for and against each variable having decided which positives became known."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit, xlogy

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import Progress
from gpu_desktop.features.codes import Variable, one_hot
from gpu_desktop.regression.logistic import balanced, fit_logistic
from gpu_desktop.regression.propensity import Factor, fit_product
from gpu_desktop.validation.measures import auc

_MOST_SUSPECTS = 10
_LEAST_UNEVENNESS = 1.5
_PENALTY = 4.0


@dataclass(frozen=True)
class Signs:
    variable: int
    states: tuple[int, ...]  # these hold rows that look positive, yet few known positives or none
    gain: float  # log-likelihood gained if the variable sets the chance of being found, not of being positive
    known: int  # how many known positives that rests on
    unexplained: float  # what that model leaves to chance, in nats for each known positive
    separation: float  # how well the other variables tell known rows apart in the corner, in standard errors
    implied_share: float  # of all rows, how many would then be positive
    corner_peak: float  # the known rate among the likeliest rows of the searched corner
    peak_lift: float  # how far the variable raises the known rate at the top of the list ...
    auc_lift: float  # ... and how far it improves the list as a whole


def known_rate(states: Ints, known: Mask, weights: Floats | None = None) -> Floats:
    """For each row, the smoothed share of known rows in its state. Other rows count by their `weights`."""
    weights = np.ones(len(known)) if weights is None else np.where(known, 1.0, weights)
    overall = known.sum() / weights.sum()
    return ((np.bincount(states, known) + overall / 2) / (np.bincount(states, weights) + 0.5))[states]


class SelectionTest:
    """Holds the model in which positives are found at random, and sets each suspect's own model against it.

    `thinning` says how many times as thinly the unlabeled rows were sampled as the known ones.
    """

    def __init__(
        self, codes: Ints, variables: tuple[Variable, ...], known: Mask, thinning: float, progress: Progress
    ) -> None:
        parts = [_as_numbers(states, variable) for states, variable in zip(codes.T, variables, strict=True)]
        matrix, self._owners = np.hstack(parts), np.repeat(np.arange(len(parts)), [part.shape[1] for part in parts])
        self._codes, self._matrix = codes, matrix - matrix.mean(axis=0)
        self._known, self._thinning, self._progress = known, thinning, progress
        self._weights = np.where(known, 1.0, thinning)
        self._whole = fit_logistic(self._matrix, known, balanced(known), _PENALTY)
        positive = Factor(self._matrix, self._whole.coefficients, self._whole.intercept + logit(known.mean()) + 1)
        found = Factor(self._matrix[:, :0], np.empty(0), -np.log(thinning))
        self._at_random = fit_product(positive, found, known, self._weights, progress).fit

    def suspects(self) -> list[int]:
        """Take turns between the variables that the model leans on most, and those most uneven on their own."""
        variables, known = np.unique(self._owners), self._known
        gaps = self._matrix[known].mean(axis=0) - self._matrix[~known].mean(axis=0)
        leaning = np.bincount(self._owners, gaps * self._whole.coefficients)[variables]
        uneven = np.array([_unevenness(self._codes[:, variable], known) for variable in variables])
        turns = np.argsort(-np.array([leaning, uneven]), kind="stable").T.ravel()
        return [int(variables[at]) for at in dict.fromkeys(turns) if uneven[at] >= _LEAST_UNEVENNESS][:_MOST_SUSPECTS]

    def signs_of(self, variable: int) -> Signs:
        known, weights, states = self._known, self._weights, self._codes[:, variable]
        own, others = self._matrix[:, self._owners == variable], self._matrix[:, self._owners != variable]
        rate = known_rate(states, known)
        # Other rows count as far as their state was searched, so that stand-ins for the variable earn nothing.
        fair = fit_logistic(others, known, balanced(known, rate**0.75), _PENALTY)
        clear = fair.held_out >= np.quantile(fair.held_out[known], 0.4)
        search = fit_logistic(own[clear], known[clear], weights[clear], 0.3)
        positive = Factor(others, fair.coefficients, fair.intercept)
        found = Factor(own, search.coefficients, search.intercept + 0.5)
        selected = fit_product(positive, found, known, weights, self._progress)
        surprise = -np.log(np.where(known, selected.known, 1 - selected.known))
        whole, without = self._whole.held_out, fit_logistic(others, known, balanced(known), _PENALTY).held_out
        return Signs(
            variable,
            _thin_states(states[clear], known[clear]),
            gain=selected.fit - self._at_random,
            known=int(known.sum()),
            unexplained=float(weights @ surprise / known.sum()),
            separation=_separation(fair.held_out, known, rate),
            implied_share=float(np.average(selected.positive, weights=weights)),
            corner_peak=self._peak_rate(fair.held_out + 2 * np.log(rate)),
            peak_lift=self._peak_rate(whole) - self._peak_rate(without),
            auc_lift=auc(whole[known], whole[~known]) - auc(without[known], without[~known]),
        )

    def _peak_rate(self, scores: Floats) -> float:
        """The highest share of known rows that any top part of the list surely has (Wilson's lower bound)."""
        hits, size = np.cumsum(self._known[np.argsort(-scores, kind="stable")]), np.arange(1, len(scores) + 1)
        rate = np.max((hits + 2 - 2 * np.sqrt(hits * (1 - hits / size) + 1)) / (size + 4))
        return float(rate / (rate + (1 - rate) * self._thinning))


def _as_numbers(states: Ints, variable: Variable) -> Floats:
    """A variable's columns in a linear model, scaled so that each kind of variable weighs about the same."""
    count = len(variable.states)
    if count == 2:
        return states[:, None].astype(np.float32)
    if not variable.ordered:
        return one_hot(states[:, None], [count]) * np.float32(np.sqrt(0.5))
    sizes = np.bincount(states)
    ranks = (np.cumsum(sizes) - sizes / 2)[states] / len(states)
    # The last state may stand for missing cells, so it gets a say of its own.
    return np.column_stack([ranks / (2 * ranks.std() + 1e-3), (states == count - 1) / 2]).astype(np.float32)


def _unevenness(states: Ints, known: Mask) -> float:
    """The log-likelihood that a known rate for each state gains over a single rate, less what chance gains."""
    sizes = np.bincount(states)
    hits, sizes = np.bincount(states, known)[sizes > 0], sizes[sizes > 0]

    def fit(hits: np.ndarray, sizes: Ints) -> float:
        return float((xlogy(hits, hits / sizes) + xlogy(sizes - hits, 1 - hits / sizes)).sum())

    return fit(hits, sizes) - fit(hits.sum(keepdims=True), sizes.sum(keepdims=True)) - (len(sizes) - 1) / 2


def _separation(scores: Floats, known: Mask, weights: Floats) -> float:
    """The Mann-Whitney statistic, with the other rows counting by their weights."""
    order, weights = np.argsort(scores, kind="stable"), np.where(known, 0, weights)
    wins = np.cumsum(weights[order])[known[order]].mean() / weights.sum()
    return float((wins - 0.5) / np.sqrt((1 / known.sum() + weights @ weights / weights.sum() ** 2) / 12))


def _thin_states(states: Ints, known: Mask) -> tuple[int, ...]:
    """The states whose known rate is under a third of the typical known row's, or else the one most short of it."""
    hits, sizes = np.bincount(states, known), np.bincount(states)
    due = sizes * (hits @ (hits / np.maximum(sizes, 1))) / hits.sum()
    return tuple(np.flatnonzero(3 * hits < due).tolist()) or (int(np.argmax(due - hits)),)
