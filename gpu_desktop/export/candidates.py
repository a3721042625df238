"""Which columns a ranked list, a scored table and a list of decisions have."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.mapping.scene import ranking_places
from gpu_desktop.analysis.rank.listing import STATUSES, Listing
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.charts.reason_wording import reasons_text
from gpu_desktop.dataset.keys import record_keys
from gpu_desktop.export.gis import is_gis, is_raster, write_layer, write_listing_grid
from gpu_desktop.export.output import CsvOptions, NumberOutput, Output, TextOutput
from gpu_desktop.export.ranked import AS_THEY_CAME, write_table
from gpu_desktop.export.run_settings import workbook_settings
from gpu_desktop.review.log import Decision
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role, id_column_name
from gpu_desktop.tables.table import Table, TextColumn

_DECISION_FIELDS = ("decision", "note", "reviewer", "time", "route")


def write_candidates(
    target: Path,
    listing: Listing,
    rows: Ints | None = None,
    options: CsvOptions = AS_THEY_CAME,
    progress: Progress = UNWATCHED,
    with_status: bool = False,
) -> None:
    """Write the list, or the given rows. `with_status` is for lists of all rows, which are ranked among each other."""
    ranking, decisions = listing.ranking, listing.study.review.by_row
    if is_raster(target):
        write_listing_grid(target, listing)
        return
    rows = listing.rows if rows is None else rows
    status = listing.statuses()[rows]
    chances = np.isin(status, (STATUSES.index("known"), STATUSES.index("confirmed"))).astype(float)
    positions = listing.positions[rows]
    chances[positions >= 0] = listing.estimate.probabilities[positions[positions >= 0]]
    ranks = np.argsort(listing.all_rows())[rows] + 1 if with_status else positions + 1
    explained = {row: reasons_text(found) for row, found in (ranking.reasons | listing.revision.reasons).items()}
    columns = ranked_columns(
        ranking.table,
        ranking.dataset.columns,
        rows,
        ranks=ranks if ranks.all() else np.where(ranks, ranks, np.nan),
        places=rows,
        scores=listing.revision.scores[rows],
        probabilities=chances,
        reasons=sparse_column("reasons", explained, rows),
    )
    if listing.values is not None:
        columns.append(NumberOutput("expected_value", listing.values[rows], decimals=2))
    if decisions:
        fields = _DECISION_FIELDS if with_status or not ranks.all() else _DECISION_FIELDS[:2]
        columns += [sparse_column(name, _cells(decisions, name), rows) for name in fields]
    if with_status:
        columns.append(TextOutput("status", TextColumn.from_cells("", STATUSES), status))
    if is_gis(target):
        places = ranking_places(ranking)
        write_layer(target, columns, places and places.take(rows), ranking.table, ranking.dataset.input_paths, progress)
    else:
        _write(target, columns, listing, options, progress)


def write_decisions(
    target: Path, listing: Listing, options: CsvOptions = AS_THEY_CAME, progress: Progress = UNWATCHED
) -> None:
    """Write every decision in the order made, also on records that the table no longer has."""
    ranking, review = listing.ranking, listing.study.review
    if not review.decisions:
        raise InputError("There are no decisions to export yet. Mark some candidates first.")
    keys = dict(
        zip(review.by_row, record_keys(ranking.table, ranking.dataset.id_column, [*review.by_row]), strict=True)
    )
    names = (keys[record] if isinstance(record, int) else record.key for record in review.decisions)
    made = dict(enumerate(review.decisions.values()))
    fields = [sparse_column(name, _cells(made, name), np.arange(len(made))) for name in _DECISION_FIELDS]
    columns = [TextOutput("record", TextColumn.from_cells("", names), spec=ColumnSpec("", Kind.CATEGORY, Role.ID))]
    columns += fields[:2]
    for column, spec in zip(ranking.table.columns, ranking.dataset.columns, strict=True):
        cells = (
            column.cell(each) if isinstance(each, int) else dict(each.cells).get(column.name, "")
            for each in review.decisions
        )
        columns.append(TextOutput(column.name, TextColumn.from_cells(column.name, cells), spec=spec))
    _write(target, columns + fields[2:], listing, options, progress)


def ranked_columns(
    table: Table,
    specs: Sequence[ColumnSpec],
    rows: Ints,
    *,
    ranks: Ints | Floats,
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
        NumberOutput("rank", ranks, decimals=0),
        identity,
        NumberOutput("score", scores, decimals=6),
        NumberOutput("probability", probabilities, decimals=6),
        reasons,
        *users.values(),
    ]


def sparse_column(name: str, cells: Mapping[int, str], rows: Ints) -> TextOutput:
    """A column that is empty but for the given cells, by row."""
    picks = np.full(max(rows.max(initial=0), *cells, 0) + 1, len(cells))
    picks[list(cells)] = np.arange(len(cells))
    return TextOutput(name, TextColumn.from_cells(name, [*cells.values(), ""]), picks[rows])


def _cells(decisions: Mapping[int, Decision], field: str) -> dict[int, str]:
    return {row: str(getattr(made, "mark" if field == "decision" else field) or "") for row, made in decisions.items()}


def _write(target: Path, columns: Sequence[Output], listing: Listing, options: CsvOptions, progress: Progress) -> None:
    write_table(
        target, columns, options, listing.study.dataset.input_paths, workbook_settings(target, listing), progress
    )
