"""Finding a variable that decided which positives became known, rather than which rows are positive.

Among rows that the other variables call clearly positive, the share that is known should be the same in every state
of a variable. Where it is not, either the variable is needed to tell positives from look-alikes, or it steered the
search. No table can prove which. It counts as steering when the other variables still tell known rows from the rest
inside the corner that was searched, and when no sign of steering is left without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax, xlogy

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.densities.screening import telling_variables
from gpu_desktop.features.codes import one_hot
from gpu_desktop.statistics.logistic import balanced, fit_logistic

_MOST_KNOWN = 2000
_MOST_OTHERS = 6000
_MOST_VARIABLES = 70
_MOST_STATES = 600
_MOST_SUSPECTS = 6
_PENALTY = 4.0
FEWEST_TO_JUDGE = 8
_WORTH_ASKING = 0.7
_EXHAUSTED = 0.9
_BEYOND_DOUBT = 200.0  # an unevenness past which more says nothing


@dataclass(frozen=True)
class LabelBias:
    variable: int
    states: tuple[int, ...]  # these hold rows that look positive, yet few known positives or none
    strength: float  # from 0 to 1: the belief that this variable steered the labels
    share: float  # its part in a correction; rival explanations split one between them


@dataclass(frozen=True)
class _Signs:
    """What speaks for and against one variable."""

    variable: int
    states: tuple[int, ...]
    unevenness: float  # log-likelihood gained, among clear positives, by a known rate for each state
    separation: float  # AUC of the other variables inside the corner
    peak: float  # the known rate at the top of the list ...
    peak_without: float  # ... and of the list made without the variable

    def log_odds(self, rivalry: float) -> float:
        """Weigh the signs. `rivalry` is another variable's unevenness over this one's, at most 1.

        The weights were set on tables with simulated labels, random and steered; docs/benchmarks.md names them.
        """
        return (
            -5.6
            + 2.1 * min(np.log1p(self.unevenness), 3.5)
            + 11 * (min(self.separation, 0.8) - 0.7)
            + 4.2 * (min(self.peak, 0.6) - 0.35)
            + 3 * (self.peak - self.peak_without)
            - rivalry * (4.2 + 30 * max(self.peak_without - 0.35, 0))
        )


def find_label_bias(
    codes: Ints,
    cardinalities: Sequence[int],
    ordered: Sequence[bool],
    known: Mask,
    seed: int = 0,
    progress: Progress = UNWATCHED,
    thinning: float = 1.0,
) -> list[LabelBias]:
    """Return the variables worth asking the user about, likeliest first. Rows not `known` are unlabeled."""
    suspects = weigh_suspects(codes, cardinalities, ordered, known, seed, progress, thinning)
    return [suspect for suspect in suspects if suspect.strength >= _WORTH_ASKING]


def weigh_suspects(
    codes: Ints,
    cardinalities: Sequence[int],
    ordered: Sequence[bool],
    known: Mask,
    seed: int,
    progress: Progress,
    thinning: float = 1.0,
) -> list[LabelBias]:
    """Return every variable that shows any sign of having steered the labels, likeliest first.

    If the rows are a sample, `thinning` says how many times as thinly the unlabeled ones were drawn as the known.
    """
    signs = _gather_signs(codes, cardinalities, ordered, known, seed, progress, thinning)
    if not signs:
        return []
    rivals = [max((other.unevenness for other in signs if other is not sign), default=0.0) for sign in signs]
    odds = np.array(
        [
            sign.log_odds(min(rival / min(sign.unevenness, _BEYOND_DOUBT), 1))
            for sign, rival in zip(signs, rivals, strict=True)
        ]
    )
    shares = expit(odds.max()) * softmax(2 * odds)
    suspects = []
    for at in np.argsort(-odds, kind="stable"):
        sign = signs[at]
        # Where a corner has no hidden positives left, a rival only leaves it open which variable to blame.
        exhausted = sign.peak > _EXHAUSTED and sign.unevenness > rivals[at] / 2
        strength = expit(sign.log_odds(0) if exhausted else odds[at])
        suspects.append(LabelBias(sign.variable, sign.states, float(strength), float(shares[at])))
    return suspects


def known_rate(states: Ints, known: Mask, weights: Floats | None = None) -> Floats:
    """For each row, the smoothed share of known rows in its state. Other rows count by their `weights`."""
    weights = np.ones(len(known)) if weights is None else np.where(known, 1.0, weights)
    overall = known.sum() / weights.sum()
    return ((np.bincount(states, known) + overall / 2) / (np.bincount(states, weights) + 0.5))[states]


def _gather_signs(
    codes: Ints,
    cardinalities: Sequence[int],
    ordered: Sequence[bool],
    known: Mask,
    seed: int,
    progress: Progress,
    thinning: float,
) -> list[_Signs]:
    if min(known.sum(), (~known).sum()) < FEWEST_TO_JUDGE:
        return []
    random = np.random.default_rng(seed)
    sides = (np.flatnonzero(known), _MOST_KNOWN), (np.flatnonzero(~known), _MOST_OTHERS)
    rows = np.concatenate([random.permutation(side)[:most] for side, most in sides])
    rows = random.permutation(rows)  # tied scores must not fall in the order of the labels
    thinning *= ((~known).sum() / (~known[rows]).sum()) / (known.sum() / known[rows].sum())
    codes, known = codes[rows], known[rows]
    kept = telling_variables(codes, cardinalities, known, _MOST_VARIABLES, _MOST_STATES)
    parts = [_as_numbers(codes[:, variable], cardinalities[variable], ordered[variable]) for variable in kept]
    matrix, owners = np.hstack(parts), np.repeat(kept, [part.shape[1] for part in parts])

    whole = fit_logistic(matrix, known, balanced(known), _PENALTY)
    gaps = (matrix[known].mean(axis=0) - matrix[~known].mean(axis=0)) * whole.coefficients
    suspects = np.array(kept)[np.argsort(-np.bincount(owners, gaps)[kept], kind="stable")[:_MOST_SUSPECTS]]
    signs = []
    for variable in suspects.tolist():
        progress.check()
        states, others = codes[:, variable], matrix[:, owners != variable]
        if not others.shape[1] or _unevenness(states, known) < 1.5:
            continue
        rate = known_rate(states, known)
        # Other rows count as far as their state was searched, so that stand-ins for the variable earn nothing.
        fair = fit_logistic(others, known, balanced(known, rate**0.75), _PENALTY).held_out
        clear = fair >= np.quantile(fair[known], 0.4)
        unevenness = _unevenness(states[clear], known[clear])
        if unevenness < 2:
            continue
        plain = fit_logistic(others, known, balanced(known), _PENALTY).held_out
        peaks = _peak_rate(whole.held_out, known, thinning), _peak_rate(plain, known, thinning)
        thin = _thin_states(states[clear], known[clear])
        signs.append(_Signs(variable, thin, unevenness, _weighted_auc(fair, known, rate), *peaks))
    return signs


def _as_numbers(states: Ints, count: int, ordered: bool) -> Floats:
    """A variable's columns in a linear model, scaled so that each kind of variable weighs about the same."""
    if count == 2:
        return states[:, None].astype(np.float32)
    if not ordered:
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


def _thin_states(states: Ints, known: Mask) -> tuple[int, ...]:
    """The states whose known rate is under a third of the typical known row's, or else the one most short of it."""
    hits, sizes = np.bincount(states, known), np.bincount(states)
    due = sizes * (hits @ (hits / np.maximum(sizes, 1))) / hits.sum()
    return tuple(np.flatnonzero(3 * hits < due).tolist()) or (int(np.argmax(due - hits)),)


def _weighted_auc(scores: Floats, known: Mask, weights: Floats) -> float:
    order = np.argsort(scores, kind="stable")
    below = np.cumsum(np.where(known, 0, weights)[order])
    return float(below[known[order]].mean() / below[-1])


def _peak_rate(scores: Floats, known: Mask, thinning: float) -> float:
    """The highest share of known rows that any top part of the list surely has (Wilson's lower bound)."""
    hits, size = np.cumsum(known[np.argsort(-scores, kind="stable")]), np.arange(1, len(known) + 1)
    rate = np.max((hits + 2 - 2 * np.sqrt(hits * (1 - hits / size) + 1)) / (size + 4))
    return float(rate / (rate + (1 - rate) * thinning))
