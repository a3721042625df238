"""What the report says, gathered from a study. How it looks is in resources/report.html."""

from dataclasses import dataclass, replace
from datetime import date

from gpu_desktop.analysis.compare.result import Comparison
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.verdict import Verdict, audit_text, review_budget, tally_text, verdict
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.charts.bars import influence_charts
from gpu_desktop.charts.chart import Chart, shortened
from gpu_desktop.charts.comparison import comparison_charts
from gpu_desktop.charts.distributions import distribution_charts
from gpu_desktop.charts.hits import hits_chart
from gpu_desktop.charts.reason_wording import reasons_text
from gpu_desktop.charts.wording import chance_text, decision_text
from gpu_desktop.dataset.labels import ColumnValues
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.registry import engine_class
from gpu_desktop.export.command import repeat_command
from gpu_desktop.export.comparison import ComparisonTable, comparison_tables
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.columns.spec import Role

_FEWEST_CANDIDATES, _MOST_CANDIDATES = 20, 50
_MOST_DECIDED = 200
_MOST_NAMES = 150
_UNSEEN = {
    Role.ID: "Left out: the ID",
    Role.LABEL: "Left out: the label",
    Role.GROUP: "Left out: keeps related rows together in testing",
    Role.TRUTH: "Left out: true classes, only for checking",
    Role.CARRIED: "Left out, but kept in the list",
}
_ESTIMATION = (
    "The rows were divided into folds, and each row was scored by a model that had not learned from its fold. The "
    "share of hidden positives was estimated by comparing the scores of held-out known positives with those of the "
    "unlabeled rows, building on best-bin estimation (Garg and others, 2021), and scores were turned into "
    "probabilities that add up to it. Both steps assume that the known positives are a random sample of all "
    "positives (Elkan and Noto, 2008). A row's reasons are the changes in its score when one of its values is "
    "swapped for usual ones."
)
_ESTIMATION_SOURCES = (
    "Elkan and Noto (2008). Learning classifiers from only positive and unlabeled data. KDD.",
    "Garg, Wu, Smola, Balakrishnan and Lipton (2021). Mixture proportion estimation and PU learning: a modern "
    "approach. NeurIPS.",
)


@dataclass(frozen=True)
class Candidate:
    rank: str
    name: str
    chance: str
    reasons: str
    decision: str


@dataclass(frozen=True, eq=False)
class ComparisonPart:
    verdict: str
    notes: list[str]
    tables: list[ComparisonTable]
    charts: list[Chart]


@dataclass(frozen=True, eq=False)
class ReportContent:
    title: str
    day: str
    verdict: Verdict
    review: str
    warnings: list[str]
    hits: Chart | None
    id_heading: str
    candidates: list[Candidate]
    decided: list[Candidate]  # other rows that the user has marked or noted
    more_decided: int
    data: list[tuple[str, str]]
    notes: list[str]
    model_charts: list[Chart]
    comparison: ComparisonPart | None
    method: list[str]  # paragraphs
    sources: list[str]
    run: list[tuple[str, str]]
    command: str

    @property
    def charts(self) -> list[Chart]:
        return [*filter(None, [self.hits]), *self.model_charts, *(self.comparison.charts if self.comparison else ())]


def report_content(listing: Listing, progress: Progress) -> ReportContent:
    study, ranking, decisions = listing.study, listing.ranking, listing.study.review.by_row
    engine, budget, said = engine_class(ranking.settings.method), review_budget(listing), verdict(listing)
    comparison = study.comparison if study.compared_dataset == ranking.dataset else None
    compared = [engine_class(method.name) for method in comparison.methods] if comparison else []
    top = listing.rows[: min(max(budget, _FEWEST_CANDIDATES), _MOST_CANDIDATES)].tolist()
    decided = sorted(set(decisions) - set(top), key=lambda row: ([*Mark, None].index(decisions[row].mark), row))
    return ReportContent(
        title=f"Candidates in {ranking.table.name}",
        day=date.today().isoformat(),
        verdict=said,
        review=f"{tally_text(study.review)} {audit_text(study.review)}".strip(),
        warnings=_warnings(study, ranking),
        hits=hits_chart(listing),
        id_heading=ranking.dataset.id_column or "Row",
        candidates=_candidates(listing, top),
        decided=_candidates(listing, decided[:_MOST_DECIDED]),
        more_decided=len(decided[_MOST_DECIDED:]),
        data=_data(listing),
        notes=list(ranking.notes),
        model_charts=_model_charts(ranking),
        comparison=_comparison_part(comparison) if comparison else None,
        method=[f"{engine.title}. {engine.summary}", " ".join(ranking.description), _ESTIMATION],
        sources=_sources([engine, *compared]),
        run=_run(ranking),
        command=repeat_command(study),
    )


def _warnings(study: Study, ranking: Ranking) -> list[str]:
    warnings = [check.message for check in ranking.checks]
    if study.ranking_is_stale:
        warnings.insert(
            0, "The table or the settings were changed after this list was made. The report tells of the run."
        )
    if study.comparison is not None and study.compared_dataset != ranking.dataset:
        warnings.append("A comparison of methods is left out, as it was made with other columns or known positives.")
    return warnings


def _candidates(listing: Listing, rows: list[int]) -> list[Candidate]:
    """A decided row has no rank, and without a promise no row has a chance."""
    ranking = listing.ranking
    ids = ranking.dataset.id_column and ranking.table.column(ranking.dataset.id_column)

    def candidate(row: int) -> Candidate:
        chance, reasons = listing.chance(row), listing.reasons(row)
        return Candidate(
            "–" if chance is None else f"{listing.positions[row] + 1:,}",
            shortened(ids.cell(row), 80) if ids else f"{row + 1:,}",
            chance_text(chance) if chance is not None and listing.estimate.can_promise else "–",
            "" if reasons is None else shortened(reasons_text(reasons), 400),
            decision_text(listing.study.review.by_row.get(row)),
        )

    return [candidate(row) for row in rows]


def _sources(engines: list[type[Engine]]) -> list[str]:
    """Cite each work once, with the methods that come from it."""
    titles: dict[str, list[str]] = {}
    for engine in dict.fromkeys(engines):
        titles.setdefault(engine.source, []).append(engine.title)
    for source in _ESTIMATION_SOURCES:
        titles.setdefault(source, []).append("The share of hidden positives")
    return [f"{'; '.join(names)}: {source}" for source, names in titles.items()]


def _data(listing: Listing) -> list[tuple[str, str]]:
    ranking = listing.ranking
    dataset, table = ranking.dataset, ranking.dataset.table
    known = f"{len(ranking.known_rows):,}, from a separate list"
    if isinstance(dataset.positives, ColumnValues):
        values = listed(dataset.positives.positive, 20)
        known = f"{len(ranking.known_rows):,}, where {quoted(dataset.positives.column)} is {values}"
    marks = [mark for _, mark in listing.revision.marked]
    counts = {
        "Known negatives, left off the list": len(ranking.negative_rows),
        "Confirmed in review": marks.count(Mark.CONFIRMED),
        "Rejected in review": marks.count(Mark.REJECTED),
        "Lines of the file skipped": table.reading.skipped_count,
    }
    unseen: dict[str, list[str]] = {}
    used = set(ranking.features)
    for spec in dataset.columns:
        if spec.name not in used:
            role = Role.LABEL if spec.name == dataset.label_column else spec.role
            unseen.setdefault(_UNSEEN.get(role, "Left out: the same in every row"), []).append(spec.name)
    return [
        ("Table", f"{table.name}: {counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"),
        ("Known positives", known),
        ("Unlabeled rows, ranked", f"{len(listing.rows):,}"),
        *((name, f"{count:,}") for name, count in counts.items() if count),
        (f"Columns used ({len(ranking.features):,})", listed(ranking.features, _MOST_NAMES)),
        *((why, listed(names, _MOST_NAMES)) for why, names in unseen.items()),
    ]


def _model_charts(ranking: Ranking) -> list[Chart]:
    from gpu_desktop.charts.structure import structure_chart  # loads matplotlib

    charts = [*influence_charts(ranking), *distribution_charts(ranking)]
    if (density := ranking.density) is not None:
        heaviest = max(density.components, key=lambda component: component.weight)
        graph = structure_chart([variable.name for variable in density.variables], heaviest.arcs)
        if len(density.components) > 1:
            which = f"the heaviest of {len(density.components)} trees, weight {heaviest.weight:.0%}"
            graph = replace(graph, title=f"{graph.title} ({which})")
        charts.append(graph)
    return charts


def _comparison_part(comparison: Comparison) -> ComparisonPart:
    notes = [*comparison.notes, *(f"{each.title} could not be tested: {each.message}" for each in comparison.failures)]
    if comparison.pending:
        notes.append(f"The comparison was stopped before it reached {listed(comparison.pending, 20)}.")
    # The other tables would repeat what the charts show.
    tables = comparison_tables(comparison)[:1] if comparison.methods else []
    return ComparisonPart(comparison.positive.verdict, notes, tables, list(comparison_charts(comparison).values()))


def _run(ranking: Ranking) -> list[tuple[str, str]]:
    settings = ranking.settings
    rules = {"Required arrows": settings.required_arcs, "Forbidden arrows": settings.forbidden_arcs}
    return [
        ("Method", settings.method),
        ("Settings", ", ".join(f"{name} = {value}" for name, value in settings.options.items()) or "the defaults"),
        *((name, "; ".join(map(" → ".join, arcs))) for name, arcs in rules.items() if arcs),
        ("Seed", str(settings.seed)),
        ("Versions", ", ".join(f"{name} {version}" for name, version in ranking.versions.items())),
    ]
