"""Between the Candidates tab and the core: marks go into the review, and the list that follows comes back."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.verdict import review_budget
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.gui.shell.preferences import reviewer_name
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.review.log import Action, Decision, Mark, Review, Route, now

MOST_MARKED_AT_ONCE = 2000


class ListController(QObject):
    listed = Signal()  # a new list, or a new order or estimate for it
    marked = Signal()  # decisions changed
    revisited = Signal(int)  # a row that undo or redo changed
    spot_checks_drawn = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.listing: Listing | None = None
        self._asked: tuple[object, ...] = (None,)
        self._typed: Action | None = None  # the note that is being typed

    @property
    def is_ready(self) -> bool:
        """Whether the list shown is of the session's ranking, so that a mark lands on the right record."""
        return self.listing is not None and self.session.is_open and self.listing.ranking is self.session.study.ranking

    @property
    def review(self) -> Review:
        return self.session.study.review if self.is_ready else Review()

    @property
    def budget(self) -> int:
        assert self.listing is not None
        return review_budget(self.listing)

    def follow(self) -> None:
        """Catch up with the session. A list under way is awaited, or quick marking would never let one finish."""
        study, stages, lookups = self.session.study, self.session.stages, self.session.lookups
        asked = (
            study.ranking,
            study.review,
            study.frozen_at,
            study.own_share,
            study.budget,
            study.recall_target,
            study.order,
        )
        if asked == self._asked or (lookups.find("listing") and asked[0] is self._asked[0]):
            return
        self._asked = asked

        def work(progress: Progress) -> Listing:
            listing = stages.listing(study, progress)
            _ = listing.stopping  # worked out here, off the window's thread
            return listing

        lookups.start(Job("", work, self._take, key="listing"))

    def freeze(self, is_frozen: bool) -> None:
        if self.is_ready and self.listing:
            self.session.update(frozen_at=self.listing.revision.learned if is_frozen else None)

    def forget(self) -> None:
        self.session.lookups.cancel(self.session.lookups.find("listing"))
        self._asked = (None,)
        self._take(None)

    def mark(self, rows: Ints, mark: Mark | None, route: Route = Route.LIST) -> None:
        if len(rows) > MOST_MARKED_AT_ONCE:
            self.session.refuse(f"At most {MOST_MARKED_AT_ONCE:,} rows can be marked at once. Select fewer.")
        elif self.is_ready:
            standing = (self._decision(row, route) for row in rows.tolist())
            disputed = self.review.conflicts  # the same mark again settles those
            if made := [
                replace(each, mark=mark) for each in standing if each.mark is not mark or each.record in disputed
            ]:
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

    def take(self, action: Action) -> None:
        self._publish(self.review.after(action))

    def undo(self) -> None:
        if action := self.review.last_done:
            self._publish(self.review.undone(action))
            self._revisit(action)

    def redo(self) -> None:
        if undo := self.review.last_undo:
            self._publish(self.review.undone(undo))
            self._revisit(self.review.last_done)

    def draw_spot_checks(self, size: int, top: int | None) -> None:
        if self.is_ready and self.listing:
            self.take(Action(spot_checks=self.listing.spot_checks(size, top)))
            self.spot_checks_drawn.emit()

    def _decision(self, row: int, route: Route) -> Decision:
        """Return what stands for a row, restated with what is on screen now."""
        assert self.listing is not None
        old = self.review.by_row.get(row, Decision(row, None))
        route = Route.SPOT_CHECK if row in self.review.spot_check_rows and not old.mark else route
        score = float(self.listing.revision.scores[row])
        return replace(
            old, time=now(), reviewer=reviewer_name(), route=route, score=score, chance=self.listing.chance(row)
        )

    def _revisit(self, action: Action | None) -> None:
        if action and action.decisions and isinstance(row := action.decisions[0].record, int):
            self.revisited.emit(row)

    def _publish(self, review: Review) -> None:
        frozen_at = self.session.study.frozen_at  # undo must not make room for new marks to be learned
        self.session.update(review=review, frozen_at=frozen_at and min(frozen_at, len(review.rows_marked(*Mark))))
        self.marked.emit()

    def _take(self, listing: Listing | None) -> None:
        self.listing = listing
        if listing is not None:
            self.session.keep_revision(listing)
        self.listed.emit()
        self.marked.emit()
        if self.is_ready:
            self.follow()
