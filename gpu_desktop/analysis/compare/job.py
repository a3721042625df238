"""The comparison job: several methods, cross-validated on the same folds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gpu_desktop.analysis.compare.figures import Evaluation, Measured, Predictions
from gpu_desktop.analysis.compare.plan import Plan, plan_with_truth, plan_without_truth
from gpu_desktop.analysis.compare.result import CompareSettings, Comparison, Failure, MethodResult
from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.classifiers import classifier_name, fit_classifier
from gpu_desktop.engines.matrix_rows import ClassifierModel, encode_rows
from gpu_desktop.engines.registry import DEFAULT_ENGINE, build_engine
from gpu_desktop.estimates.estimate import estimate
from gpu_desktop.features.prepare import prepare
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.regression.platt import PlattLine
from gpu_desktop.validation.cross_fitting import Learner, Model, cross_fit

_FALLBACK_ENGINE = "pnb"  # estimates the hidden share if the default method fails
_CEILINGS = ("linear-svm", "forest")
_LARGEST_ESTIMATE = 0.9  # corrections divide by what is left
_METHODS_START = 0.12  # on the progress bar


@dataclass(frozen=True, eq=False)
class _Basis:
    """What every method is measured against."""

    evaluation: Evaluation
    notes: tuple[str, ...]
    ceiling: MethodResult | None = None
    reference: tuple[str, Predictions] | None = None  # the method behind the hidden share, with all labels


def compare(
    dataset: Dataset,
    settings: CompareSettings,
    progress: Progress = UNWATCHED,
    on_partial: Callable[[Comparison], None] | None = None,
) -> Comparison:
    """Cross-validate the chosen methods. `on_partial` gets the comparison so far each time one finishes or fails."""
    engines = _engines(settings)
    prepared = prepare(dataset, progress.stage("Preparing the table", 0, 0.03))
    if settings.use_truth and prepared.truth is not None and prepared.truth_given is not None:
        plan = plan_with_truth(prepared.training, prepared.truth, prepared.truth_given, settings.seed)
        basis = _true_basis(plan, settings.seed, progress.stage("Learning with true labels", 0.03, _METHODS_START))
    else:
        plan = plan_without_truth(prepared.training, settings.seed)
        basis = _estimated_basis(plan, settings, progress.part(0.03, _METHODS_START))
    basis = replace(basis, notes=(*plan.notes, *basis.notes, *(note.message for note in prepared.notes)))

    finished: list[Measured] = []
    failures: list[Failure] = []
    edges = np.linspace(_METHODS_START, 1, len(engines) + 1)
    for index, (name, engine) in enumerate(engines.items()):
        stretch = progress.stage(f"Testing {engine.title} ({index + 1} of {len(engines)})", *edges[index : index + 2])
        try:
            finished.append(_test_method(name, engine, basis, settings, stretch))
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001  # kept in the result, so that the other methods are not lost
            failures.append(Failure(name, engine.title, _message(error)))
        comparison = _comparison(settings, basis, finished, failures, pending=tuple(engines)[index + 1 :])
        if on_partial is not None:
            on_partial(comparison)
    return comparison


def cross_validate(learn: Learner, plan: Plan, share: float, seed: int, progress: Progress) -> Predictions:
    def learn_from_share(training: TrainingSet, seed: int, progress: Progress) -> Model:
        return learn(plan.with_share(training, share, seed), seed, progress)

    held_out = cross_fit(learn_from_share, plan.rows, plan.splits, seed, progress)
    thresholds = np.array([model.threshold for model in held_out.models])
    return Predictions(held_out.scores, held_out.scores > thresholds[held_out.folds])


def _engines(settings: CompareSettings) -> dict[str, Engine]:
    """Build every method first, so that a mistake in the settings costs no waiting."""
    if not settings.methods:
        raise InputError("No method is chosen. Choose at least one to test.")
    if settings.hidden_share is not None and not 0 < settings.hidden_share < 1:
        raise InputError(
            f"To compare methods, the hidden share must be above 0 and below 1, not {settings.hidden_share}."
        )
    return {name: build_engine(name, settings.options.get(name, {})) for name in settings.methods}


def _test_method(name: str, engine: Engine, basis: _Basis, settings: CompareSettings, progress: Progress) -> Measured:
    plan, predictions = basis.evaluation.plan, {}
    if basis.reference is not None and basis.reference[0] == name and not settings.options.get(name):
        predictions[1.0] = basis.reference[1]
    shares = [share for share in plan.shares if share not in predictions]
    for index, share in enumerate(shares):
        stretch = progress.part(index / len(shares), (index + 1) / len(shares))
        predictions[share] = cross_validate(engine.learn, plan, share, settings.seed, stretch)
    return basis.evaluation.measure(name, engine.title, predictions)


def _estimated_basis(plan: Plan, settings: CompareSettings, progress: Progress) -> _Basis:
    """Settle one hidden share for all. With its own, a method would gain by overestimating it."""
    estimates = "F-score, precision and AUC are estimates. They assume that the known positives are typical of all"
    if (share := settings.hidden_share) is not None:
        return _Basis(
            Evaluation(plan, share), (f"{estimates}, and your figure: {share:.1%} of the unlabeled rows are positive.",)
        )

    progress, notes = progress.stage("Estimating the hidden share"), []
    try:
        name, engine = DEFAULT_ENGINE, build_engine(DEFAULT_ENGINE, {})
        predictions = cross_validate(engine.learn, plan, 1.0, settings.seed, progress)
    except Cancelled:
        raise
    except Exception as error:  # noqa: BLE001  # reported in the notes; the other methods can still be compared
        name, engine = _FALLBACK_ENGINE, build_engine(_FALLBACK_ENGINE, {})
        predictions = cross_validate(engine.learn, plan, 1.0, settings.seed, progress)
        notes.append(f"{engine.title} estimated that share, as the recommended method failed: {_message(error)}")
    hidden = estimate(predictions.scores[plan.positives], predictions.scores[plan.listed], seed=settings.seed)
    share = float(np.clip(hidden.share, 1 / plan.list_length, _LARGEST_ESTIMATE))
    low, high = np.divide([hidden.hidden.low, hidden.hidden.high], plan.listed.sum())
    assumed = (
        f"{estimates}, and that {share:.1%} of the unlabeled rows are positive (estimated once for all methods; "
        f"it could be {min(low, share):.1%} to {max(high, share):.1%})."
    )
    return _Basis(Evaluation(plan, share), (assumed, *notes), reference=(name, predictions))


def _true_basis(plan: Plan, seed: int, progress: Progress) -> _Basis:
    evaluation = Evaluation(plan, float(plan.positives.sum() / plan.listed.sum()))
    results = {}
    for index, classifier in enumerate(_CEILINGS):
        stretch = progress.part(index / len(_CEILINGS), (index + 1) / len(_CEILINGS))
        predictions = cross_validate(partial(_learn_from_truth, classifier), plan, 1.0, seed, stretch)
        results[classifier] = evaluation.measure(
            "ceiling", "Given all true labels", dict.fromkeys(plan.shares, predictions)
        ).result
    best = max(
        results, key=lambda name: results[name].figures.f_positive.value + results[name].figures.f_negative.value
    )
    note = f"The ceiling is an ordinary classifier, {classifier_name(best)}, that learned from every row's true class."
    return _Basis(evaluation, (note,), ceiling=replace(results[best], by_share=()))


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


def _comparison(
    settings: CompareSettings,
    basis: _Basis,
    finished: list[Measured],
    failures: list[Failure],
    pending: tuple[str, ...],
) -> Comparison:
    evaluation, plan = basis.evaluation, basis.evaluation.plan
    return Comparison(
        settings=settings,
        with_truth=plan.with_truth,
        fold_count=plan.fold_count,
        shares=plan.shares,
        curve_share=plan.curve_share,
        positive_share=evaluation.share,
        top_k=evaluation.top_k,
        chance=evaluation.top_k / plan.list_length,
        methods=tuple(method.result for method in finished),
        failures=tuple(failures),
        pending=pending,
        ceiling=basis.ceiling,
        positive=evaluation.leaderboard(finished, negative=False),
        negative=evaluation.leaderboard(finished, negative=True),
        notes=basis.notes,
    )
