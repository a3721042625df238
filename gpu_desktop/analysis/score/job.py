"""Applying a ranking's model to another table, which may be larger than memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.explain.reasons import EXPLAINED_ROWS
from gpu_desktop.analysis.explain.result import Reason
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.score.columns import Adjust, all_specs, matching_specs
from gpu_desktop.analysis.score.shift import Shift
from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions.apply import with_additions
from gpu_desktop.dataset.additions.layer import with_layers
from gpu_desktop.dataset.matching import kept_records
from gpu_desktop.dataset.stacking import stack_tables
from gpu_desktop.features.parsing import table_records
from gpu_desktop.geo.places import Places
from gpu_desktop.tables.columns.profile import column_notes
from gpu_desktop.tables.columns.spec import ColumnSpec
from gpu_desktop.tables.options import GUESS_ALL, Note, ReadOptions
from gpu_desktop.tables.read import read_chunks
from gpu_desktop.tables.table import Table
from gpu_desktop.validation.extrapolation import Envelope

MOST_CELLS_HELD = 15_000_000  # a larger table is sorted on disk
_OUT_OF_DATE = Note(
    "out-of-date",
    "The project's results are out of date: its table, known positives or settings changed after the last run. These "
    "scores come from that run. To use the changes, run it again.",
    warning=True,
)


@dataclass(frozen=True, eq=False)
class Chunk:
    table: Table  # with the dataset's added columns
    scores: Floats
    outside: Mask  # conditions beyond those that were learned from


@dataclass(frozen=True, eq=False)
class Scored:
    """A whole table with its scores. Arrays are in the order of the file."""

    table: Table
    specs: tuple[ColumnSpec, ...]
    scores: Floats
    probabilities: Floats
    order: Ints  # best first
    reasons: list[tuple[Reason, ...]]  # for the first of those
    places: Places | None
    outside: Mask
    warnings: tuple[Note, ...]


class Scorer:
    """Scores one file. Its columns are matched by name; `specs` and `warnings` follow from the chunks read so far."""

    def __init__(
        self,
        listing: Listing,
        stages: Stages,
        options: ReadOptions = GUESS_ALL,
        adjust: Adjust | None = None,
        progress: Progress = UNWATCHED,
        layers: Sequence[Path] = (),
    ) -> None:
        """`layers` are read at the places of the file's rows, as the further rasters of a stack are."""
        self.layers = layers
        self.listing, self._stages, self._options, self._adjust = listing, stages, options, adjust
        self._update = stages.update_of(listing, progress.quiet())
        self._fitted = stages.fitted(listing.ranking, progress.quiet())
        self._features: list[ColumnSpec] = []
        self._notes: list[Note] = [_OUT_OF_DATE] * listing.study.ranking_is_stale
        self._reading_notes: tuple[Note, ...] = ()
        self.specs: tuple[ColumnSpec, ...] = ()
        self.row_count = 0

    @property
    def is_too_large(self) -> bool:
        return self.row_count * len(self.specs) > MOST_CELLS_HELD

    @property
    def warnings(self) -> tuple[Note, ...]:
        notes = dict.fromkeys((*self._reading_notes, *self._notes, *self._shift.notes()))
        return tuple(note for note in notes if note.warning)

    def chunks(self, path: Path, progress: Progress) -> Iterator[Chunk]:
        ranking, model, quiet = self.listing.ranking, self._fitted.engine.model_, progress.quiet()
        model = model if self._update is None else self._update.applied_to(model)
        envelope = Envelope.of(self._fitted.training.records)
        for table in read_chunks(path, self._options, progress):
            table = with_layers(table, self.layers, self._notes, quiet)
            table, self._reading_notes = with_additions(ranking.dataset, table, quiet, self._notes), table.reading.notes
            if not self._features:
                self._features = matching_specs(ranking, table, self._options, self._adjust)
                self.specs = all_specs(ranking, table, self._features, self._options)
                self._notes += column_notes(table, self.specs, quiet)
                self._shift = Shift(self._fitted.training.records, self._features)
            records = table_records(self._shift.respelled(table), self._features, quiet)
            self._shift.add(records)
            self.row_count += len(table)
            yield Chunk(table, model.score(records, quiet), envelope.outside(records))

    def reasons(self, table: Table, rows: Ints, progress: Progress) -> list[tuple[Reason, ...]]:
        table = kept_records(table, rows)
        records = table_records(self._shift.respelled(table), self._features, progress.quiet())
        explainer = self._stages.explainer(self.listing.ranking, progress.quiet())
        return explainer.explain_new(table, records, progress.quiet(), self._update)

    def whole(self, path: Path, progress: Progress) -> Scored | None:
        """Return None for a table that is too large to hold. A raster is compact, and is held in any case."""
        held = []
        for chunk in self.chunks(path, progress.stage("Scoring the rows", 0, 0.9)):
            held.append(chunk)
            if self.is_too_large and chunk.table.reading.georeference is None:
                return None
        return self.gathered(held, progress.part(0.9, 1))

    def gathered(self, chunks: Iterable[Chunk], progress: Progress) -> Scored:
        chunks = list(chunks)
        table = chunks[0].table if len(chunks) == 1 else stack_tables([each.table for each in chunks], progress.quiet())
        table = replace(table, reading=chunks[-1].table.reading)
        scores = np.concatenate([each.scores for each in chunks])
        order = np.argsort(-scores, kind="stable")
        return Scored(
            table,
            self.specs,
            scores,
            self.listing.estimate.probability_of(scores),
            order,
            self.reasons(table, order[:EXPLAINED_ROWS], progress),
            self.listing.ranking.dataset.places(table),
            np.concatenate([each.outside for each in chunks]),
            self.warnings,
        )
