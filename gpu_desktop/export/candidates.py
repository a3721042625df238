"""Which columns a ranked list, a scored table and a list of decisions have."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.explain.reasons import reasons_text
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.analysis.rank.outlook import outlook
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.rank.review import Decision, decisions_by_row
from gpu_desktop.analysis.score.job import Adjust, ScoredTable, scored_table
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.keys import find_keys
from gpu_desktop.export.output import CsvOptions, NumberOutput, Output, TextOutput
from gpu_desktop.export.ranked import AS_THEY_CAME, write_chunks, write_table
from gpu_desktop.export.run_settings import run_settings
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role, id_column_name
from gpu_desktop.tables.options import GUESS_ALL, Note, ReadOptions
from gpu_desktop.tables.table import Table, TextColumn


def write_candidates(
    target: Path,
    study: Study,
    positions: Ints | None = None,
    options: CsvOptions = AS_THEY_CAME,
    progress: Progress = UNWATCHED,
) -> None:
    """Write the whole list, or the given positions of it. Once there are decisions, they fill two last columns."""
    ranking = _ranking(study)
    positions = np.arange(len(ranking.rows)) if positions is None else np.asarray(positions)
    rows = ranking.rows[positions]
    columns = _ranked_columns(
        ranking.table,
        ranking.dataset.columns,
        rows,
        ranks=positions + 1,
        places=rows,
        scores=ranking.scores[positions],
        probabilities=outlook(ranking, study.own_share).probabilities[positions],
        reasons=_reasons_column(ranking.reasons, positions),
    )
    if decisions := decisions_by_row(study.review, ranking.table, ranking.dataset.id_column, progress.quiet()):
        picks = np.full(len(ranking.table), len(decisions))
        picks[list(decisions)] = np.arange(len(decisions))
        columns += _decision_columns([*decisions.values(), Decision(None)], picks[rows])
    _write(target, columns, study, options, progress)


def write_decisions(
    target: Path, study: Study, options: CsvOptions = AS_THEY_CAME, progress: Progress = UNWATCHED
) -> None:
    """Write every decision, also on rows that a re-ranking took off the list or that the table no longer has."""
    ranking, decisions = _ranking(study), study.review.decisions
    if not decisions:
        raise InputError("There are no decisions to export yet. Mark some candidates first.")
    rows = find_keys(ranking.table, ranking.dataset.id_column, list(decisions), progress=progress.quiet())
    columns: list[Output] = [
        TextOutput("record", TextColumn.from_cells("", decisions), spec=ColumnSpec("", Kind.CATEGORY, Role.ID)),
        *_decision_columns(list(decisions.values()), np.arange(len(decisions))),
    ]
    for column, spec in zip(ranking.table.columns, ranking.dataset.columns, strict=True):
        cells = TextColumn.from_cells(column.name, (column.cell(row) if row >= 0 else "" for row in rows))
        columns.append(TextOutput(column.name, cells, spec=spec))
    _write(target, columns, study, options, progress)


def write_scores(
    target: Path,
    study: Study,
    fitted: Fitted,
    table: Path,
    reading: ReadOptions = GUESS_ALL,
    top: int | None = None,
    options: CsvOptions = AS_THEY_CAME,
    progress: Progress = UNWATCHED,
    adjust: Adjust | None = None,
) -> tuple[int, tuple[Note, ...]]:
    """Score another table with the study's model and write it best first. Return its row count and any warnings."""
    with scored_table(_ranking(study), fitted, table, reading, top, study.own_share, adjust, progress) as scored:
        write_chunks(
            target,
            _scored_chunks(scored),
            options,
            inputs=(table, *study.dataset.input_paths),
            settings=[("Scored table", table.name), *_settings(target, study)],
            progress=progress.quiet(),
        )
    return scored.row_count, scored.warnings


def _scored_chunks(scored: ScoredTable) -> Iterator[list[Output]]:
    for part in scored.parts:
        rows = np.arange(len(part.rows))
        yield _ranked_columns(
            part.table,
            scored.specs,
            rows,
            ranks=part.first_rank + rows,
            places=part.rows,
            scores=part.scores,
            probabilities=part.probabilities,
            reasons=_reasons_column(part.reasons, rows),
        )


def _ranked_columns(
    table: Table,
    specs: Sequence[ColumnSpec],
    rows: Ints,
    *,
    ranks: Ints,
    places: Ints,
    scores: Floats,
    probabilities: Floats,
    reasons: TextOutput,
) -> list[Output]:
    users = {
        column.name: TextOutput(column.name, column, rows, spec)
        for column, spec in zip(table.columns, specs, strict=True)
    }
    id_column = id_column_name(specs)
    identity = NumberOutput("row", places + 1) if id_column is None else users.pop(id_column)
    return [
        NumberOutput("rank", ranks),
        identity,
        NumberOutput("score", scores, decimals=6),
        NumberOutput("probability", probabilities, decimals=6),
        reasons,
        *users.values(),
    ]


def _reasons_column(reasons: Sequence[Sequence[Reason]], positions: Ints) -> TextOutput:
    texts = TextColumn.from_cells("reasons", [*map(reasons_text, reasons), ""])
    return TextOutput("reasons", texts, np.minimum(positions, len(reasons)))


def _decision_columns(decisions: Sequence[Decision], picks: Ints) -> list[Output]:
    marks = TextColumn.from_cells("decision", (str(decision.mark or "") for decision in decisions))
    notes = TextColumn.from_cells("note", (decision.note for decision in decisions))
    return [TextOutput(column.name, column, picks) for column in (marks, notes)]


def _write(target: Path, columns: list[Output], study: Study, options: CsvOptions, progress: Progress) -> None:
    write_table(
        target, columns, options, inputs=study.dataset.input_paths, settings=_settings(target, study), progress=progress
    )


def _settings(target: Path, study: Study) -> list[tuple[str, str]]:
    """Only a workbook has room for them, and they take a moment to work out."""
    return run_settings(study) if target.suffix.lower() == ".xlsx" else []


def _ranking(study: Study) -> Ranking:
    if study.ranking is None:
        raise InputError("There is no ranked list yet. Run a method first.")
    return study.ranking
