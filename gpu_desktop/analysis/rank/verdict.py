"""The estimate in words: what to expect, what that rests on, and when to stop."""

from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import counted, quoted
from gpu_desktop.estimates.estimate import ENOUGH_MARKS, Basis, Count, Estimate, Gap, Range
from gpu_desktop.estimates.spot_checks import exact_count, range_after
from gpu_desktop.estimates.stopping import Stopping
from gpu_desktop.review.log import Mark, Review
from gpu_desktop.validation.assessment_text import assessment_sentences

_USUAL_BUDGETS = (5, 10, 20, 50, 100, 200)
_INVITED = 2 * ENOUGH_MARKS
_GAPS = {
    Gap.ONLY_CONFIRMATIONS: "Confirmations alone give no hit rate: also reject the rows that you passed over.",
    Gap.MANY_UNSURE: "Many rows are marked unsure. The counts take them to be like their neighbours; settle some.",
    Gap.MOSTLY_SEARCHED: "Rows found by searching say little about the rest: also mark some from the top.",
    Gap.FAR_END_UNCHECKED: "Spot checks further down would narrow that.",
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    hits: Count | None  # None where the promise is withheld
    hidden: str  # the sentences on the whole list
    assumption: str  # what the counts rest on, and what would firm them up
    caution: str  # why they are rough or withheld; may be empty
    actual: str  # the real figures, if there is a column of true classes; may be empty


def review_budget(listing: Listing) -> int:
    """Return the user's figure, or a round number of rows: about as many as there are hidden positives."""
    # Once the review is under way, a figure that followed the estimate would jump about under the reader's eyes.
    most = 50 if listing.estimate.basis is Basis.REVIEW else max(listing.estimate.hidden.estimate, 10)
    fitting = [size for size in _USUAL_BUDGETS if size <= most]
    return min(listing.study.budget or fitting[-1], len(listing.rows))


def verdict(listing: Listing) -> Verdict:
    """Say what reviewing the top rows should yield."""
    counts, budget = listing.estimate, review_budget(listing)
    hits = counts.hits(budget) if counts.can_promise else None
    if not len(listing.rows):
        return Verdict(f"{_so_far(counts)} No rows are left.", hits, "", "", "", "")
    return Verdict(
        _headline(listing, budget),
        hits,
        f"{_hidden(counts, budget)} {_worth(listing, budget)}".strip(),
        _basis(counts),
        " ".join(_cautions(listing)),
        _actual(listing, budget),
    )


def _headline(listing: Listing, budget: int) -> str:
    counts = listing.estimate
    if not counts.can_promise:
        if listing.ranking.has_check("leak"):
            return "No promise yet: a column seems to give away which rows are known."
        return "No promise yet: this list cannot be told from chance."
    if counts.fair_marks:
        return f"{_so_far(counts)} Of the next {budget:,}, expect {counts.hits(budget)}."
    if counts.own_share is not None or budget == len(listing.rows):
        return f"Review the top {budget:,}: {counts.hits(budget)} should be real."
    recall, whole = counts.recall(budget).estimate, "the hidden positives"
    if listing.by_value and listing.values is not None and np.nansum(listing.values) > 0:
        values = np.nan_to_num(listing.values[listing.rows]).clip(0)
        recall, whole = values[:budget].sum() / values.sum(), "the hidden positives' worth"
    lift = recall * len(listing.rows) / budget
    share = "under 1%" if recall < 0.01 else f"about {min(recall, 0.99):.0%}"
    gain = "about" if lift < 1.15 else f"{lift:.{0 if lift >= 2.95 else 1}f} times"
    return f"The top {budget:,} should hold {share} of {whole}, {gain} what chance would give."


def _so_far(counts: Estimate) -> str:
    real = counts.tally.confirmed
    return f"{real:,} of your {real + counts.tally.rejected:,} {'was' if real == 1 else 'were'} real."


def _hidden(counts: Estimate, budget: int) -> str:
    rows = counted(len(counts.scores), "unlabeled row")
    if counts.basis is Basis.REVIEW:
        return f"Left to find: {counts.hidden} among {rows}."
    if counts.own_share is not None:
        return f"By your figure of {counts.own_share:.1%}, {counts.hidden} of the {rows} are positive."
    if not counts.can_promise:
        return f"How many of the {rows} are positive cannot be told from this run."
    top = "" if counts.fair_marks else f", and {counts.hits(budget)} in the top {budget:,}"
    return f"The count is still an assumption: {counts.hidden} among {rows}{top}."


def _worth(listing: Listing, budget: int) -> str:
    counts, column = listing.estimate, listing.ranking.dataset.amount_column
    if listing.amounts is None or column is None or not (counts.can_promise or counts.own_share is not None):
        return ""
    whole, top = (listing.expected(rows).amount for rows in (listing.rows, listing.rows[:budget]))
    assert whole is not None and top is not None
    words = f"Their {quoted(column)} comes to {amount_text(whole)}"
    if counts.can_promise and budget < len(listing.rows):
        words += f", with {amount_text(top)} in the {'next' if counts.fair_marks else 'top'} {budget:,}"
    missing = int(np.isnan(listing.amounts[listing.rows]).sum())
    return f"{words}; it is missing in {counted(missing, 'row')}." if missing else f"{words}."


def _basis(counts: Estimate) -> str:
    if counts.basis is Basis.REVIEW:
        return f"This rests on your review{'' if counts.own_share is None else ' and on your own figure'}."
    if counts.fair_marks:
        return f"Check {_INVITED - counts.fair_marks} more from the top to firm it up."
    return f"Check the top {counted(min(_INVITED, len(counts.scores)), 'row')} to find out."


def _cautions(listing: Listing) -> list[str]:
    ranking, counts = listing.ranking, listing.estimate
    cautions = [_GAPS[gap] for gap in reversed(counts.gaps)]
    if ranking.has_check("leak"):
        cautions.append(
            "The list may only reflect how the known rows were recorded. Leave that column out and run again."
        )
    elif not counts.can_promise:
        cautions.append("Held-out known positives do not score clearly higher than other rows.")
    elif counts.basis is Basis.ASSUMPTION:
        if ranking.has_check("biased-labels"):
            cautions.append("The known positives do not look typical, so more may lie further down.")
        if ranking.has_check("few-positives"):
            cautions.append("With so few known positives, every figure is rough.")
    return cautions + (assessment_sentences(ranking.assessment) if ranking.assessment else [])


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


def amount_text(amount: float | Range) -> str:
    """One figure to three digits, or an estimate with its range to two."""
    if not isinstance(amount, Range):
        return _to_digits(amount, 3)
    middle, low, high = (_to_digits(each, 2) for each in (amount.estimate, amount.low, amount.high))
    return f"about {middle}" if low == high else f"about {middle} ({low} to {high})"


def _to_digits(amount: float, digits: int) -> str:
    rounded = float(f"{amount:.{digits}g}")
    return f"{rounded / 1e6:,.10g}M" if abs(rounded) >= 1e6 else f"{rounded:,.10g}"


def expected_text(listing: Listing, rows: Ints) -> str:
    """Say what to expect among the rows of a filter; nothing where the promise is withheld."""
    if not listing.estimate.can_promise or not (among := listing.expected(rows)).rows:
        return ""
    worth = "" if among.amount is None else f", worth {amount_text(among.amount)}"
    return f"Of {counted(among.rows, 'open row')} here, expect {among.finds} to be real{worth}."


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


def stopping_text(stop: Stopping) -> str:
    target = f"{100 * stop.target:g}%"
    if stop.safe:
        return f"Safe to stop: you have very likely found at least {target} of the hidden positives."
    if stop.more_rows is None:
        return f"Not safe to stop: to be sure of {target}, settle the rows marked unsure."
    return f"Not safe to stop yet: about {counted(_rounded(stop.more_rows), 'more row')} to be sure of {target}."


def spot_check_text(counts: Estimate, size: int) -> str:
    """Say what `size` spot checks would buy."""
    checks = counted(min(size, len(counts.scores)), "spot check")
    if not counts.can_promise:
        return f"{checks} would give a first count."
    now, then = counts.hidden, range_after(counts, size)
    if then.high - then.low >= 0.9 * (now.high - now.low):
        return f"{checks} would hardly narrow the total of {now.low:,} to {now.high:,}."
    return f"{checks} should narrow the total from {now.low:,}–{now.high:,} to about {then.low:,}–{then.high:,}."


def _rounded(rows: int) -> int:
    """Down to two digits: a forecast has no more, and it must not pass the end of the list."""
    return rows - rows % 10 ** max(len(str(rows)) - 2, 0)
