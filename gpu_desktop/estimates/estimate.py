"""The one estimate of how many listed rows are real, and where. Every count, chance and range comes from it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.estimates.covariates import BANDS, Covariates
from gpu_desktop.estimates.curve import make_prior, places_of, unsettled
from gpu_desktop.estimates.evidence import NO_MARKS, Evidence, Marks, Tally, place_marks
from gpu_desktop.estimates.posterior import draw_curves
from gpu_desktop.review.log import Route

RANGE = (0.05, 0.95)
ENOUGH_MARKS = 10  # from here on, the counts rest mainly on the review
_MOST_PICKED = 10  # all rows picked by hand together weigh no more than so many marks
_SUBSET_OFFSET = 0.7  # how far, in log odds, the rows of a filter may differ from others of their score
_SETTLING = 100  # after so many marks, each further one changes the order less
_DRAWN_SINGLY = 30  # the largest amounts of a sum, for which the normal law is no guide


class Basis(StrEnum):
    ASSUMPTION = "assumption"
    REVIEW = "review"


class Gap(StrEnum):
    """What the review so far leaves open."""

    ONLY_CONFIRMATIONS = "only-confirmations"
    MANY_UNSURE = "many-unsure"
    MOSTLY_SEARCHED = "mostly-searched"
    FAR_END_UNCHECKED = "far-end-unchecked"


@dataclass(frozen=True)
class Count:
    estimate: int
    low: int
    high: int

    def __str__(self) -> str:
        if self.low == self.high:
            return f"about {self.estimate:,}"
        return f"about {self.estimate:,} ({self.low:,} to {self.high:,})"


@dataclass(frozen=True)
class Range:
    estimate: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Estimate:
    """A *position* counts in the list as it is ordered. An estimate is a sum of `probabilities`; ranges are 90%."""

    scores: Floats  # of the listed rows, best first, however the list is ordered
    by_score: Floats  # the chance at each of `scores`
    probabilities: Floats  # for each position
    cells: Ints  # for each position; the rows of a cell are alike in score and amount
    cell_chances: Floats  # draws from the posterior, by cells
    covariates: Covariates  # for each position
    edges: Ints  # stretch i holds the positions from edges[i] up to edges[i + 1]
    evidence: Evidence
    informative: bool
    own_share: float | None
    seed: int

    @property
    def tally(self) -> Tally:
        return self.evidence.tally

    @property
    def fair_marks(self) -> int:
        return int(self.evidence.fair.sum())

    @property
    def basis(self) -> Basis:
        return Basis.REVIEW if self.fair_marks >= ENOUGH_MARKS else Basis.ASSUMPTION

    @property
    def can_promise(self) -> bool:
        return self.informative or self.basis is Basis.REVIEW

    @property
    def hidden(self) -> Count:
        return self.hits(len(self.scores))

    @property
    def share(self) -> float:
        """Of positives among the listed rows, which is what picking blindly would give."""
        return float(self._cumulative[-1]) / max(len(self.scores), 1)

    @property
    def first_share(self) -> float:
        """Of positives among the rows that were unlabeled before the review."""
        tally = self.tally
        return float(tally.confirmed + self._cumulative[-1]) / (tally.confirmed + tally.rejected + len(self.scores))

    @property
    def gaps(self) -> tuple[Gap, ...]:
        evidence, tally = self.evidence, self.tally
        far = evidence.fair & ~evidence.in_turn & (evidence.route != Route.BY_VALUE)
        found = {
            Gap.ONLY_CONFIRMATIONS: evidence.selective.any(),
            Gap.MANY_UNSURE: tally.unsure >= max(3, len(evidence.outcome) / 5),
            Gap.MOSTLY_SEARCHED: (evidence.route == Route.SEARCH).sum() > len(evidence.route) / 2,
            Gap.FAR_END_UNCHECKED: self.basis is Basis.REVIEW
            and far.sum() < ENOUGH_MARKS
            and len(self.scores) > len(evidence.outcome),
        }
        return tuple(gap for gap, present in found.items() if present)

    def probability_of(self, scores: Floats) -> Floats:
        """The chance of rows from elsewhere with these scores."""
        if not len(self.scores):
            return np.full(len(scores), self.first_share)
        return np.interp(scores, self.scores[::-1], self.by_score[::-1])

    def hits(self, k: int) -> Count:
        """The real positives among the top `k`."""
        return Count(*(round(float(curve)) for curve in self.hit_curve(k)))

    def hit_curve(self, ks: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The estimate, low and high of the real positives among the top `k`, for each of `ks`."""
        tops = np.minimum(ks, len(self.scores))
        expected = self._cumulative[tops]
        low, high = (np.interp(tops, self.edges, bound) for bound in self._bounds)
        return expected, np.minimum(low, expected), np.maximum(high, expected)

    def recall(self, k: int) -> Range:
        """The share of the listed positives that the top `k` hold."""
        k = min(k, len(self.scores))
        found = self.found[self.found[:, -1] > 0]
        if not len(found) or not self._cumulative[-1]:
            return Range(*[k / len(self.scores) if len(self.scores) else 1.0] * 3)
        low, high = np.quantile(found / found[:, -1:], RANGE, axis=0)
        share = self._cumulative[k] / self._cumulative[-1]
        return _around(share, float(np.interp(k, self.edges, low)), float(np.interp(k, self.edges, high)))

    def count(self, positions: Ints) -> Count:
        """The real positives among any listed rows."""
        if not len(positions) or positions.max() == len(positions) - 1:
            return self.hits(len(positions))
        total = self.total(np.ones(len(positions)), positions)
        return Count(round(total.estimate), round(total.low), min(round(total.high), self.hidden.high))

    def total(self, amounts: Floats, positions: Ints) -> Range:
        """The sum of `amounts`, one for each of `positions`, over the real positives. A missing one counts as 0."""
        amounts, random = np.nan_to_num(amounts), np.random.default_rng(self.seed)
        if not amounts.any():
            return Range(0.0, 0.0, 0.0)
        spread = np.hypot(_SUBSET_OFFSET, self.covariates.take(positions).mean_spread())
        offsets = spread * (1 - len(positions) / len(self.scores)) * random.standard_normal((len(self.cell_chances), 1))
        used = np.flatnonzero(np.bincount(self.cells[positions]))
        cells, chances = np.searchsorted(used, self.cells[positions]), _shifted(self.cell_chances[:, used], offsets)

        singly = np.zeros(len(amounts), dtype=bool)
        singly[np.argpartition(-np.abs(amounts), min(_DRAWN_SINGLY, len(amounts) - 1))[:_DRAWN_SINGLY]] = True
        draws = (random.random((len(chances), singly.sum())) < chances[:, cells[singly]]) @ amounts[singly]
        rows, sums, squares = (np.bincount(cells[~singly], amounts[~singly] ** n, len(used)) for n in range(3))
        real, rows = random.binomial(rows.astype(int), chances), rows.clip(1)
        # Which of a cell's rows are the real ones is a sample without replacement.
        variance = (real * (rows - real)) @ ((squares - sums**2 / rows).clip(0) / (rows * (rows - 1).clip(1)))
        draws += real @ (sums / rows) + np.sqrt(variance) * random.standard_normal(len(real))
        draws = draws.clip(amounts[amounts < 0].sum(), amounts[amounts > 0].sum())
        return _around(float(amounts @ self.probabilities[positions]), *np.quantile(draws, RANGE))

    def reordered(self, order: Ints) -> Estimate:
        """The same estimate, for a list that has our positions in this order."""
        cells, covariates = self.cells[order], self.covariates.take(order)
        return replace(self, probabilities=self.probabilities[order], cells=cells, covariates=covariates)

    @cached_property
    def curves(self) -> Floats:
        """Draws from the posterior, by stretches."""
        return _along(self.cell_chances, self.cells, self.edges)

    @cached_property
    def found(self) -> Ints:
        """For each curve, a draw of the real positives above each of `edges`."""
        random = np.random.default_rng(self.seed)
        offsets = self.covariates.offsets(self.edges, len(self.curves), random)
        real = random.binomial(np.diff(self.edges), _shifted(self.curves, offsets))
        return np.pad(real.cumsum(axis=1), ((0, 0), (1, 0)))

    @cached_property
    def _bounds(self) -> Floats:
        # The total is drawn by cells, so that its range is the same in any order.
        whole = np.random.default_rng(self.seed).binomial(np.bincount(self.cells), self.cell_chances).sum(axis=1)
        ends = np.quantile(whole, RANGE)[:, None]
        return np.hstack([np.minimum(np.quantile(self.found[:, :-1], RANGE, axis=0), ends), ends])

    @cached_property
    def _cumulative(self) -> Floats:
        return np.append(0, self.probabilities.cumsum())


def estimate(
    known_scores: Floats,
    unlabeled_scores: Floats,
    *,
    listed_scores: Floats | None = None,
    marks: Marks = NO_MARKS,
    negative_scores: ArrayLike = (),
    own_share: float | None = None,
    informative: bool = True,
    independence: float = 1.0,
    turnover: float = 0.0,
    covariates: Covariates | None = None,
    seed: int = 0,
) -> Estimate:
    """Known, unlabeled and negative scores are the first list's; `listed_scores` are today's, best first.

    `own_share` is the user's figure for the rows that were unlabeled at first. Where the list shows no signal, or a
    leak, it is not `informative`: only marks can then tell its top from its end. Known positives that come in clumps
    say as much as `independence` times their number would. `covariates` are of the marked rows, then the listed ones.
    `turnover` is the share of the list's top that learning from the marks has brought there.
    """
    if own_share is not None and not 0 <= own_share <= 1:
        raise InputError(f"The hidden share must be from 0 to 1 (0.1 for a tenth of the rows), not {own_share:g}.")
    ascending = np.sort(unlabeled_scores)
    scores = ascending[::-1] if listed_scores is None else listed_scores
    prior = make_prior(known_scores, ascending, own_share, independence * informative)
    evidence = place_marks(marks, ascending)
    decided = ~np.isnan(evidence.outcome)
    covariates = covariates or Covariates(np.zeros(len(decided) + len(scores), np.int8))
    marked, listed = covariates.take(slice(len(decided))), covariates.take(slice(len(decided), None))
    counted = _count_marks(evidence, marked, listed, places_of(np.asarray(negative_scores), ascending), prior.edges)
    curves, by_band = draw_curves(prior, *counted, random := np.random.default_rng(seed))
    doubt = turnover * np.sqrt(_SETTLING / max(decided.sum(), _SETTLING))
    curves = unsettled(curves, prior.edges, doubt, int((evidence.fair & ~evidence.in_turn).sum()), random)

    edges = prior.edges - np.searchsorted(np.sort(evidence.places[decided]), prior.edges)
    keys = np.repeat(BANDS * np.arange(len(edges) - 1), np.diff(edges)) + listed.bands
    used, edges = np.flatnonzero(np.bincount(keys)), np.unique(edges)
    cells, chances = np.searchsorted(used, keys), _shifted(curves[:, used // BANDS], by_band[:, used % BANDS])
    flat = not informative and evidence.fair.sum() < ENOUGH_MARKS
    by_score = _probabilities(_along(chances, cells, edges), edges, np.zeros(len(scores)) if flat else scores)
    if own_share is not None and not decided.any():
        by_score = _rescaled(by_score, own_share)
    probabilities = by_score
    # Reading by value meets large amounts first, so what the marks say of those must show in the rows' chances.
    if len(scores) and not flat and (evidence.route[decided] == Route.BY_VALUE).any():
        effects = np.median(by_band, axis=0)[listed.bands]
        probabilities = _rescaled(_shifted(by_score, effects - effects.mean()), by_score.mean())
    return Estimate(
        scores, by_score, probabilities, cells, chances, listed, edges, evidence, informative, own_share, seed
    )


def _count_marks(
    evidence: Evidence, marked: Covariates, listed: Covariates, negatives: Floats, edges: Ints
) -> tuple[Floats, Floats]:
    """Count the hits and the misses: by whether they were picked by hand, by band and by stretch."""
    fair, weights = np.flatnonzero(evidence.fair), np.ones(len(evidence.outcome))
    weights[fair] = marked.take(fair).weights(listed, (evidence.outcome[fair].sum() + 0.5) / (len(fair) + 1))
    keys, bins = (evidence.picked, marked.bands, evidence.places), (np.arange(3), np.arange(BANDS + 1), edges)
    hits, misses = (np.histogramdd(keys, bins, weights=weights * (evidence.outcome == real))[0] for real in (1, 0))
    misses[1, 0] += np.histogram(negatives, edges)[0]  # rows known to be negative were picked for their answer too
    weight = _MOST_PICKED / (_MOST_PICKED + hits[1].sum() + misses[1].sum())
    hits[1] *= weight
    misses[1] *= weight
    return hits, misses


def _along(chances: Floats, cells: Ints, edges: Ints) -> Floats:
    """Turn chances by cells into chances by stretches."""
    sizes = np.diff(edges)
    stretches = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.bincount(cells * len(sizes) + stretches, minlength=chances.shape[1] * len(sizes))
    return (chances @ rows.reshape(chances.shape[1], len(sizes)) / sizes).clip(0, 1)


def _shifted(chances: Floats, log_odds: Floats) -> Floats:
    return expit(logit(chances) + log_odds)


def _probabilities(curves: Floats, edges: Ints, scores: Floats) -> Floats:
    """Chances that fall along the list, are equal for equal scores, and sum to the median count in each top."""
    if not len(scores):
        return np.empty(0)
    sizes = np.diff(edges)
    medians = np.median((curves * sizes).cumsum(axis=1), axis=0)
    steps = isotonic_regression(np.diff(medians, prepend=0) / sizes, weights=sizes, increasing=False).x
    smooth = np.exp(np.interp(np.arange(len(scores)) + 0.5, edges[:-1] + sizes / 2, np.log(steps.clip(1e-12))))
    ties = np.append(0, np.cumsum(scores[1:] != scores[:-1]))
    return _rescaled((np.bincount(ties, smooth) / np.bincount(ties))[ties], medians[-1] / len(scores))


def _rescaled(chances: Floats, mean: float) -> Floats:
    """Give chances this mean, without letting any pass 1."""
    if mean <= chances.mean():
        return chances * (mean / chances.mean())
    return 1 - (1 - chances) * ((1 - mean) / (1 - chances.mean()))


def _around(estimate: float, low: float, high: float) -> Range:
    return Range(float(estimate), float(min(low, estimate)), float(max(high, estimate)))
