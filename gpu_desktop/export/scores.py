"""Writing the scores of another table."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.explain.reasons import EXPLAINED_ROWS
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.score.job import Chunk, Scored, Scorer
from gpu_desktop.analysis.score.spool import Spool, temporary_spool
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.charts.reason_wording import reasons_text
from gpu_desktop.export.candidates import ranked_columns, sparse_column
from gpu_desktop.export.gis import is_gis, is_raster, write_grid, write_layer
from gpu_desktop.export.output import CsvOptions, Output, TextOutput
from gpu_desktop.export.ranked import AS_THEY_CAME, write_chunks
from gpu_desktop.export.run_settings import workbook_settings


def write_scored(
    target: Path,
    scored: Scored,
    listing: Listing,
    top: int | None = None,
    options: CsvOptions = AS_THEY_CAME,
    progress: Progress = UNWATCHED,
) -> None:
    inputs, rows = (scored.table.path, *listing.study.dataset.input_paths), scored.order[:top]
    if is_raster(target):
        bands = {"score": scored.scores, "probability": scored.probabilities, "outside": scored.outside.astype("f4")}
        write_grid(target, scored.places, bands, inputs)
        return
    columns = ranked_columns(
        scored.table,
        scored.specs,
        rows,
        ranks=np.arange(len(rows)) + 1,
        places=rows,
        scores=scored.scores[rows],
        probabilities=scored.probabilities[rows],
        reasons=_reasons_column(scored.reasons, len(rows)),
    )
    if is_gis(target):
        write_layer(target, columns, scored.places and scored.places.take(rows), scored.table, inputs, progress)
    else:
        settings = [("Scored table", scored.table.name), *workbook_settings(target, listing)]
        write_chunks(target, [columns], options, inputs, settings, progress)


def score_file(
    target: Path,
    scorer: Scorer,
    table: Path,
    top: int | None = None,
    options: CsvOptions = AS_THEY_CAME,
    progress: Progress = UNWATCHED,
    whole: bool = False,
) -> Scored | None:
    """Score a file and write it best first. Return its scores, unless too many to hold and not wanted `whole`."""
    chunks, held = scorer.chunks(table, progress.stage("Scoring the rows", 0, 0.7)), []
    writing = progress.part(0.7, 1)
    for chunk in chunks:
        held.append(chunk)
        if scorer.is_too_large and not whole and not is_gis(target):
            _write_from_disk(target, scorer, table, chain(held, chunks), top, options, writing)
            return None
    scored = scorer.gathered(held, progress)
    held.clear()
    write_scored(target, scored, scorer.listing, top, options, writing.stage("Writing the list"))
    return scored


def _write_from_disk(
    target: Path,
    scorer: Scorer,
    table: Path,
    chunks: Iterator[Chunk],
    top: int | None,
    options: CsvOptions,
    progress: Progress,
) -> None:
    with temporary_spool(top, progress) as spool:
        for chunk in chunks:
            spool.add(chunk.table, chunk.scores)
        inputs = (table, *scorer.listing.study.dataset.input_paths)
        settings = [("Scored table", table.name), *workbook_settings(target, scorer.listing)]
        parts = _best_first(spool, scorer, progress.stage("Writing the list"))
        write_chunks(target, parts, options, inputs, settings, progress.quiet())


def _best_first(spool: Spool, scorer: Scorer, progress: Progress) -> Iterator[list[Output]]:
    written = 0
    for table, places, scores in spool.best_first(progress):
        rows = np.arange(len(table))
        reasons = [] if written else scorer.reasons(table, rows[:EXPLAINED_ROWS], progress)
        yield ranked_columns(
            table,
            scorer.specs,
            rows,
            ranks=written + rows + 1,
            places=places,
            scores=scores,
            probabilities=scorer.listing.estimate.probability_of(scores),
            reasons=_reasons_column(reasons, len(rows)),
        )
        written += len(rows)


def _reasons_column(reasons: Sequence[tuple[Reason, ...]], count: int) -> TextOutput:
    return sparse_column("reasons", dict(enumerate(map(reasons_text, reasons))), np.arange(count))
