"""The live model behind a ranking. Projects do not store it; it is fitted again when it is needed."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.registry import build_engine
from gpu_desktop.features.prepare import Prepared
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.table import Table


@dataclass(frozen=True, eq=False)
class Fitted:
    engine: Engine
    training: TrainingSet
    table: Table
    seed: int
    warning: str = ""  # set if this is a refit that disagrees with the stored scores


def fit(prepared: Prepared, settings: RunSettings, progress: Progress) -> Fitted:
    engine = build_engine(settings.method, {**settings.options, "random_state": settings.seed})
    training = replace(prepared.training, forbidden_arcs=settings.forbidden_arcs, required_arcs=settings.required_arcs)
    return Fitted(engine.fit_training(training, progress), training, prepared.table, settings.seed)


def refit(ranking: Ranking, prepared: Prepared, progress: Progress = UNWATCHED) -> Fitted:
    """Fit the model of a stored ranking again, and check that it still gives that ranking's scores."""
    fitted = fit(prepared, ranking.settings, progress.stage("Rebuilding the model"))
    scores = fitted.engine.held_out_.scores[ranking.rows]
    if np.allclose(scores, ranking.scores, rtol=0, atol=0.01 * float(np.std(ranking.scores)) + 1e-9):
        return fitted
    top = min(100, len(scores))
    shared = int((np.argsort(-scores, kind="stable")[:top] < top).sum())
    return replace(
        fitted,
        warning=(
            f"The rebuilt model does not quite give the stored scores: {shared} of its top {top} are in the stored "
            f"top {top}. Another version or computer can cause this. Run again to bring the list and model in step."
        ),
    )
