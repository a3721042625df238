"""The default engine."""

from dataclasses import dataclass, replace
from typing import Any, Self, cast

from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.base.parallel import single_threaded_libraries
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.diagnostics.selection_bias import find_selection_bias
from gpu_desktop.engines.auto.blend import Blend, learn_blend
from gpu_desktop.engines.auto.plan import Plan, make_plan
from gpu_desktop.engines.auto.recipes import MOST_OTHERS
from gpu_desktop.engines.auto.steadying import steadied
from gpu_desktop.engines.base import Engine, check_training
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.positive_density import build_view
from gpu_desktop.features.records import TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.splitters.random import RandomSplitter
from gpu_desktop.validation.splitters.registry import splitter_for

_FEW_KNOWN = 30
_MEMBERS = {
    "words": "the words",
    "linear": "a weighted sum of the columns",
    "wary": "the same, wary of unlabeled rows that look positive",
    "kernel": "likeness to other rows",
    "smooth": "a forest of trees with random cuts",
    "sharp": "a forest of trees with sharp cuts",
}


@dataclass(eq=False, repr=False)
class Auto(Engine):
    """Blends several learners, and allows for a column that guided the search."""

    title = "Automatic"
    summary = (
        "Blends several kinds of model, and allows for known positives that were found in only one corner of the "
        "table. The best choice unless you have a reason for another."
    )
    source = "This program's own method, described in its manual."
    takes_arcs = True
    random_state: Any = None

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Blend:
        suspects = find_selection_bias(training, seed, progress.quiet())
        return learn_blend(training, make_plan(training, suspects), seed, progress)

    def fit_training(self, training: TrainingSet, progress: Progress = UNWATCHED) -> Self:
        check_training(training)
        seed = self._seed()
        with single_threaded_libraries():
            suspects = find_selection_bias(training, seed, progress.part(0, 0.08))
        plan = make_plan(training, suspects)
        corrected = {training.records.names[column]: share for column, share in plan.corrections.items()}
        self.selection_bias_ = tuple(
            replace(each, corrected=corrected.get(each.variable.column, 0)) for each in suspects
        )
        fitted = _Planned(plan, seed).fit_training(training, progress.part(0.08, 0.95))
        final, held_out = cast(Blend, fitted.model_), fitted.held_out_
        # A row's neighbours or group would give it away to a blend that left out that row alone.
        if isinstance(splitter_for(training), RandomSplitter) and training.unlabeled.sum() <= MOST_OTHERS:
            held_out = steadied(held_out, final, training)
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
    total = blend.says.sum()
    says = {part.name: part.say / total for part in blend.parts if part.name in _MEMBERS}
    if blend.trusted_share is None or not blend.encoder.columns:
        sentences.append("That network describes the known positives; it has no say in this list.")
    else:
        sentences.append("As you set some of its links, it helped to tell which unlabeled rows to trust as negatives.")
    if blend.encoder.columns:
        shares = "; ".join(f"{_MEMBERS[name]} ({say:.0%})" for name, say in says.items())
        sentences.append(
            f"The list blends models. Known positives that they had not seen set each one's say: {shares}."
        )
    if blend.encoder.text_model:
        texts = listed(column.name for column in training.records.columns if isinstance(column, TermColumn))
        sentences.append(f"The words and pairs of words in {texts} were weighed together by ridge regression.")
    for column, share in plan.corrections.items():
        sentences.append(
            f"The known positives crowd into part of {quoted(names[column])}, which may only be how they were found. "
            f"{share:.0%} of the blend plays that column down, to find positives in the rest of it too."
        )
    if plan.searched:
        sentences.append(f"{plan.searched:.0%} of the blend sets the known positives against where people looked.")
    if negatives := int(training.negative.sum()):
        sentences.append(f"It also learned from {counted(negatives, 'confirmed negative')}.")
    return [*sentences, *blend.notes]
