"""The stages after the dataset (prepare, fit, estimate, explain), each kept until its inputs change."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from gpu_desktop.analysis.explain.reasons import EXPLAINED_ROWS, Explainer
from gpu_desktop.analysis.rank.fitting import Fitted, refit
from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.revision import Marked, marked_rows, revise
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.engines.update.updater import Update, Updater
from gpu_desktop.features.prepare import Prepared, prepare
from gpu_desktop.review.log import Mark

T = TypeVar("T")


class Stages:
    """Every stage is a pure function, so threads may share this: at worst, two work out the same thing."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def prepared(self, dataset: Dataset, progress: Progress) -> Prepared:
        return self._keep("prepared", dataset, lambda: prepare(dataset, progress))

    def rank(self, dataset: Dataset, settings: RunSettings, progress: Progress = UNWATCHED) -> Ranking:
        prepared = self.prepared(dataset, progress.stage("Preparing the table", 0, 0.07))
        ranking, fitted = rank(dataset, settings, progress.part(0.07, 1), prepared)
        self._kept["fitted"] = ranking, fitted
        return ranking

    def is_fitted(self, ranking: Ranking) -> bool:
        return self._kept.get("fitted", (None,))[0] is ranking

    def fitted(self, ranking: Ranking, progress: Progress = UNWATCHED) -> Fitted:
        """Projects store no model, so that of a reopened one is fitted again."""
        return self._keep("fitted", ranking, lambda: refit(ranking, self._prepared_for(ranking, progress), progress))

    def update(self, ranking: Ranking, marked: Marked, progress: Progress) -> Update | None:
        """Return what the decisions teach, or None if there are none. It needs no fit."""
        settled = {row: mark is Mark.CONFIRMED for row, mark in marked if mark is not Mark.UNSURE}
        if not settled:
            return None

        def updater() -> Updater:
            training = self._prepared_for(ranking, progress).training
            return Updater(training, ranking.held_out, ranking.members, ranking.settings.seed, progress)

        rows, positive = np.array(list(settled)), np.array(list(settled.values()))
        return self._keep("updater", ranking, updater).update(rows, positive, progress)

    def listing(self, study: Study, progress: Progress = UNWATCHED) -> Listing:
        """Bring the list in step with the review. The listing's own `study` holds the new revision."""
        if (ranking := study.ranking) is None:
            raise InputError("There is no ranked list yet. Run a method first.")

        def scores_after(marked: Marked) -> Floats:
            update = self.update(ranking, marked, progress.quiet())
            return ranking.held_out if update is None else update.scores

        marked, revision = marked_rows(ranking, study.review), study.revision
        learned = len(marked[: study.frozen_at])
        if revision is None or (revision.marked, revision.learned) != (marked, learned):
            revision = revise(ranking, marked, learned, scores_after, revision, progress)
        return Listing.of(replace(study, revision=revision), ranking, revision)

    def explainer(self, ranking: Ranking, progress: Progress) -> Explainer:
        return self._keep("explainer", ranking, lambda: Explainer(self.fitted(ranking, progress), progress))

    def update_of(self, listing: Listing, progress: Progress) -> Update | None:
        return self.update(listing.ranking, listing.revision.marked[: listing.revision.learned], progress)

    def explained(self, listing: Listing, progress: Progress = UNWATCHED) -> Listing:
        """Give the rows that now lead the list the reasons for their present scores."""
        if listing.revision.reasons or (update := self.update_of(listing, progress.quiet())) is None:
            return listing
        rows = listing.rows[:EXPLAINED_ROWS]
        found = self.explainer(listing.ranking, progress.quiet()).explain(rows, progress, update)
        revision = replace(listing.revision, reasons=dict(zip(rows.tolist(), found, strict=True)))
        return replace(listing, study=replace(listing.study, revision=revision), revision=revision)

    def _prepared_for(self, ranking: Ranking, progress: Progress) -> Prepared:
        prepared = self.prepared(ranking.dataset, progress.quiet())
        if len(prepared.table) != len(ranking.table):
            raise InputError("This list is from a version that matched the known positives differently. Run again.")
        return prepared

    def _keep(self, stage: str, inputs: object, work: Callable[[], T]) -> T:
        kept = self._kept.get(stage)
        if kept is None or kept[0] != inputs:
            kept = self._kept[stage] = inputs, work()
        return kept[1]
