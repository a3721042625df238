"""The main job: from a dataset to a ranked list."""

import platform

import numpy as np
import scipy
import sklearn

from gpu_desktop.analysis.explain.reasons import EXPLAINED_ROWS, Explainer
from gpu_desktop.analysis.rank.fitting import Fitted, fit, with_review
from gpu_desktop.analysis.rank.hidden import hidden_share
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.review import Mark, Review, decisions_by_row, rows_marked
from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.diagnostics.checks import run_checks
from gpu_desktop.engines.base import check_training
from gpu_desktop.features.prepare import prepare


def rank(
    dataset: Dataset, settings: RunSettings, review: Review | None = None, progress: Progress = UNWATCHED
) -> tuple[Ranking, Fitted]:
    """Rank the unlabeled rows. Given a review, its confirmed rows serve as positives and rejected ones as negatives."""
    prepared = prepare(dataset, progress.stage("Preparing the table", 0, 0.06))
    check_training(prepared.training)
    decisions = decisions_by_row(review or Review(), prepared.table, dataset.id_column, progress.part(0.06, 0.07))
    training = with_review(
        prepared.training, rows_marked(decisions, Mark.CONFIRMED), rows_marked(decisions, Mark.REJECTED)
    )
    fitted = fit(prepared.table, training, settings, progress.stage("Learning from the known positives", 0.07, 0.75))
    scores = fitted.engine.held_out_.scores
    rows = np.flatnonzero(training.unlabeled)
    rows = rows[np.argsort(-scores[rows], kind="stable")]

    # Rows confirmed in review are no random sample of the positives, so the estimate and checks do without them.
    known = prepared.training.known
    checks = run_checks(dataset, prepared, scores, settings.seed, progress.stage("Checking the result", 0.75, 0.78))
    hidden = hidden_share(prepared.training, scores, checks, settings.seed, progress.part(0.78, 0.8))

    explainer = Explainer(fitted, progress.stage("Finding the columns that matter", 0.8, 0.85))
    reasons = explainer.explain(rows[:EXPLAINED_ROWS], progress.stage("Finding each row's reasons", 0.85, 1))
    ranking = Ranking(
        dataset=dataset,
        settings=settings,
        table=prepared.table,
        features=tuple(training.records.names),
        rows=rows,
        scores=scores[rows],
        reasons=tuple(reasons),
        truth=None if prepared.truth is None else prepared.truth[rows],
        truth_given=None if prepared.truth_given is None else prepared.truth_given[rows],
        known_rows=np.flatnonzero(known),
        known_scores=scores[known],
        confirmed_rows=np.flatnonzero(training.reviewed & training.known),
        rejected_rows=np.flatnonzero(training.reviewed & training.negative),
        reviewed_scores=scores[training.reviewed],
        hidden=hidden,
        influences=explainer.influences,
        density=fitted.engine.density_view(),
        checks=checks,
        description=tuple(fitted.engine.describe()),
        notes=(*(note.message for note in prepared.notes if not note.warning), *explainer.notes),
        versions=_versions(),
    )
    return ranking, fitted


def _versions() -> dict[str, str]:
    return {
        NAME: VERSION,
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "SciPy": scipy.__version__,
        "scikit-learn": sklearn.__version__,
    }
