"""The comparison job: several methods, cross-validated on the same folds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from gpu_desktop.analysis.compare.figures import ESTIMATES, NO_LEADERBOARD, method_result, with_estimate, with_methods
from gpu_desktop.analysis.compare.plan import Plan, plan_with_truth, plan_without_truth
from gpu_desktop.analysis.compare.rates import Predictions, count_rates
from gpu_desktop.analysis.compare.result import CompareSettings, Comparison, Failure, Rates
from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.classifiers import classifier_name, fit_classifier
from gpu_desktop.engines.matrix_rows import ClassifierModel, encode_rows
from gpu_desktop.engines.registry import build_engine
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine
from gpu_desktop.review.log import Review
from gpu_desktop.validation.assessment import random_auc
from gpu_desktop.validation.cross_fitting import Learner, Model, cross_fit

_CEILINGS = ("linear-svm", "forest")
_METHODS_START = 0.12  # on the progress bar


def compare(
    dataset: Dataset,
    settings: CompareSettings,
    progress: Progress = UNWATCHED,
    on_partial: Callable[[Comparison], None] | None = None,
    study: Study | None = None,
    stages: Stages | None = None,
) -> Comparison:
    """Cross-validate the chosen methods. `on_partial` gets the comparison so far each time one finishes or fails.

    Without true classes, the hidden share is that of the `study`'s list, which is made first if it has none.
    """
    engines, stages = _engines(settings), stages or Stages()
    prepared = stages.prepared(dataset, progress.stage("Preparing the table", 0, 0.03))
    start = progress.part(0.03, _METHODS_START)
    if settings.use_truth and prepared.truth is not None and prepared.truth_given is not None:
        plan = plan_with_truth(prepared.training, prepared.truth, prepared.truth_given, settings.seed)
        comparison = _with_ceiling(_begun(plan, settings), plan, start.stage("Learning with true labels"))
    else:
        plan = plan_without_truth(prepared.training, settings.seed)
        study = study or Study(dataset, RunSettings(seed=settings.seed))
        comparison = _with_hidden_share(_begun(plan, settings), replace(study, dataset=dataset), stages, start)
    comparison = replace(comparison, protocol=(*comparison.protocol, *(note.message for note in prepared.notes)))

    finished: list[tuple[str, str, Rates]] = []
    failures: list[Failure] = []
    edges = np.linspace(_METHODS_START, 1, len(engines) + 1)
    for index, (name, engine) in enumerate(engines.items()):
        stretch = progress.stage(f"Testing {engine.title} ({index + 1} of {len(engines)})", *edges[index : index + 2])
        try:
            finished.append((name, engine.title, _test_method(engine.learn, plan, settings.seed, stretch)))
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001  # kept in the result, so that the other methods are not lost
            failures.append(Failure(name, engine.title, _message(error)))
        comparison = replace(comparison, failures=tuple(failures), pending=tuple(engines)[index + 1 :])
        comparison = with_methods(comparison, finished)
        if on_partial is not None:
            on_partial(comparison)
    return comparison


def cross_validate(learn: Learner, plan: Plan, share: float, seed: int, progress: Progress) -> Predictions:
    held_out = cross_fit(partial(_learn_from_share, learn, plan, share), plan.rows, plan.splits, seed, progress)
    thresholds = np.array([model.threshold for model in held_out.models])
    return Predictions(held_out.scores, held_out.scores > thresholds[held_out.folds])


def _learn_from_share(
    learn: Learner, plan: Plan, share: float, training: TrainingSet, seed: int, progress: Progress
) -> Model:
    return learn(plan.with_share(training, share, seed), seed, progress)


def _engines(settings: CompareSettings) -> dict[str, Engine]:
    """Build every method first, so that a mistake in the settings costs no waiting."""
    if not settings.methods:
        raise InputError("No method is chosen. Choose at least one to test.")
    if settings.hidden_share is not None and not 0 < settings.hidden_share < 1:
        raise InputError(
            f"To compare methods, the hidden share must be above 0 and below 1, not {settings.hidden_share}."
        )
    return {name: build_engine(name, settings.options.get(name, {})) for name in settings.methods}


def _begun(plan: Plan, settings: CompareSettings) -> Comparison:
    return Comparison(
        settings=settings,
        with_truth=plan.with_truth,
        fold_count=plan.fold_count,
        shares=plan.shares,
        curve_share=plan.curve_share,
        positive_share=float((plan.positives & plan.listed).sum() / plan.listed.sum()),
        top_k=plan.top_k,
        chance=plan.top_k / plan.list_length,
        methods=(),
        failures=(),
        pending=settings.methods,
        ceiling=None,
        positive=NO_LEADERBOARD,
        negative=NO_LEADERBOARD,
        protocol=plan.notes,
        scheme=plan.scheme,
    )


def _test_method(learn: Learner, plan: Plan, seed: int, progress: Progress) -> Rates:
    also_at_random = plan.scheme in ("space", "time")
    edges = np.linspace(0, 1, len(plan.shares) + also_at_random + 1)
    by_share = {
        share: cross_validate(learn, plan, share, seed, progress.part(*edges[index : index + 2]))
        for index, share in enumerate(plan.shares)
    }
    learn = partial(_learn_from_share, learn, plan, plan.curve_share)
    at_random = random_auc(learn, plan.rows, seed, progress.part(*edges[-2:])) if also_at_random else None
    return count_rates(plan, by_share, at_random)


def _with_hidden_share(comparison: Comparison, study: Study, stages: Stages, progress: Progress) -> Comparison:
    share = comparison.settings.hidden_share
    if study.ranking is None or study.ranking.dataset != study.dataset:
        review = study.review if study.ranking is None else Review()  # another table's marks name other rows
        if share is not None and not review.by_row:
            assumption = f"{ESTIMATES}, and your own figure: {share:.1%} of the unlabeled rows are positive."
            return replace(comparison, positive_share=share, assumption=assumption)
        ranking, _ = rank(study.dataset, study.settings, progress, stages.prepared(study.dataset, progress.quiet()))
        study = Study(study.dataset, study.settings, ranking, review=review)
    return with_estimate(comparison, stages.listing(replace(study, own_share=share), progress.quiet()).estimate)


def _with_ceiling(comparison: Comparison, plan: Plan, progress: Progress) -> Comparison:
    results = {}
    for index, classifier in enumerate(_CEILINGS):
        stretch = progress.part(index / len(_CEILINGS), (index + 1) / len(_CEILINGS))
        learn = partial(_learn_from_truth, classifier)
        predictions = cross_validate(learn, plan, 1.0, comparison.settings.seed, stretch)
        rates = count_rates(plan, dict.fromkeys(plan.shares, predictions))
        results[classifier] = method_result(comparison, "ceiling", "Given all true labels", rates)
    best = max(results, key=lambda name: sum(results[name].figures.f_score(side).value for side in (False, True)))
    note = f"The ceiling is an ordinary classifier, {classifier_name(best)}, that learned from every row's true class."
    return replace(comparison, ceiling=replace(results[best], by_share=()), protocol=(*comparison.protocol, note))


def _learn_from_truth(classifier: str, training: TrainingSet, seed: int, progress: Progress) -> Model:
    rows = encode_rows(training, seed, progress)
    weights = rows.weights / rows.weights.mean()
    fitted = fit_classifier(classifier, rows.matrix, rows.sample.known, seed, weights, progress)
    return ClassifierModel(rows.encoder, fitted, PlattLine(1.0, 0.0), 0.0, rows.notes)


def _message(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs, or use fewer columns."
    return f"An unexpected error stopped it ({type(error).__name__}: {error})."
