"""What was done, in a paragraph to paste into a paper or an audit file."""

from collections.abc import Iterator

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.about import NAME
from gpu_desktop.base.errors import counted, listed
from gpu_desktop.engines.registry import engine_class
from gpu_desktop.estimates.estimate import Basis
from gpu_desktop.export.report_review import p_text, routes_text
from gpu_desktop.review.agreement import agreement

_SCHEMES = {
    "random": "cross-validation with random folds",
    "group": "cross-validation that held related records out together",
    "space": "spatial block cross-validation, with a gap between training and test records",
    "time": "forward validation, which learns from earlier records and tests on later ones",
}


def methods_paragraph(listing: Listing) -> str:
    return " ".join([*_ranking(listing), *_review(listing), *_count(listing)])


def _ranking(listing: Listing) -> Iterator[str]:
    ranking, dataset, settings = listing.ranking, listing.ranking.dataset, listing.ranking.settings
    options = "".join(f", {name} = {value}" for name, value in settings.options.items())
    yield (
        f"Records were ranked by positive-unlabeled learning in {NAME} {ranking.versions.get(NAME, '')} (method "
        f'"{engine_class(settings.method).title}"{options}, seed {settings.seed}).'
    )
    negatives = f", {counted(len(ranking.negative_rows), 'known negative')}" if len(ranking.negative_rows) else ""
    yield (
        f"The data were {counted(len(ranking.known_rows), 'known positive')}{negatives} and "
        f"{counted(len(ranking.rows), 'unlabeled record')}, described by {counted(len(ranking.features), 'variable')} "
        f"({listed(ranking.features, 12)})."
    )
    yield from (addition.description for addition in dataset.additions)
    if dataset.searched is not None:
        yield "Records that the same search had turned up were used to allow for where people had looked."
    yield "Each record was scored by a model that had not learned from it."
    if (tested := ranking.assessment) is not None:
        contrast = "" if tested.random_auc is None else f" ({tested.random_auc:.2f} with random folds)"
        yield (
            f"Under {_SCHEMES[tested.scheme]}, held-out known positives ranked above unlabeled records with an AUC of "
            f"{tested.auc:.2f}{contrast}."
        )
    if listing.by_value:
        yield f"The list was ordered by each record's probability times its {listed([dataset.amount_column or ''])}."


def _review(listing: Listing) -> Iterator[str]:
    review, revision, tally = listing.study.review, listing.revision, listing.estimate.tally
    if not revision.marked:
        return
    made = [review.by_row[row] for row, _ in revision.marked]
    unsure = f", {tally.unsure:,} remained unsure" if tally.unsure else ""
    yield (
        f"We checked {counted(len(made), 'record')} ({routes_text(made)}), of which we confirmed {tally.confirmed:,} "
        f"and rejected {tally.rejected:,}{unsure}."
    )
    if revision.learned:
        which = "these" if revision.learned == len(made) else f"the first {revision.learned:,} of these"
        yield f"The order of the remaining records was updated from {which} decisions."
    if agreed := agreement(review):
        yield agreed.text
    stop = listing.stopping
    yield (
        f"The criterion for stopping at {100 * stop.target:g}% recall was {'met' if stop.safe else 'not met'}: it asks "
        f"that the hypergeometric test of Callaghan and Müller-Hansen (2020) reject a lower recall at the 5% level "
        f"({p_text(stop.p_value)}), and that the estimate of the positives left agree."
    )


def _count(listing: Listing) -> Iterator[str]:
    counts, hidden = listing.estimate, listing.estimate.hidden
    if not len(listing.rows):
        return
    if not counts.can_promise and counts.own_share is None:
        yield "The ranking did not support an estimate of how many unlabeled records are positive."
        return
    yield (
        f"A Bayesian model of the probability along the list puts the positives among the {len(listing.rows):,} "
        f"records not yet settled at {hidden.estimate:,} (90% interval {hidden.low:,} to {hidden.high:,})."
    )
    if counts.own_share is not None:
        yield f"Its prior was centred on our own figure, that {counts.own_share:.1%} of the records are positive."
    elif counts.basis is Basis.ASSUMPTION:
        yield "That figure rests mainly on its prior, as known positives and unlabeled records alone cannot settle it."
