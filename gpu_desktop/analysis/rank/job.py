"""The main job: from a dataset to a ranked list."""

import platform

import numpy as np
import scipy
import sklearn

from gpu_desktop.analysis.explain.reasons import EXPLAINED_ROWS, Explainer
from gpu_desktop.analysis.rank.fitting import Fitted, fit
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.base.about import NAME, VERSION
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.diagnostics.checks import run_checks
from gpu_desktop.features.prepare import Prepared, prepare
from gpu_desktop.review.log import now
from gpu_desktop.validation.assessment import assess
from gpu_desktop.validation.assessment_text import scheme_sentences


def rank(
    dataset: Dataset, settings: RunSettings, progress: Progress = UNWATCHED, prepared: Prepared | None = None
) -> tuple[Ranking, Fitted]:
    prepared = prepared or prepare(dataset, progress.quiet())
    fitted = fit(prepared, settings, progress.stage("Learning from the known positives", 0, 0.7))
    held_out = fitted.engine.held_out_
    assessment = assess(fitted.engine.learn, fitted.training, held_out, settings.seed, progress.part(0.7, 0.75))
    rows = np.flatnonzero(prepared.training.unlabeled)
    rows = rows[np.lexsort((prepared.training.keys[rows], -held_out.scores[rows]))]  # ties owe nothing to the file
    checking = progress.stage("Checking the result", 0.75, 0.8)
    checks = run_checks(dataset, prepared, held_out.scores, settings.seed, checking, fitted.engine.selection_bias_)
    explainer = Explainer(fitted, progress.stage("Finding the columns that matter", 0.8, 0.85))
    reasons = explainer.explain(rows[:EXPLAINED_ROWS], progress.stage("Finding each row's reasons", 0.85, 1))
    ranking = Ranking(
        dataset=dataset,
        settings=settings,
        table=prepared.table,
        features=tuple(prepared.training.records.names),
        held_out=held_out.scores,
        members=held_out.members,
        rows=rows,
        known_rows=np.flatnonzero(prepared.training.known),
        reasons=dict(zip(rows[:EXPLAINED_ROWS].tolist(), reasons, strict=True)),
        truth=prepared.truth,
        truth_given=prepared.truth_given,
        influences=explainer.influences,
        density=fitted.engine.density_view(),
        checks=checks,
        description=(*fitted.engine.describe(), *scheme_sentences(assessment.scheme, assessment.blocks)),
        notes=(*(note.message for note in prepared.notes if not note.warning), *explainer.notes),
        assessment=assessment,
        versions=_versions(),
        time=now(),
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
