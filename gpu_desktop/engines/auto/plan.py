"""What is settled once for a table, before any fold is learned: folds that each chose would not share a scale."""

from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.base.parallel import map_tasks, task_seed
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.selection_bias import SelectionBias
from gpu_desktop.engines.auto.inputs import InputEncoder, Inputs
from gpu_desktop.engines.auto.members import Boosting
from gpu_desktop.engines.auto.recipes import FirstPass, draw_sample, held_out_mean, learn_network, plain_parts
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.folds import assign_folds

_LEAST_SHARE = 0.2  # a smaller part of the blend is not worth learning
_FEWEST_TO_BOOST = 80
_TRIAL_FOLDS = 3


@dataclass(frozen=True)
class Plan:
    """Shares of the blend. What they leave goes to the usual members, which take the labels at face value."""

    corrections: dict[int, float]  # for each column that seems to have guided the search
    boosting: float = 0.0

    @property
    def usual(self) -> float:
        return max(1 - sum(self.corrections.values()) - self.boosting, 0.0)


def make_plan(training: TrainingSet, suspects: tuple[SelectionBias, ...], seed: int, progress: Progress) -> Plan:
    plan = Plan(_corrections(suspects, training.records.names))
    if plan.usual < 0.5 or training.known.sum() < _FEWEST_TO_BOOST:
        return plan
    sample = draw_sample(training, seed)
    sample = sample.take(~sample.negative)
    inputs = InputEncoder.fit(sample, [], seed, progress.quiet())[1]
    return replace(plan, boosting=plan.usual * _boosting_share(training, inputs, sample, seed, progress))


def _corrections(suspects: tuple[SelectionBias, ...], names: list[str]) -> dict[int, float]:
    shares = {names.index(each.variable.column): each.share for each in suspects[:2] if each.share >= _LEAST_SHARE}
    total = sum(shares.values())
    return {column: share / total for column, share in shares.items()} if total > 1 - _LEAST_SHARE else shares


def _boosting_share(training: TrainingSet, inputs: Inputs, sample: TrainingSet, seed: int, progress: Progress) -> float:
    """Let boosting in only if it clearly lifts held-out known positives: it is quick to learn a bias as well."""
    known, folds = sample.known, assign_folds(sample.known, _TRIAL_FOLDS, seed)

    def trial(fold: int | None) -> Floats:
        random = np.random.default_rng(task_seed(seed, _TRIAL_FOLDS if fold is None else fold))
        if fold is None:
            likelihoods = learn_network(sample, seed, progress.quiet()).score(sample.records, progress.quiet())
            first = FirstPass.of(training, sample, inputs, likelihoods)
            return held_out_mean(plain_parts(first, 1.0, random, progress.quiet()))
        rest = folds != fold
        return Boosting.fit(inputs.matrix[rest], known[rest], np.ones(rest.sum()), random).score(inputs)

    usual, *by_fold = map_tasks(trial, [None, *range(_TRIAL_FOLDS)], progress)
    gains = _heights(usual + np.choose(folds, by_fold), known) - _heights(usual, known)
    gain, error = float(gains.mean()), gains.std() / np.sqrt(len(gains))
    return min(0.35 + 3 * gain, 0.85) if gain > 2 * error else 0.0


def _heights(scores: Floats, known: Mask) -> Floats:
    """How high each known row stands among the others, on a log scale that levels off where all are positive."""
    others = np.sort(scores[~known])
    return -np.log(len(others) - np.searchsorted(others, scores[known]) + known.sum())
