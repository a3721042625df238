"""The list as it now stands, with the one estimate behind every figure that is shown or exported."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.revision import Revision
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.arrays import Ints
from gpu_desktop.estimates import evidence
from gpu_desktop.estimates.estimate import Estimate, estimate
from gpu_desktop.estimates.spot_checks import draw_spot_checks
from gpu_desktop.estimates.stopping import Stopping, stopping
from gpu_desktop.review.log import Mark, SpotChecks

OFF_THE_LIST = -1
STATUSES = ("unlabeled", "known", "negative", "confirmed", "rejected")
_OUTCOMES = {Mark.CONFIRMED: 1.0, Mark.REJECTED: 0.0, Mark.UNSURE: np.nan}


@dataclass(frozen=True, eq=False)
class Listing:
    """A *row* counts in the ranking's table, a *position* in the list. Confirmed and rejected rows are off it."""

    study: Study
    ranking: Ranking
    revision: Revision
    rows: Ints  # best first
    positions: Ints  # for each row
    estimate: Estimate

    @classmethod
    def of(cls, study: Study, ranking: Ranking, revision: Revision) -> Listing:
        settled = [row for row, mark in revision.marked if mark is not Mark.UNSURE]
        rows = ranking.rows[~np.isin(ranking.rows, settled)]
        rows = rows[np.argsort(-revision.scores[rows], kind="stable")]
        positions = np.full(len(ranking.table), OFF_THE_LIST)
        positions[rows] = np.arange(len(rows))
        marks = evidence.Marks(
            ranking.held_out[[row for row, _ in revision.marked]],
            revision.above,
            np.array([_OUTCOMES[mark] for _, mark in revision.marked]),
            np.array([study.review.by_row[row].route for row, _ in revision.marked], dtype=str),
        )
        counts = estimate(
            ranking.known_scores,
            ranking.scores,
            listed_scores=revision.scores[rows],
            marks=marks,
            negative_scores=ranking.held_out[ranking.negative_rows],
            own_share=study.own_share,
            informative=not (ranking.has_check("no-signal") or ranking.has_check("leak")),
            independence=ranking.assessment.independence if ranking.assessment else 1.0,
            seed=ranking.settings.seed,
        )
        return cls(study, ranking, revision, rows, positions, counts)

    @cached_property
    def stopping(self) -> Stopping:
        return stopping(self.estimate, self.study.recall_target)

    def with_decided(self) -> Ints:
        """Return the rows that the review has settled, in the order made, and then the list."""
        settled = [row for row, mark in self.revision.marked if mark is not Mark.UNSURE]
        return np.concatenate([np.array(settled, dtype=self.rows.dtype), self.rows])

    def all_rows(self) -> Ints:
        """Return known and decided rows too, best first."""
        return np.lexsort((self.positions, -self.revision.scores))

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
