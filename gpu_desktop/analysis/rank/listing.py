"""The list as it now stands, with the one estimate behind every figure that is shown or exported."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.revision import Revision
from gpu_desktop.analysis.study import Order, Study
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.estimates import evidence
from gpu_desktop.estimates.estimate import Count, Estimate, Range, estimate
from gpu_desktop.estimates.spot_checks import draw_spot_checks
from gpu_desktop.estimates.stopping import Stopping, stopping
from gpu_desktop.review.log import Mark, Review, Route, SpotChecks

OFF_THE_LIST = -1
STATUSES = ("unlabeled", "known", "negative", "confirmed", "rejected")
_OUTCOMES = {Mark.CONFIRMED: 1.0, Mark.REJECTED: 0.0, Mark.UNSURE: np.nan}


@dataclass(frozen=True)
class Expected:
    rows: int
    finds: Count
    amount: Range | None  # None without an Amount column


@dataclass(frozen=True, eq=False)
class Listing:
    """A *row* counts in the ranking's table, a *position* in the list. Confirmed and rejected rows are off it."""

    study: Study
    ranking: Ranking
    revision: Revision
    rows: Ints  # best first: by score, or by chance times amount
    positions: Ints  # for each row
    estimate: Estimate

    @classmethod
    def of(cls, study: Study, ranking: Ranking, revision: Revision) -> Listing:
        rows, counts = _by_score(study, ranking, revision, len(revision.marked))
        if study.order == Order.VALUE and ranking.amounts is not None:
            # A frozen order goes by the chances of the moment when it was frozen.
            frozen = revision.learned < len(revision.marked)
            ranked, then = _by_score(study, ranking, revision, revision.learned) if frozen else (rows, counts)
            order = np.argsort(-(_by_row(then.probabilities, ranked, ranking) * ranking.amounts)[rows], kind="stable")
            rows, counts = rows[order], counts.reordered(order)
        positions = np.full(len(ranking.table), OFF_THE_LIST)
        positions[rows] = np.arange(len(rows))
        return cls(study, ranking, revision, rows, positions, counts)

    @property
    def amounts(self) -> Floats | None:
        """For each row, NaN where it is missing; None without an Amount column."""
        return self.ranking.amounts

    @property
    def by_value(self) -> bool:
        return self.study.order == Order.VALUE and self.amounts is not None

    @cached_property
    def chances(self) -> Floats:
        """For each row; NaN off the list."""
        return _by_row(self.estimate.probabilities, self.rows, self.ranking)

    @cached_property
    def values(self) -> Floats | None:
        """For each row, its chance times its amount."""
        return None if self.amounts is None else self.chances * self.amounts

    def expected(self, rows: Ints) -> Expected:
        """What to expect among any rows. Those off the list are left out."""
        positions = np.sort(self.positions[rows])
        positions = positions[positions != OFF_THE_LIST]
        amount = None if self.amounts is None else self.estimate.total(self.amounts[self.rows[positions]], positions)
        return Expected(len(positions), self.estimate.count(positions), amount)

    @cached_property
    def stopping(self) -> Stopping:
        return stopping(self.estimate, self.study.recall_target)

    def before_review(self) -> Listing:
        first = Revision((), 0, self.ranking.held_out, np.empty(0, dtype=np.int64))
        return Listing.of(replace(self.study, review=Review(), frozen_at=None), self.ranking, first)

    def with_decided(self) -> Ints:
        """Return the rows that the review has settled, in the order made, and then the list."""
        settled = [row for row, mark in self.revision.marked if mark is not Mark.UNSURE]
        return np.concatenate([np.array(settled, dtype=self.rows.dtype), self.rows])

    def all_rows(self) -> Ints:
        """Return known and decided rows too, best first."""
        if not self.by_value or self.amounts is None:
            return np.lexsort((self.positions, -self.revision.scores))
        real = np.isin(self.statuses(), (STATUSES.index("known"), STATUSES.index("confirmed")))
        return np.lexsort(
            (self.positions, -np.where(self.positions == OFF_THE_LIST, real, self.chances) * self.amounts)
        )

    def statuses(self) -> Ints:
        """Return, for each row, its place in STATUSES."""
        statuses = np.zeros(len(self.positions), dtype=np.int8)
        statuses[self.ranking.known_rows], statuses[self.ranking.negative_rows] = 1, 2
        for row, mark in self.revision.marked:
            statuses[row] = 0 if mark is Mark.UNSURE else STATUSES.index(mark)
        return statuses

    def spot_checks(self, size: int, top: int | None = None) -> SpotChecks:
        """Draw the rows that best settle the total, or with `top` a plain random sample of so many leading rows."""
        unsure = self.positions[[row for row, mark in self.revision.marked if mark is Mark.UNSURE]]
        drawn = draw_spot_checks(self.estimate, size, self.ranking.settings.seed, top, unsure if top is None else ())
        return SpotChecks(tuple(self.rows[drawn.positions].tolist()), tuple(drawn.chances.tolist()), top)

    def name(self, row: int) -> str:
        column = self.ranking.dataset.id_column
        return (self.ranking.table.column(column).cell(row) if column else "") or f"Row {row + 1:,}"

    def chance(self, row: int) -> float | None:
        position = self.positions[row]
        return None if position == OFF_THE_LIST else float(self.estimate.probabilities[position])

    def reasons(self, row: int) -> tuple[Reason, ...] | None:
        """None for a row too far down to have been explained."""
        return self.revision.reasons.get(row, self.ranking.reasons.get(row))


def _by_score(study: Study, ranking: Ranking, revision: Revision, marks: int) -> tuple[Ints, Estimate]:
    """Return the list in the order of its scores, and its estimate from the first so many marks."""
    marked = np.array([row for row, _ in revision.marked[:marks]], dtype=np.int64)
    outcomes = np.array([_OUTCOMES[mark] for _, mark in revision.marked[:marks]])
    routes = np.array([study.review.by_row[row].route for row in marked.tolist()], dtype=str)
    if study.order == Order.VALUE and ranking.amounts is not None:  # a file need not say how its rows came up
        routes = np.where(routes == Route.UNKNOWN, Route.BY_VALUE, routes)
    rows = ranking.rows[~np.isin(ranking.rows, marked[~np.isnan(outcomes)])]
    order = np.argsort(-revision.scores[rows], kind="stable")
    rows, top = rows[order], max(50, len(rows) // 50)
    return rows, estimate(
        ranking.known_scores,
        ranking.scores,
        listed_scores=revision.scores[rows],
        marks=evidence.Marks(ranking.held_out[marked], revision.above[:marks], outcomes, routes),
        negative_scores=ranking.held_out[ranking.negative_rows],
        own_share=study.own_share,
        informative=not (ranking.has_check("no-signal") or ranking.has_check("leak")),
        independence=ranking.assessment.independence if ranking.assessment else 1.0,
        turnover=float((order[:top] >= top).sum() / top),
        covariates=ranking.covariates.take(np.concatenate([marked, rows])),
        seed=ranking.settings.seed,
    )


def _by_row(values: Floats, rows: Ints, ranking: Ranking) -> Floats:
    spread = np.full(len(ranking.table), np.nan)
    spread[rows] = values
    return spread
