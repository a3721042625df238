"""Between the Candidates tab and the core: marks go into the review, and the list that follows comes back."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.verdict import review_budget
from gpu_desktop.base.arrays import Ints
from gpu_desktop.estimates.spot_checks import draw_spot_checks
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.review.log import Action, Decision, Mark, Review, Route, SpotChecks, now

MOST_MARKED_AT_ONCE = 2000


class ListController(QObject):
    listed = Signal()  # a new list, or a new order or estimate for it
    marked = Signal()  # decisions changed
    revisited = Signal(int)  # a row that undo or redo changed
    audit_drawn = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.listing: Listing | None = None
        self._asked: object = None
        self._typed: Action | None = None  # the note that is being typed

    @property
    def is_ready(self) -> bool:
        """Whether the list shown is of the session's ranking, so that a mark lands on the right record."""
        return self.listing is not None and self.session.is_open and self.listing.ranking is self.session.study.ranking

    @property
    def review(self) -> Review:
        return self.session.study.review if self.is_ready else Review()

    @property
    def audit_rows(self) -> Ints:
        drawn = self.review.spot_checks
        return np.array([row for row in drawn.records if isinstance(row, int)] if drawn else [], dtype=np.int64)

    @property
    def budget(self) -> int:
        assert self.listing is not None
        return review_budget(self.listing)

    def follow(self) -> None:
        """Catch up with the session. The stages work out again only what has changed."""
        study = self.session.study
        if self._asked != (asked := (study.ranking, study.review, study.frozen_at, study.own_share, study.budget)):
            self._asked = asked
            work = partial(self.session.stages.listing, study)
            self.session.lookups.start(Job("", work, self._take, key="listing"))

    def forget(self) -> None:
        self.session.lookups.cancel(self.session.lookups.find("listing"))
        self._asked = None
        self._take(None)

    def mark(self, rows: Ints, mark: Mark | None, route: Route = Route.LIST) -> None:
        if len(rows) > MOST_MARKED_AT_ONCE:
            self.session.refuse(f"At most {MOST_MARKED_AT_ONCE:,} rows can be marked at once. Select fewer.")
        elif self.is_ready:
            standing = (self._decision(row, route) for row in rows.tolist())
            if made := [replace(each, mark=mark) for each in standing if each.mark is not mark]:
                self._publish(self.review.deciding(made))

    def note(self, row: int, text: str) -> None:
        """Keep a note as it is typed, so that saving never misses it. The whole note is one action."""
        if not self.is_ready:
            return
        made, review = (replace(self._decision(row, Route.LIST), note=text),), self.review
        if self._typed is not None and review.log[-1:] == (self._typed,) and self._typed.decisions[0].record == row:
            review = Review(review.log[:-1])
        self._typed = Action(made)
        self._publish(review.after(self._typed))

    def undo(self) -> None:
        if action := self.review.last_done:
            self._publish(self.review.undone(action))
            self._revisit(action)

    def redo(self) -> None:
        if undo := self.review.last_undo:
            self._publish(self.review.undone(undo))
            self._revisit(self.review.last_done)

    def start_audit(self, population: int, size: int) -> None:
        if self.is_ready and (listing := self.listing):
            drawn = draw_spot_checks(listing.estimate, size, listing.ranking.settings.seed, top=population)
            rows, chances = listing.rows[drawn.positions].tolist(), drawn.chances.tolist()
            self._publish(self.review.after(Action(spot_checks=SpotChecks(tuple(rows), tuple(chances), population))))
            self.audit_drawn.emit()

    def _decision(self, row: int, route: Route) -> Decision:
        """Return what stands for a row, restated with what is on screen now."""
        assert self.listing is not None
        old = self.review.by_row.get(row, Decision(row, None))
        route = Route.SPOT_CHECK if row in self.audit_rows else route
        score = float(self.listing.revision.scores[row])
        return replace(old, time=now(), route=route, score=score, chance=self.listing.chance(row))

    def _revisit(self, action: Action | None) -> None:
        if action and action.decisions and isinstance(row := action.decisions[0].record, int):
            self.revisited.emit(row)

    def _publish(self, review: Review) -> None:
        self.session.update(review=review)
        self.marked.emit()

    def _take(self, listing: Listing | None) -> None:
        self.listing = listing
        if listing is not None:
            self.session.keep_revision(listing)
        self.listed.emit()
        self.marked.emit()
