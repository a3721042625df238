"""The default engine."""

from typing import Any, Self, cast

from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.base.parallel import single_threaded_libraries
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.diagnostics.selection_bias import find_selection_bias
from gpu_desktop.engines.auto.blend import Blend, learn_blend
from gpu_desktop.engines.auto.plan import Plan, make_plan
from gpu_desktop.engines.base import Engine, check_training
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.positive_density import build_view
from gpu_desktop.features.training import TrainingSet

_FEW_KNOWN = 250


class Auto(Engine):
    """Blends generative and discriminative learners, and allows for a column that guided the search."""

    title = "Automatic"
    summary = (
        "Blends several kinds of model, and allows for known positives that were found in only one corner of the "
        "table. The best choice unless you have a reason for another."
    )
    source = "This program's own method, described in its manual."
    takes_arcs = True

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Blend:
        suspects = find_selection_bias(training, seed, progress.quiet())
        return learn_blend(training, make_plan(training, suspects, seed, progress.quiet()), seed, progress)

    def fit_training(self, training: TrainingSet, progress: Progress = UNWATCHED) -> Self:
        check_training(training)
        seed = self._seed()
        with single_threaded_libraries():
            self.selection_bias_ = find_selection_bias(training, seed, progress.part(0, 0.08))
            plan = make_plan(training, self.selection_bias_, seed, progress.part(0.08, 0.15))
        fitted = _Planned(plan, seed).fit_training(training, progress.part(0.15, 0.95))
        final, held_out = cast(Blend, fitted.model_), fitted.held_out_
        densities = [cast(Blend, model).density for model in held_out.models]
        self._view = build_view(
            training, final.density, held_out.folds, densities, final.trusted_share, progress.part(0.95, 1)
        )
        self._description = _describe(final, training)
        self.model_, self.held_out_, self.classes_ = final, held_out, fitted.classes_
        return self

    def describe(self) -> list[str]:
        return list(self._description)

    def density_view(self) -> DensityView:
        return self._view


class _Planned(Engine):
    """Learns every fold by one plan."""

    def __init__(self, plan: Plan, random_state: int) -> None:
        self.plan = plan
        self.random_state = random_state

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Blend:
        return learn_blend(training, self.plan, seed, progress)

    def count_folds(self, training: TrainingSet) -> int:
        """A few known positives can ill spare a fifth of their number, and their folds are quick to learn."""
        return 10 if training.known.sum() <= _FEW_KNOWN else 5


def _describe(blend: Blend, training: TrainingSet) -> list[str]:
    names, plan = training.records.names, blend.plan
    sentences = blend.density.describe(int(training.known.sum()))
    if plan.usual > 1e-6:
        sentences += [
            "That network and a first, rough list told which unlabeled rows could be trusted as negatives.",
            "Then it blended four models: how common each value is among positives (naive Bayes), a weighted sum of "
            "the columns (logistic regression), likeness to other rows (a kernel model) and a forest of trees.",
        ]
    else:
        sentences.append(
            "That network helped to pick negatives. It then blended a weighted sum of the columns (logistic "
            "regression), likeness to other rows (a kernel model) and a forest of trees."
        )
    if plan.boosting:
        sentences.append(
            f"Boosted trees, which find columns that act together, did well and got {plan.boosting:.0%} of the say."
        )
    for column, share in plan.corrections.items():
        extent = "The whole" if share > 0.99 else f"{share:.0%} of the"
        sentences.append(
            f"The known positives crowd into part of {quoted(names[column])}, which may only be how they were found. "
            f"{extent} blend plays that column down, to find positives in the rest of it too."
        )
    if blend.encoder.texts:
        texts = listed(names[column] for column in blend.encoder.texts)
        sentences.append(f"The words in {texts} were first weighed into one score by a linear model.")
    if negatives := int(training.negative.sum()):
        sentences.append(f"It also learned from {counted(negatives, 'confirmed negative')}.")
    return [*sentences, *blend.notes]
