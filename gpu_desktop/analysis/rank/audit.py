"""Checking a random sample of the list: the one count of real positives that needs no assumption."""

import numpy as np

from gpu_desktop.analysis.rank.outlook import Count
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.review import Audit, Mark, Review, keys_of
from gpu_desktop.base.errors import counted


def draw_audit(ranking: Ranking, population: int, size: int) -> Audit:
    """Draw `size` rows from the top `population`. The draw is seeded, so it cannot be repeated until it pleases."""
    population = min(population, len(ranking.rows))
    positions = np.random.default_rng(ranking.settings.seed).permutation(population)[:size]
    return Audit(tuple(keys_of(ranking, ranking.rows[positions])), population)


def audit_count(review: Review) -> Count | None:
    """Return the real positives in the audited stretch with an exact 90% range, once every drawn row is marked.

    A count from a half-done audit would lean toward the rows that were easy to settle. Unsure rows widen the range.
    """
    marks = _marks(review)
    if review.audit is None or not marks or None in marks:
        return None
    from scipy.stats import hypergeom  # slow to import, and rarely needed

    drawn, confirmed, unsure = len(marks), marks.count(Mark.CONFIRMED), marks.count(Mark.UNSURE)
    population = review.audit.population
    counts = np.unique(np.linspace(0, population, 1001).round().astype(int))
    low = counts[hypergeom.sf(confirmed - 1, population, counts, drawn) > 0.05].min()
    high = counts[hypergeom.cdf(confirmed + unsure, population, counts, drawn) > 0.05].max()
    return Count(round(population * (confirmed + unsure / 2) / drawn), int(low), int(high))


def audit_sentence(review: Review) -> str:
    """Say how far the audit has come, or what it found; empty if none was drawn."""
    if review.audit is None:
        return ""
    marks, count = _marks(review), audit_count(review)
    if count is None:
        return f"Audit: {len(marks) - marks.count(None):,} of {counted(len(marks), 'randomly drawn row')} marked."
    return (
        f"Audit: {marks.count(Mark.CONFIRMED):,} of {counted(len(marks), 'randomly drawn row')} confirmed, "
        f"so {count} of the {review.audit.population:,} rows that they were drawn from are real."
    )


def _marks(review: Review) -> list[Mark | None]:
    keys = review.audit.keys if review.audit else ()
    return [review.decisions[key].mark if key in review.decisions else None for key in keys]
