"""Why a row scored as it did.

A value's effect is how far the row's score falls when that value is swapped for the ones that unlabeled rows usually
have; a word's effect is how far it falls without the word. The model asked is the very one that scored the row, so
reasons are faithful to any engine.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpu_desktop.analysis.explain.result import Influence, Reason, Standing
from gpu_desktop.analysis.explain.swaps import Swaps, usual_values, value_swaps, word_swaps
from gpu_desktop.analysis.explain.words import WordMerits
from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.parallel import blocks, map_tasks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.update.updater import Update
from gpu_desktop.features.records import Column, NumberColumn, Records, TermColumn, with_values
from gpu_desktop.features.screening import telling_columns
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.table import Table

EXPLAINED_ROWS = 1000
MOST_REASONS = 8
_MOST_WITH_WORDS = 14  # enough to light up an abstract
_MOST_WEIGHED = 150  # columns whose influence is measured
_MOST_EXPLAINING = 30  # columns that can be a reason
_WEIGHING_ROWS = 40  # of each kind
_BACKGROUND_ROWS = 5000
_CELLS_IN_A_BLOCK = 2_000_000
_NUMBER_STANDINGS = Standing.VERY_LOW, Standing.LOW, Standing.VERY_HIGH, Standing.HIGH
_DATE_STANDINGS = Standing.VERY_EARLY, Standing.EARLY, Standing.VERY_LATE, Standing.LATE


class Explainer:
    """Weighs the columns once, then explains any rows."""

    def __init__(self, fitted: Fitted, progress: Progress = UNWATCHED) -> None:
        self._fitted = fitted
        training = fitted.training
        sample = training.take(training.sample_rows(_BACKGROUND_ROWS, _BACKGROUND_ROWS, fitted.seed))
        self._background = sample.records.take(sample.unlabeled)
        weighed = telling_columns(sample.records, sample.known, _MOST_WEIGHED, progress=progress.quiet())
        self._usual = {index: usual_values(self._background.columns[index]) for index in weighed}
        weights = self._weigh(weighed, progress)
        order = np.argsort(-weights, kind="stable")
        names = training.records.names
        self.influences = tuple(Influence(names[weighed[at]], float(weights[at])) for at in order)
        self._explaining = sorted(weighed[at] for at in order[:_MOST_EXPLAINING])
        self._words = {
            index: WordMerits(training.records, index, self._background.take(slice(1)))
            for index in self._explaining
            if isinstance(training.records.columns[index], TermColumn)
        }
        self.notes: tuple[str, ...] = ()
        if len(names) > _MOST_EXPLAINING:
            self.notes = (f"Reasons are drawn from the {_MOST_EXPLAINING} most influential of {len(names):,} columns.",)

    def explain(
        self, rows: Ints, progress: Progress = UNWATCHED, update: Update | None = None
    ) -> list[tuple[Reason, ...]]:
        """Return the reasons of some rows of the fitted table, strongest first."""
        fitted, held_out = self._fitted, self._fitted.engine.held_out_
        records = fitted.training.records.take(rows)
        return self._explain(fitted.table, rows, records, held_out.models, held_out.folds[rows], update, progress)

    def explain_new(
        self, table: Table, records: Records, progress: Progress = UNWATCHED, update: Update | None = None
    ) -> list[tuple[Reason, ...]]:
        """Return the reasons for each row of another table, which the final model scores."""
        rows = np.arange(len(records))
        return self._explain(table, rows, records, [self._fitted.engine.model_], np.zeros_like(rows), update, progress)

    def _explain(
        self,
        table: Table,
        rows: Ints,
        records: Records,
        models: Sequence[Model],
        folds: Ints,
        update: Update | None,
        progress: Progress,
    ) -> list[tuple[Reason, ...]]:
        final, *models = (update.applied_to(each) if update else each for each in (self._fitted.engine.model_, *models))
        merits = {index: words.of(records, final, progress.quiet()) for index, words in self._words.items()}
        batches = [
            members[block]
            for fold in np.unique(folds)
            for members in [np.flatnonzero(folds == fold)]
            for block in blocks(len(members), self._rows_in_a_block())
        ]

        def explain_batch(batch: Ints) -> list[tuple[Reason, ...]]:
            model = models[folds[batch[0]]]
            return self._reasons(model, records.take(batch), merits, table, rows[batch], progress.quiet())

        reasons: list[tuple[Reason, ...]] = [()] * len(rows)
        for batch, found in zip(batches, map_tasks(explain_batch, batches, progress), strict=True):
            for position, row_reasons in zip(batch, found, strict=True):
                reasons[position] = row_reasons
        return reasons

    def _rows_in_a_block(self) -> int:
        cells_for_a_row = 4 * len(self._explaining) * len(self._background.columns)
        return int(np.clip(_CELLS_IN_A_BLOCK // cells_for_a_row, 20, 250))

    def _weigh(self, weighed: list[int], progress: Progress) -> Floats:
        """Measure how far each column moves the scores of some known and some unlabeled rows."""
        training = self._fitted.training
        records = training.records.take(training.sample_rows(_WEIGHING_ROWS, _WEIGHING_ROWS, self._fitted.seed))

        def weigh_block(block: slice) -> list[float]:
            swaps = [value_swaps(records, index, self._usual[index]) for index in weighed[block]]
            effects = _effects(self._fitted.engine.model_, records, swaps, progress.quiet())
            return [float(np.abs(effect).sum()) for effect in effects]

        weights = np.concatenate(map_tasks(weigh_block, blocks(len(weighed), 20), progress))
        return weights / max(weights.sum(), 1e-300)

    def _reasons(
        self, model: Model, records: Records, merits: dict[int, Floats], table: Table, rows: Ints, progress: Progress
    ) -> list[tuple[Reason, ...]]:
        swaps = [
            word_swaps(records, index, merits[index])
            if index in merits
            else value_swaps(records, index, self._usual[index])
            for index in self._explaining
        ]
        found: list[list[Reason]] = [[] for _ in rows]
        for swap, effects in zip(swaps, _effects(model, records, swaps, progress), strict=True):
            name, cells = swap.column.name, table.column(swap.column.name)
            standings = _standings(records.columns[swap.index], self._background.columns[swap.index])
            for subject in np.flatnonzero(np.abs(effects) > 1e-9):
                at, effect = swap.subject_rows[subject], float(effects[subject])
                found[at].append(
                    Reason(name, effect, word=swap.words[subject])
                    if swap.words
                    else Reason(name, effect, cells.cell(rows[at]).strip(), standing=standings[at])
                )
        most = _MOST_WITH_WORDS if merits else MOST_REASONS
        return [tuple(sorted(each, key=lambda reason: -abs(reason.effect))[:most]) for each in found]


def _standings(column: Column, background: Column) -> list[Standing | None]:
    usual = np.sort(background.values[~np.isnan(background.values)]) if isinstance(column, NumberColumn) else ()
    if not len(usual) or len(np.unique(usual)) < 3:
        return [None] * len(column.values)
    below, up_to = (np.searchsorted(usual, column.values, side) / len(usual) for side in ("left", "right"))
    standings = _DATE_STANDINGS if column.kind is Kind.DATE else _NUMBER_STANDINGS
    cases = [np.isnan(column.values), up_to <= 0.05, up_to <= 0.25, below >= 0.95, below >= 0.75]
    return [(None, *standings)[case] for case in np.select(cases, range(5), 0)]


def _effects(model: Model, records: Records, swaps: list[Swaps], progress: Progress) -> list[Floats]:
    """Score the rows as they are and under every swap, all in one call; return each subject's fall in score."""
    sources = np.concatenate([np.arange(len(records)), *(swap.subject_rows[swap.subjects] for swap in swaps)])
    columns = list(records.take(sources).columns)
    ends = len(records) + np.cumsum([len(swap.subjects) for swap in swaps])
    for swap, end in zip(swaps, ends, strict=True):
        values = swap.column.values[sources]
        values[end - len(swap.subjects) : end] = swap.values
        columns[swap.index] = with_values(swap.column, values)
    scores = model.score(Records(tuple(columns)), progress)
    falls = np.split(scores[sources] - scores, [len(records), *ends[:-1]])[1:]
    return [
        np.bincount(swap.subjects, swap.weights * fall, len(swap.subject_rows)).astype(float)
        for swap, fall in zip(swaps, falls, strict=True)
    ]
