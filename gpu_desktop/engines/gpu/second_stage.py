"""The second stage: what learns from the positives and from the negatives that the density picked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.engines.base import Model
from gpu_desktop.engines.classifiers import MOST_ROWS, FittedClassifier, classifier_name, fit_classifier
from gpu_desktop.engines.gpu.joint_em import joint_em_rounds
from gpu_desktop.engines.gpu.kernel_machine import KernelMachine
from gpu_desktop.engines.gpu.negatives import Evidence, Selection
from gpu_desktop.engines.gpu.svm_tuning import SvmProblem
from gpu_desktop.features.matrix import Matrix, MatrixEncoder
from gpu_desktop.features.records import Records

MOST_SVM_ROWS = 1000  # of each class: scoring costs as much again for each of them
_TUNING_UNLABELED = 500


@dataclass(frozen=True, eq=False)
class MatrixModel(Model):
    encoder: MatrixEncoder
    classifier: KernelMachine | FittedClassifier

    def score_block(self, records: Records) -> Floats:
        return self.classifier.score(self.encoder.transform(records))

    @property
    def stopped_early(self) -> bool:
        return isinstance(self.classifier, KernelMachine) and not self.classifier.solution.converged


def fit_second_stage(stage: Any, evidence: Evidence, selection: Selection) -> tuple[Model, str]:
    """Return the model, and a sentence that says what it is."""
    if stage == "joint-em":
        *_, model = joint_em_rounds(evidence, selection)
        return model, f"It then fitted a density to each class by EM, which puts {model.prior:.0%} of rows as positive."
    examples = _Examples(evidence, selection)
    classifier: KernelMachine | FittedClassifier
    if stage in ("svm", "biased-svm", "one-class-svm"):
        classifier, words = _fit_svm(stage, examples)
    elif stage == "weighted":
        classifier = _fit_weighted(examples)
        words = "logistic regression on all unlabeled rows, the unlikely ones weighing more as negatives"
    else:
        matrix, positive, sampled = examples.labelled(MOST_ROWS // 2)
        classifier = fit_classifier(stage, matrix, positive, evidence.seed, progress=evidence.progress)
        words = classifier_name(stage) + sampled
    return MatrixModel(examples.encoder, classifier), f"To tell the two apart it used {words}."


class _Examples:
    """The training rows as a matrix, over the columns that the density kept."""

    def __init__(self, evidence: Evidence, selection: Selection) -> None:
        self.evidence, self.selection, training = evidence, selection, evidence.training
        self._random = np.random.default_rng(evidence.seed)
        self.encoder = MatrixEncoder.fit(training.records, training.known, evidence.density.coder.columns)

    def matrix(self, rows: Ints) -> Matrix:
        self.evidence.progress.check()
        return self.encoder.transform(self.evidence.training.records.take(rows))

    def labelled(self, most: int) -> tuple[Matrix, np.ndarray, str]:
        """Return at most `most` rows of each class, which of them are positive, and words for any sampling."""
        training, selection = self.evidence.training, self.selection
        positives = self._pick(np.flatnonzero(training.known), selection.grown, most)
        negatives = self._pick(np.flatnonzero(training.negative), selection.negatives, most)
        rows = np.concatenate([positives, negatives])
        offered = (~training.unlabeled).sum() + len(selection.grown) + len(selection.negatives)
        sampled = f", on a random {len(positives):,} positives and {len(negatives):,} negatives"
        return self.matrix(rows), np.arange(len(rows)) < len(positives), sampled if len(rows) < offered else ""

    def unlabeled(self, most: int) -> Matrix:
        return self.matrix(self._random.permutation(np.flatnonzero(self.evidence.training.unlabeled))[:most])

    def _pick(self, certain: Ints, inferred: Ints, most: int) -> Ints:
        """Sample a class. Rows whose label is certain have first claim on half of the places."""
        certain = self._random.permutation(certain)[: max(most // 2, most - len(inferred))]
        return np.concatenate([certain, self._random.permutation(inferred)[: most - len(certain)]])


def _fit_svm(stage: str, examples: _Examples) -> tuple[KernelMachine, str]:
    matrix, positive, sampled = examples.labelled(MOST_SVM_ROWS)
    evidence = examples.evidence
    problem = SvmProblem(matrix, positive, examples.unlabeled(_TUNING_UNLABELED), evidence.seed, evidence.progress)
    if stage == "one-class-svm":
        machine = problem.fit_one_class()
        return machine, f"a one-class SVM (gamma {machine.gamma:g}){sampled}"
    if stage == "svm":
        gamma, cost = point = problem.tune()
        return problem.fit(point), f"an SVM (gamma {gamma:g}, C {cost:g}){sampled}"
    even = float((~positive).sum() / positive.sum())
    gamma, cost = point = problem.tune(even)
    ratio = problem.tune_cost(point, even)
    words = f"a biased SVM (gamma {gamma:g}, C {cost:g} for negatives and {cost * ratio:.3g} for positives)"
    return problem.fit(point, ratio), words + sampled


def _fit_weighted(examples: _Examples) -> FittedClassifier:
    """Learn from every row. An undecided one is a negative, weighted by the share of positives more likely than it."""
    evidence, selection = examples.evidence, examples.selection
    known = np.sort(evidence.known_likelihoods)
    weights = 1 - np.searchsorted(known, evidence.likelihoods) / (len(known) + 1)
    positive = evidence.training.known.copy()
    positive[selection.grown] = True
    weights[positive | evidence.training.negative] = 1
    weights[selection.negatives] = 1
    weights[~positive] *= positive.sum() / weights[~positive].sum()  # neither class outweighs the other
    matrix = examples.matrix(np.arange(len(positive)))
    return fit_classifier("logistic", matrix, positive, evidence.seed, weights, evidence.progress)
