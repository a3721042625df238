"""The answer in one sentence, with what it rests on."""

from dataclasses import dataclass

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import counted
from gpu_desktop.estimates.estimate import Count, Estimate
from gpu_desktop.estimates.spot_checks import exact_count
from gpu_desktop.review.log import Mark, Review

_USUAL_BUDGETS = (5, 10, 20, 50, 100, 200)


@dataclass(frozen=True)
class Verdict:
    headline: str
    hits: Count | None  # None where the promise is withheld
    hidden: str  # the sentence on the whole list
    assumption: str
    caution: str  # why the promise is widened or withheld; may be empty
    actual: str  # the real figures, if there is a column of true classes; may be empty


def review_budget(listing: Listing) -> int:
    """Return the user's figure, or a round number of rows: about as many as there are hidden positives."""
    fitting = [size for size in _USUAL_BUDGETS if size <= max(listing.estimate.hidden.estimate, 10)]
    return min(listing.study.budget or fitting[-1], len(listing.rows))


def verdict(listing: Listing) -> Verdict:
    """Say what reviewing the top rows should yield."""
    ranking, view, total, budget = listing.ranking, listing.estimate, len(listing.rows), review_budget(listing)
    hits: Count | None = view.hits(budget)
    hidden = f"Of the {counted(total, 'unlabeled row')}, {view.hidden} are probably positive."
    caution = ""
    if ranking.has_check("no-signal"):
        hits, headline = None, "This list is no better than chance, so there is no promise to make."
        caution = "Held-out known positives score no higher than other rows. Add columns that set positives apart."
    elif ranking.has_check("leak"):
        hits, headline = None, "No promise yet: a column seems to give away which rows are known."
        caution = "The list may only reflect how the known rows were recorded. Leave that column out and run again."
    else:
        headline = _promise(view, budget)
        caution = " ".join(_cautions(ranking, view))
    if hits is None and view.own_share is None:
        hidden = f"How many of the {counted(total, 'unlabeled row')} are positive cannot be told from this run."
    assumption = "Assumes that the known positives are typical of all positives"
    assumption += "." if view.own_share is None else f", and your figure of {view.own_share:.1%} hidden."
    return Verdict(headline, hits, hidden, assumption, caution, _actual(listing, budget))


def _promise(view: Estimate, budget: int) -> str:
    hits = view.hits(budget)
    opening = f"Review the top {budget:,}: {hits} should be real"
    by_chance = view.share * budget
    if hits.estimate == 0 or by_chance <= 0:
        return f"{opening}."
    lift = float(view.probabilities[:budget].sum()) / by_chance
    if lift < 1.15:
        return f"{opening}, about what chance would give."
    return f"{opening}, {lift:.{0 if lift >= 9.95 else 1}f} times what chance would give."


def _cautions(ranking: Ranking, view: Estimate) -> list[str]:
    cautions = []
    if ranking.has_check("biased-labels") and view.own_share is None:
        cautions.append(
            "The known positives do not look typical, which pulls the estimate down, so the range is widened. "
            "An audit sample would settle it."
        )
    if ranking.has_check("few-positives"):
        cautions.append("With so few known positives, every figure is rough.")
    return cautions


def _actual(listing: Listing, budget: int) -> str:
    ranking, rows = listing.ranking, listing.rows
    if ranking.truth is None or ranking.truth_given is None:
        return ""
    sentence = (
        f"By the true classes, {int(ranking.truth[rows[:budget]].sum()):,} of the top {budget:,} are real, "
        f"and {int(ranking.truth[rows].sum()):,} in the whole list"
    )
    untold = int((~ranking.truth_given[rows]).sum())
    return f"{sentence} (the true class is missing in {counted(untold, 'row')})." if untold else f"{sentence}."


def tally_text(review: Review) -> str:
    settled = [made for made in review.by_row.values() if made.mark in (Mark.CONFIRMED, Mark.REJECTED)]
    return f"{len(review.rows_marked(Mark.CONFIRMED)):,} of {len(settled):,} confirmed." if settled else ""


def audit_text(review: Review) -> str:
    """A count from a half-done audit would lean toward the rows that were easy to settle, so there is none."""
    if (drawn := review.spot_checks) is None or drawn.population is None:
        return ""
    marks = [made.mark for record in drawn.records if (made := review.decisions.get(record)) and made.mark]
    sample = counted(len(drawn.records), "randomly drawn row")
    if len(marks) < len(drawn.records):
        return f"Audit: {len(marks):,} of {sample} marked."
    count = exact_count(drawn.population, *map(marks.count, Mark))
    return (
        f"Audit: {marks.count(Mark.CONFIRMED):,} of {sample} confirmed, "
        f"so {count} of the {drawn.population:,} rows that they were drawn from are real."
    )
