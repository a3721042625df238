"""The JSON summary of a run. Programs read it, so keys may be added but never changed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.score.truth import Measures
from gpu_desktop.base.files import atomic_write
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.options import Note

_TOPS = (10, 20, 50, 100, 200, 500, 1000)


def write_summary(target: Path, listing: Listing, with_spot_checks: bool = False) -> None:
    ranking, counts = listing.ranking, listing.estimate
    tops = [top for top in _TOPS if top <= len(listing.rows) and counts.can_promise]
    stop = listing.stopping
    summary = {
        "known": len(ranking.known_rows) + sum(mark is Mark.CONFIRMED for _, mark in listing.revision.marked),
        "unlabeled": len(listing.rows),
        "hidden_positives": asdict(counts.hidden),
        "warnings": [{"code": check.code, "message": check.message} for check in ranking.checks],
        "method": ranking.settings.method,
        "seed": ranking.settings.seed,
        "notes": [*ranking.description, *ranking.notes],
        "features": {name: ranking.dataset.spec(name).kind for name in ranking.features},
        "expected_hits": [{"top": top, **asdict(counts.hits(top))} for top in tops],
        "expected_recall": [{"top": top, **asdict(counts.recall(top))} for top in tops],
        "basis": counts.basis,
        "stopping": {"target": stop.target, "safe": bool(stop.safe)},
    }
    if listing.amounts is not None:
        amounts = {top: listing.expected(listing.rows[:top]).amount for top in (*tops, len(listing.rows))}
        figures = {top: asdict(amount) for top, amount in amounts.items() if amount}
        summary["order"] = listing.study.order
        summary["hidden_amount"] = figures[len(listing.rows)]
        summary["expected_amount"] = [{"top": top, **figures[top]} for top in tops]
    if ranking.assessment is not None:
        summary["held_out"] = {"scheme": ranking.assessment.scheme, "auc": ranking.assessment.auc}
    if with_spot_checks:
        summary["spot_checks"] = spot_check_names(listing)
    if ranking.truth is not None:
        summary["true_hidden_positives"] = int(ranking.truth[listing.rows].sum())
    _write(target, summary, ranking.dataset.input_paths)


def write_score_summary(target: Path, rows: int, warnings: Sequence[Note], measures: Measures | None) -> None:
    told = [{"code": note.code, "message": note.message} for note in warnings]
    _write(target, {"rows": rows, "warnings": told, **(asdict(measures) if measures else {})}, ())


def _write(target: Path, summary: Mapping[str, object], inputs: Sequence[Path | None]) -> None:
    with atomic_write(target, inputs) as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")


def spot_check_names(listing: Listing) -> list[str]:
    """Name the rows as the ranked file's second column does."""
    drawn, id_column = listing.study.review.spot_checks, listing.ranking.dataset.id_column
    rows = [row for row in drawn.records if isinstance(row, int)] if drawn else []
    return [listing.ranking.table.column(id_column).cell(row) if id_column else str(row + 1) for row in rows]
