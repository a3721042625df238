"""Applying a ranking's model to another table, which may be larger than memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gpu_desktop.analysis.explain.reasons import EXPLAINED_ROWS
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.score.shift import Shift
from gpu_desktop.analysis.score.spool import Spool, temporary_spool
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError, listed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.parsing import parse_column, table_records
from gpu_desktop.tables.columns.guess import guess_columns, with_kind
from gpu_desktop.tables.columns.profile import column_notes
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.options import GUESS_ALL, Note, ReadOptions
from gpu_desktop.tables.read import read_chunks
from gpu_desktop.tables.table import Table, TextColumn

# The user's corrections to how the model's columns are read in the new table.
Adjust = Callable[[Table, Sequence[ColumnSpec]], Sequence[ColumnSpec]]
_OUT_OF_DATE = Note(
    "out-of-date",
    "The project's results are out of date: its table, known positives or settings changed after the last run. These "
    "scores come from that run. To use the changes, run it again.",
    warning=True,
)


@dataclass(frozen=True, eq=False)
class ScoredPart:
    """A stretch of the scored list. `table` holds just these rows, best first."""

    table: Table
    first_rank: int
    rows: Ints  # where they stood in the file, counted from 0
    scores: Floats
    probabilities: Floats
    reasons: list[tuple[Reason, ...]]  # for the first rows of the first part


@dataclass(frozen=True, eq=False)
class ScoredTable:
    row_count: int  # read, whether or not they made the top
    specs: tuple[ColumnSpec, ...]  # one for each of its columns
    warnings: tuple[Note, ...]
    parts: Iterator[ScoredPart]


@contextmanager
def scored_table(
    listing: Listing,
    stages: Stages,
    path: Path,
    options: ReadOptions = GUESS_ALL,
    top: int | None = None,
    adjust: Adjust | None = None,
    progress: Progress = UNWATCHED,
) -> Iterator[ScoredTable]:
    """Score every row of a file. Its columns are matched by name; the parts can be read until the context ends."""
    ranking, update = listing.ranking, stages.update_of(listing, progress.quiet())
    fitted = stages.fitted(ranking, progress.quiet())
    model = fitted.engine.model_ if update is None else update.applied_to(fitted.engine.model_)
    with temporary_spool(top, progress) as spool:
        features: list[ColumnSpec] = []
        for chunk in read_chunks(path, options, progress.stage("Scoring the rows", 0, 0.7)):
            if not features:
                features = _matching_specs(ranking, chunk, options, adjust)
                specs = _all_specs(ranking, chunk, features, options)
                on_columns = column_notes(chunk, specs, progress.quiet())
                shift = Shift(fitted.training.records, features)
            records = table_records(shift.respelled(chunk), features, progress.quiet())
            shift.add(records)
            spool.add(chunk, model.score(records, progress.quiet()))
        notes = (*chunk.reading.notes, *on_columns, *shift.notes(), *[_OUT_OF_DATE] * listing.study.ranking_is_stale)
        parts = _parts(listing, stages, spool, features, shift, progress.stage("Writing the list", 0.7, 1))
        yield ScoredTable(spool.count, specs, tuple(note for note in notes if note.warning), parts)


def _parts(
    listing: Listing,
    stages: Stages,
    spool: Spool,
    features: list[ColumnSpec],
    shift: Shift,
    progress: Progress,
) -> Iterator[ScoredPart]:
    rank = 1
    for table, rows, scores in spool.best_first(progress):
        reasons = []
        if rank == 1:
            records = table_records(shift.respelled(table), features, progress.quiet()).take(slice(EXPLAINED_ROWS))
            explainer, update = (
                stages.explainer(listing.ranking, progress.quiet()),
                stages.update_of(listing, progress.quiet()),
            )
            reasons = explainer.explain_new(table, records, progress.quiet(), update)
        yield ScoredPart(table, rank, rows, scores, listing.estimate.probability_of(scores), reasons)
        rank += len(rows)


def _matching_specs(ranking: Ranking, table: Table, options: ReadOptions, adjust: Adjust | None) -> list[ColumnSpec]:
    found = {name: _find(table, name) for name in ranking.features}
    if absent := [name for name, match in found.items() if match is None]:
        raise InputError(
            f"{table.name} lacks columns that the model needs: {listed(absent, 20)}. Add or rename them; "
            "their order does not matter."
        )
    learned = [replace(ranking.dataset.spec(name), name=table.column(name).name) for name in found]
    specs = learned if adjust is None else adjust(table, learned)
    if changed := [spec.name for spec, before in zip(specs, learned, strict=True) if spec.kind is not before.kind]:
        raise InputError(f"The model was fitted with another kind for {listed(changed)}. Leave its kind as it is.")
    return [_spec_for(table.column(spec.name), spec, options) for spec in specs]


def _spec_for(cells: TextColumn, spec: ColumnSpec, options: ReadOptions) -> ColumnSpec:
    """Read a column as the project's table was read, unless its cells plainly spell numbers or dates another way."""
    if spec.kind not in (Kind.NUMBER, Kind.DATE):
        return spec
    try:
        parse_column(cells, spec)
    except InputError:
        guessed = with_kind(cells, spec, spec.kind, options)
        if guessed.unit != spec.unit:
            raise
        return replace(guessed, missing=tuple(dict.fromkeys((*spec.missing, *guessed.missing))))
    return spec


def _all_specs(
    ranking: Ranking, table: Table, features: list[ColumnSpec], options: ReadOptions
) -> tuple[ColumnSpec, ...]:
    """Describe every column for the export; those that the model does not use are only carried along."""
    settled = {spec.name: spec for spec in features}
    id_column = ranking.dataset.id_column and _find(table, ranking.dataset.id_column)
    return tuple(
        settled.get(spec.name) or replace(spec, role=Role.ID if spec.name == id_column else Role.CARRIED)
        for spec in guess_columns(table, options)
    )


def _find(table: Table, name: str) -> str | None:
    try:
        return table.column(name).name
    except InputError:
        return None
