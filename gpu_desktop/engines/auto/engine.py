"""The default engine: the blend for the ranking, and a network of the known positives to look at."""

from typing import Any, Self, cast

import numpy as np

from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.base.parallel import single_threaded_libraries
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.auto.blend import Blend, find_corrections, learn_blend
from gpu_desktop.engines.base import Engine, check_training
from gpu_desktop.engines.density_view import DensityView
from gpu_desktop.engines.positive_density import build_view
from gpu_desktop.features.training import TrainingSet


class Auto(Engine):
    """Blends generative and discriminative learners, and allows for a column that steered the labels."""

    title = "Automatic"
    summary = (
        "Blends four kinds of model, and allows for known positives that were found in only one corner of the table. "
        "The best choice unless you have a reason for another."
    )
    takes_arcs = True
    source = "This program's own method, described in its manual."

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Blend:
        return learn_blend(training, find_corrections(training, seed, progress), seed, progress)

    def fit_training(self, training: TrainingSet, progress: Progress = UNWATCHED) -> Self:
        check_training(training)
        seed = self._seed()
        with single_threaded_libraries():
            corrections = find_corrections(training, seed, progress.quiet())
        fitted = _Corrected(corrections, seed).fit_training(training, progress.part(0.05, 0.9))
        self.model_, self.held_out_, self.classes_ = fitted.model_, fitted.held_out_, fitted.classes_
        final = cast(Blend, self.model_)
        densities = [cast(Blend, model).density for model in self.held_out_.models]
        self._view = build_view(training, final.density, self.held_out_.folds, densities, None, progress.part(0.9, 1))
        self._description = _describe(final, training)
        return self

    def describe(self) -> list[str]:
        return self._description

    def density_view(self) -> DensityView:
        return self._view


class _Corrected(Engine):
    """The blend under corrections settled beforehand. Folds that each chose their own would not share a scale."""

    def __init__(self, corrections: dict[int, float], random_state: int) -> None:
        self.corrections = corrections
        self.random_state = random_state

    def learn(self, training: TrainingSet, seed: int, progress: Progress) -> Blend:
        return learn_blend(training, self.corrections, seed, progress)


def _describe(blend: Blend, training: TrainingSet) -> list[str]:
    names = training.records.names
    sentences = [
        "Blended four models: how common each value is among known positives (naive Bayes), a weighted sum of the "
        "columns (logistic regression), likeness to other rows (a kernel model) and a forest of decision trees.",
        "Unlabeled rows served as negatives only as far as a first, rough list made them look unlike the positives.",
    ]
    for column, share in blend.corrections.items():
        sentences.append(
            f"The known positives crowd into part of {quoted(names[column])}, which may only be how they were found. "
            f"{'All' if share > 0.99 else f'About {round(share, 1):.0%}'} of the blend allows for that, and looks for "
            "positives in the rest of that column too."
        )
    if blend.encoder.texts:
        texts = listed(names[column] for column in blend.encoder.texts)
        sentences.append(f"The words in {texts} were weighed by a linear model, whose score the four then used.")
    if negatives := int(np.count_nonzero(training.negative)):
        sentences.append(f"Learned from {counted(negatives, 'confirmed negative')} as well.")
    return [*sentences, *blend.notes]
