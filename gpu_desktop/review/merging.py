"""Joining two logs of the same review, as two windows leave them."""

from dataclasses import replace
from heapq import merge
from itertools import accumulate

from gpu_desktop.review.log import Action, Decision, Record, Review


def joined(ours: Review, theirs: Review) -> tuple[Review, list[Record]]:
    """Return all actions of both, and the records that they marked differently, where the later mark stands."""
    our_ids, their_ids = ({action.id for action in review.log} for review in (ours, theirs))
    if their_ids <= our_ids:
        return ours, []
    new = [(time, action) for time, action in _timed(theirs) if action.id not in our_ids]
    both = Review(tuple(action for _, action in merge(_timed(ours), new, key=lambda timed: timed[0])))
    theirs_too = set(_touched(theirs, our_ids))
    conflicts, mended = [], []
    for record in (record for record in _touched(ours, their_ids) if record in theirs_too):
        sides = [made for review in (ours, theirs) if (made := review.decisions.get(record))]
        if len({made.mark for made in sides} - {None}) > 1:
            conflicts.append(record)
        if sides and (whole := _combined(both.decisions.get(record), sides)) != both.decisions.get(record):
            mended.append(whole)
    return both.deciding(mended) if mended else both, conflicts


def _timed(review: Review) -> list[tuple[str, Action]]:
    """A clock that was set back must not reorder a log."""
    return list(zip(accumulate((action.time for action in review.log), max), review.log, strict=True))


def _touched(review: Review, shared: set[str]) -> list[Record]:
    own = (action for action in review.in_force if action.id not in shared)
    return list(dict.fromkeys(made.record for action in own for made in action.decisions))


def _combined(standing: Decision | None, sides: list[Decision]) -> Decision:
    """A note from one side must not wipe the other's mark, nor a mark the other's note."""
    marked = next((made for made in (standing, *sides) if made and made.mark), standing or sides[0])
    notes = dict.fromkeys(made.note for made in sides)
    whole = [note for note in notes if not any(note != other and note in other for other in notes)]
    return replace(marked, note=" | ".join(whole))
