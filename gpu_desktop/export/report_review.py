"""The review, as the report tells it: its rounds, what was promised and found, and why the work stopped."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.verdict import audit_text, stopping_text, verdict
from gpu_desktop.base.errors import counted
from gpu_desktop.review.agreement import agreement
from gpu_desktop.review.log import Decision, Mark, Review, Route

_PAUSE = timedelta(hours=2)
_ROUTES = {
    Route.LIST: "down the list",
    Route.BY_VALUE: "down the list by value",
    Route.SPOT_CHECK: "drawn at random",
    Route.SEARCH: "by searching",
    Route.UNKNOWN: "in a way not recorded",
}


@dataclass
class Round:
    """One reviewer's marks without a long pause. Spot checks and each merged file are rounds of their own."""

    reviewer: str
    source: str
    decisions: list[Decision] = field(default_factory=list)
    times: list[datetime] = field(default_factory=list)

    @property
    def when(self) -> str:
        if not self.times:
            return "–"
        first, last = min(self.times), max(self.times)
        end = f"{last:%H:%M}" if last.date() == first.date() else minute_text(last)
        return minute_text(first) + ("" if minute_text(first) == minute_text(last) else f" to {end}")

    @property
    def how(self) -> str:
        return routes_text(self.decisions) + (f", from {self.source}" if self.source else "")

    @property
    def promised(self) -> str:
        """The sum of the chances that were on screen. Unsure rows can bear out no promise."""
        chances = [made.chance for made in self.decisions if made.mark is not Mark.UNSURE]
        return "–" if not chances or None in chances else f"{sum(filter(None, chances)):,.1f}"

    def count(self, mark: str) -> int:
        return sum(made.mark == mark for made in self.decisions)


def rounds(review: Review) -> list[Round]:
    """Only the marks that stand are counted, so the rounds add up to the review."""
    sources = {
        (made.record, made.mark): action.source for action in reversed(review.in_force) for made in action.decisions
    }
    found: list[Round] = []
    latest: dict[object, Round] = {}
    for made in (made for made in review.decisions.values() if made.mark):
        source, time = sources[made.record, made.mark], local_time(made.time)
        key = made.reviewer, source, made.route is Route.SPOT_CHECK
        if key not in latest or (time and latest[key].times and time - latest[key].times[-1] > _PAUSE):
            latest[key] = Round(made.reviewer, source)
            found.append(latest[key])
        latest[key].decisions.append(made)
        latest[key].times.extend([time] if time else [])
    return found


def review_facts(listing: Listing) -> list[tuple[str, str]]:
    if not listing.study.review.decisions:
        return []
    return [(name, text) for name, text in _facts(listing) if text]


def stop_sentences(listing: Listing) -> list[str]:
    stop, budget = listing.stopping, listing.study.budget
    if not len(listing.rows):
        return ["Every candidate was settled."]
    spent = budget is not None and stop.read >= budget
    return [
        *[f"The {counted(budget or 0, 'row')} set aside for review were read."] * spent,
        stopping_text(stop),
        f"The hypergeometric test of having missed that target gives {p_text(stop.p_value)}.",
    ]


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def routes_text(decisions: list[Decision]) -> str:
    counts = Counter(made.route for made in decisions)
    return ", ".join(f"{count:,} {_ROUTES[route]}" for route, count in counts.most_common())


def local_time(text: str) -> datetime | None:
    """A time that was typed into a spreadsheet may be in any form; the table of decisions shows it as it came."""
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def minute_text(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M}"


def _facts(listing: Listing) -> Iterator[tuple[str, str]]:
    review, first = listing.study.review, listing.before_review()
    said = verdict(first)
    yield "Promised at the start", f"{said.headline} {said.hidden}"
    settled = {row: mark for row, mark in listing.revision.marked if mark is not Mark.UNSURE}
    if settled:
        real = sum(mark is Mark.CONFIRMED for mark in settled.values())
        expected = first.estimate.count(first.positions[np.array(list(settled))])
        promise = f" The first list expected {expected} among those same rows." if first.estimate.can_promise else ""
        yield "Found", f"{real:,} real among the {counted(len(settled), 'row')} settled.{promise}"
    yield "Random sample", audit_text(review)
    if agreed := agreement(review):
        yield "Second opinions", f"{agreed.text} Conflicts still to settle: {len(review.conflicts):,}."
    if review.missing:
        yield "Not in this table", f"{counted(len(review.missing), 'decision')} found no record, and taught nothing."
    if listing.revision.learned < len(listing.revision.marked):
        yield "The order", f"Frozen after {counted(listing.revision.learned, 'mark')}."
    if listing.revision.marked:
        yield "When to stop", " ".join(stop_sentences(listing))
    yield "Why the work stopped", listing.study.stop_reason
