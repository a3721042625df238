"""The list under review: its probabilities, the decisions by row, and their history."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from gpu_desktop.analysis.rank.audit import draw_audit
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.review import Decision, Mark, Review, decisions_by_row, keys_of
from gpu_desktop.analysis.rank.verdict import suggested_budget
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.keys import find_keys
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.shell.worker import Job
from gpu_desktop.gui.steps.candidates.query import Listing

MOST_MARKED_AT_ONCE = 2000
_MOST_UNDO_STEPS = 200


@dataclass(frozen=True, eq=False)
class _Marks:
    """A review, and where its records are in the ranking's table."""

    review: Review = field(default_factory=Review)
    by_row: dict[int, Decision] = field(default_factory=dict)
    audit_rows: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    touched: tuple[int, ...] = ()  # the rows whose change led here


class ListController(QObject):
    listed = Signal()  # a new list, or new probabilities for it
    marked = Signal()  # decisions changed
    revisited = Signal(int)  # a row that undo or redo changed
    audit_drawn = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.listing: Listing | None = None
        self._marks = _Marks()
        self._undone: list[_Marks] = []
        self._done: deque[_Marks] = deque(maxlen=_MOST_UNDO_STEPS)
        self._asked: tuple[Ranking, float | None, Review] | None = None
        self._noting: tuple[int, str] | None = None  # the row whose note is being typed, and its key

    @property
    def decisions(self) -> dict[int, Decision]:
        return self._marks.by_row

    @property
    def audit_rows(self) -> Ints:
        return self._marks.audit_rows

    @property
    def budget(self) -> int:
        assert self.listing is not None
        return min(self.session.study.budget or suggested_budget(self.listing.outlook), len(self.listing.ranking.rows))

    @property
    def is_ready(self) -> bool:
        """Whether what is shown is the session's ranking and review, so that a mark lands on the right record."""
        if self.listing is None or not self.session.is_open:
            return False
        study = self.session.study
        return self.listing.ranking is study.ranking and self._marks.review == study.review

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def follow(self) -> None:
        """Catch up with the session, working out again only what it has changed."""
        study, ranking = self.session.study, self.session.ranking
        if self._asked == (ranking, study.own_share, study.review):
            return
        self._asked = ranking, study.own_share, study.review
        old = self.listing
        same_marks = old is not None and old.ranking.dataset == ranking.dataset and self._marks.review == study.review
        if same_marks and old and (old.ranking, old.outlook.own_share) == (ranking, study.own_share):
            self.session.lookups.cancel(self.session.lookups.find("listing"))
            return

        def work(progress: Progress) -> tuple[Listing, _Marks | None]:
            marks = None if same_marks else _located(study.review, ranking, progress)
            return Listing.of(ranking, study.own_share), marks

        self.session.lookups.start(Job("", work, lambda result: self._take(*result), key="listing"))

    def forget(self) -> None:
        self.session.lookups.cancel(self.session.lookups.find("listing"))
        self._asked = None
        self._take(None, _Marks())

    def mark(self, rows: Ints, mark: Mark | None) -> None:
        if not (self.is_ready and self.listing and len(rows)):
            return
        if len(rows) > MOST_MARKED_AT_ONCE:
            self.session.refuse(f"At most {MOST_MARKED_AT_ONCE:,} rows can be marked at once. Select fewer.")
            return
        self._noting = None
        keys = keys_of(self.listing.ranking, rows)
        self._decide(rows, keys, lambda old: replace(old, mark=mark))

    def note(self, row: int, text: str) -> None:
        """Keep a note as it is typed, so that saving never misses it. The whole note is one step to undo."""
        if not (self.is_ready and self.listing):
            return
        goes_on = self._noting is not None and self._noting[0] == row
        if self._noting is None or not goes_on:
            self._noting = row, keys_of(self.listing.ranking, np.array([row]))[0]
        self._decide(np.array([row]), [self._noting[1]], lambda old: replace(old, note=text), new_step=not goes_on)

    def undo(self) -> None:
        if self.is_ready and self._done:
            self._undone.append(self._marks)
            self._revisit(self._done.pop(), self._marks.touched)

    def redo(self) -> None:
        if self.is_ready and self._undone:
            self._done.append(self._marks)
            marks = self._undone.pop()
            self._revisit(marks, marks.touched)

    def start_audit(self, population: int, size: int) -> None:
        ranking = self.session.ranking

        def work(progress: Progress) -> _Marks:
            return _located(Review(audit=draw_audit(ranking, population, size)), ranking, progress)

        def done(drawn: _Marks) -> None:
            if self.is_ready and self.session.ranking is ranking:
                review = replace(self._marks.review, audit=drawn.review.audit)
                self._noting = None
                self._step(_Marks(review, self.decisions, drawn.audit_rows))
                self.audit_drawn.emit()

        self.session.lookups.start(Job("", work, done, key="audit"))

    def _decide(
        self, rows: Ints, keys: list[str], change: Callable[[Decision], Decision], new_step: bool = True
    ) -> None:
        assert self.listing is not None
        made = {}
        for row in map(int, rows):
            old = self.decisions.get(row, Decision(None))
            # The promise that counts is the one on screen when the row was first marked.
            made[row] = change(old if old.mark else replace(old, promised=self.listing.chance(row) or 0.0))
        review = self._marks.review.with_decisions(dict(zip(keys, made.values(), strict=True)))
        by_row = {row: each for row, each in (self.decisions | made).items() if each.mark or each.note}
        if review != self._marks.review:
            self._step(_Marks(review, by_row, self.audit_rows, tuple(made)), new_step)

    def _step(self, marks: _Marks, new_step: bool = True) -> None:
        if new_step:
            self._done.append(self._marks)
        self._undone.clear()
        self._publish(marks)

    def _revisit(self, marks: _Marks, rows: tuple[int, ...]) -> None:
        self._noting = None
        self._publish(marks)
        if rows:
            self.revisited.emit(rows[0])

    def _publish(self, marks: _Marks) -> None:
        self._marks = marks
        self.session.update(review=marks.review)
        self.marked.emit()

    def _take(self, listing: Listing | None, marks: _Marks | None) -> None:
        self.listing = listing
        if marks is not None:
            self._marks, self._noting = marks, None
            self._done.clear()
            self._undone.clear()
        self.listed.emit()
        self.marked.emit()


def _located(review: Review, ranking: Ranking, progress: Progress) -> _Marks:
    table, id_column = ranking.table, ranking.dataset.id_column
    marks = _Marks(review, decisions_by_row(review, table, id_column, progress))
    if review.audit is None:
        return marks
    rows = find_keys(table, id_column, list(review.audit.keys), progress=progress)
    return replace(marks, audit_rows=rows[rows >= 0])
