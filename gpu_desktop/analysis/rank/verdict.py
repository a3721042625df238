"""The answer in one sentence, with what it rests on."""

from dataclasses import dataclass

from gpu_desktop.analysis.rank.outlook import Count, Outlook
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import counted

_USUAL_BUDGETS = (5, 10, 20, 50, 100, 200)


@dataclass(frozen=True)
class Verdict:
    headline: str
    hits: Count | None  # None where the promise is withheld
    hidden: str  # the sentence on the whole list
    assumption: str
    caution: str  # why the promise is widened or withheld; may be empty
    actual: str  # the real figures, if there is a column of true classes; may be empty


def suggested_budget(view: Outlook) -> int:
    """Return a round number of rows to start with: about as many as there are hidden positives, within reason."""
    fitting = [size for size in _USUAL_BUDGETS if size <= max(view.hidden.estimate, 10)]
    return min(fitting[-1], len(view.probabilities))


def verdict(ranking: Ranking, view: Outlook, budget: int | None = None) -> Verdict:
    """Say what reviewing the top `budget` rows should yield."""
    total = len(ranking.rows)
    budget = min(budget or suggested_budget(view), total)
    hits: Count | None = view.hits_in_top(budget)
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
    return Verdict(headline, hits, hidden, assumption, caution, _actual(ranking, budget))


def _promise(view: Outlook, budget: int) -> str:
    hits = view.hits_in_top(budget)
    opening = f"Review the top {budget:,}: {hits} should be real"
    by_chance = view.chance * budget
    if hits.estimate == 0 or by_chance <= 0:
        return f"{opening}."
    lift = float(view.probabilities[:budget].sum()) / by_chance
    if lift < 1.15:
        return f"{opening}, about what chance would give."
    return f"{opening}, {lift:.{0 if lift >= 9.95 else 1}f} times what chance would give."


def _cautions(ranking: Ranking, view: Outlook) -> list[str]:
    cautions = []
    if ranking.has_check("biased-labels") and view.own_share is None:
        cautions.append(
            "The known positives do not look typical, which pulls the estimate down, so the range is widened. "
            "An audit sample would settle it."
        )
    if ranking.hidden.overlap and view.own_share is None:
        cautions.append("Positives and other rows overlap, which pushes the estimate up.")
    if ranking.has_check("few-positives"):
        cautions.append("With so few known positives, every figure is rough.")
    return cautions


def _actual(ranking: Ranking, budget: int) -> str:
    if ranking.truth is None or ranking.truth_given is None:
        return ""
    sentence = (
        f"By the true classes, {int(ranking.truth[:budget].sum()):,} of the top {budget:,} are real, "
        f"and {int(ranking.truth.sum()):,} in the whole list"
    )
    untold = int((~ranking.truth_given).sum())
    return f"{sentence} (the true class is missing in {counted(untold, 'row')})." if untold else f"{sentence}."
