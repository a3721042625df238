"""What the report says, gathered from a study. How it looks is in resources/report.html."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from gpu_desktop.analysis.compare.result import Comparison
from gpu_desktop.analysis.mapping.scene import listing_scene
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.verdict import Verdict, audit_text, review_budget, tally_text, verdict
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import listed
from gpu_desktop.charts.bars import influence_charts
from gpu_desktop.charts.chart import Chart, shortened
from gpu_desktop.charts.comparison import comparison_charts
from gpu_desktop.charts.distributions import distribution_charts
from gpu_desktop.charts.hits import finds_chart, hits_chart
from gpu_desktop.charts.map import map_chart
from gpu_desktop.charts.reason_wording import reasons_text
from gpu_desktop.charts.wording import chance_text, decision_text
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.registry import engine_class
from gpu_desktop.export.command import Command, command_for
from gpu_desktop.export.comparison import ComparisonTable, comparison_tables
from gpu_desktop.export.methods_paragraph import methods_paragraph
from gpu_desktop.export.report_data import FileEntry, column_account, file_entries, row_account
from gpu_desktop.export.report_review import Round, local_time, minute_text, review_facts, rounds
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.columns.spec import Kind

_FEWEST_CANDIDATES, _MOST_CANDIDATES = 20, 50
_MOST_DECIDED = 200
_ESTIMATION = (
    "Each row was scored by a model that had not learned from it. The counts come from a Bayesian model of the chance "
    "along the list. It starts from how the scores of held-out known positives compare with those of the unlabeled "
    "rows (Elkan and Noto, 2008), with a wide prior on how many are hidden, and each mark updates it. A row's reasons "
    "are the changes in its score when one of its values is swapped for usual ones."
)
_ESTIMATION_SOURCES = (
    "Elkan and Noto (2008). Learning classifiers from only positive and unlabeled data. KDD.",
    "Callaghan and Müller-Hansen (2020). Statistical stopping criteria for automated screening in systematic reviews. "
    "Systematic Reviews 9.",
)


@dataclass(frozen=True)
class Candidate:
    rank: str
    name: str
    title: str  # the start of its first text, by which a paper is known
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
    made: str  # when, and by whom
    verdict: Verdict
    review: str
    warnings: list[str]
    top_charts: list[Chart]
    rounds: list[Round]
    review_facts: list[tuple[str, str]]
    finds: Chart | None
    files: list[FileEntry]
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
    methods_paragraph: str
    command: Command

    @property
    def charts(self) -> list[Chart]:
        compared = self.comparison.charts if self.comparison else ()
        return [*self.top_charts, *filter(None, [self.finds]), *self.model_charts, *compared]


def report_content(
    listing: Listing, target: Path | None = None, decision_files: Sequence[Path] = (), author: str = ""
) -> ReportContent:
    study, ranking, decisions = listing.study, listing.ranking, listing.study.review.by_row
    engine, budget, said = engine_class(ranking.settings.method), review_budget(listing), verdict(listing)
    comparison = study.comparison if study.compared_dataset == ranking.dataset else None
    compared = [engine_class(method.name) for method in comparison.methods] if comparison else []
    top = listing.rows[: min(max(budget, _FEWEST_CANDIDATES), _MOST_CANDIDATES)].tolist()
    decided = sorted(set(decisions) - set(top), key=lambda row: ([*Mark, None].index(decisions[row].mark), row))
    scene = listing_scene(listing)
    return ReportContent(
        title=f"Candidates in {ranking.table.name}",
        made=minute_text(datetime.now()) + (f" for {author}" if author else ""),
        verdict=said,
        review=f"{tally_text(study.review)} {audit_text(study.review)}".strip(),
        warnings=_warnings(study, ranking),
        top_charts=list(filter(None, [hits_chart(listing), map_chart(scene) if scene else None])),
        rounds=rounds(study.review),
        review_facts=review_facts(listing),
        finds=finds_chart(listing.estimate, listing.stopping) if listing.revision.marked else None,
        files=file_entries(ranking.dataset, decision_files),
        id_heading=ranking.dataset.id_column or "Row",
        candidates=_candidates(listing, top),
        decided=_candidates(listing, decided[:_MOST_DECIDED]),
        more_decided=len(decided[_MOST_DECIDED:]),
        data=[*row_account(listing), *column_account(ranking)],
        notes=list(ranking.notes),
        model_charts=_model_charts(ranking),
        comparison=_comparison_part(comparison) if comparison else None,
        method=[f"{engine.title}. {engine.summary}", " ".join(ranking.description), _ESTIMATION],
        sources=_sources([engine, *compared]),
        run=_run(ranking),
        methods_paragraph=methods_paragraph(listing),
        command=command_for(study, target, decision_files),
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
    titles = next(
        (ranking.table.column(spec.name) for spec in ranking.dataset.features if spec.kind is Kind.TEXT), None
    )

    def candidate(row: int) -> Candidate:
        chance, reasons = listing.chance(row), listing.reasons(row)
        return Candidate(
            "–" if chance is None else f"{listing.positions[row] + 1:,}",
            shortened(ids.cell(row), 80) if ids else f"{row + 1:,}",
            shortened(titles.cell(row), 140) if titles else "",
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
        titles.setdefault(source, []).append("The counts")
    return [f"{'; '.join(names)}: {source}" for source, names in titles.items()]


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
        *([("Ranked on", minute_text(time))] if (time := local_time(ranking.time)) else []),
        ("Method", settings.method),
        ("Settings", ", ".join(f"{name} = {value}" for name, value in settings.options.items()) or "the defaults"),
        *((name, "; ".join(map(" → ".join, arcs))) for name, arcs in rules.items() if arcs),
        ("Seed", str(settings.seed)),
        ("Versions", ", ".join(f"{name} {version}" for name, version in ranking.versions.items())),
    ]
