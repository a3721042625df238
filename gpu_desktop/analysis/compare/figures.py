"""From each method's held-out scores to its figures and curves, and from all of them to a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.compare.plan import Plan
from gpu_desktop.analysis.compare.result import Curves, Figures, Leaderboard, Measure, MethodResult
from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.validation.measures import (
    TIE,
    Standings,
    auc,
    clearly_ahead,
    estimated_auc,
    estimated_f_score,
    estimated_false_alarms,
    estimated_negative_f_score,
    estimated_precision,
    recall_at,
)

_BETTER_ORDER = 0.01  # in AUC


@dataclass(frozen=True, eq=False)
class Predictions:
    """What one method made of each row while it was held out."""

    scores: Floats
    called: Mask


@dataclass(frozen=True, eq=False)
class Measured:
    result: MethodResult
    trials: Floats  # by share, fold and field of `Figures`


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Measures every method by one plan and one share."""

    plan: Plan
    share: float  # of positives in the list: the true one, or the hidden share that all estimates assume

    @property
    def top_k(self) -> Ints:
        length = self.plan.list_length
        steps = np.concatenate([np.geomspace(1, length, 80), np.linspace(1, length, 120)])
        return np.unique(steps.round().astype(np.int64))

    def measure(self, name: str, title: str, predicted: Mapping[float, Predictions]) -> Measured:
        """Measure a method, given its predictions at each of the plan's shares."""
        plan, folds = self.plan, self.plan.measured_folds
        trials = {share: np.array([self._measures(predicted[share], held) for held in folds]) for share in plan.shares}
        by_share = tuple(self._figures(trials[share], predicted[share]) for share in plan.shares)
        headline = np.array([trials[share] for share in plan.headline_shares])
        figures = self._figures(headline.mean(axis=0), predicted[plan.curve_share])
        curves = self._curves(predicted[plan.curve_share])
        return Measured(MethodResult(name, title, figures, by_share, curves), headline)

    def leaderboard(self, methods: Sequence[Measured], negative: bool) -> Leaderboard:
        trials = len(self.plan.headline_shares) * len(self.plan.measured_folds)
        scores = [method.trials[..., int(negative)] for method in methods]
        standings = Standings.of(np.reshape(scores, (len(methods), trials)).T) if methods else Standings.empty()
        common = 1 - self.share if negative else self.share
        all_one_class = 2 * common / (1 + common)
        if not methods:
            return Leaderboard(standings, trials, None, (), all_one_class, "No method has finished.")
        results = [method.result for method in methods]
        leader = int(np.argmax([result.figures.f_score(negative).value for result in results]))
        best = results[leader]
        close = [
            result
            for result, own in zip(results, scores, strict=True)
            if result is not best and not clearly_ahead(scores[leader].mean(axis=0), own.mean(axis=0))
        ]
        verdict = self._verdict(results, best, close, negative, all_one_class)
        return Leaderboard(
            standings, trials, best.name, tuple(result.name for result in close), all_one_class, *verdict
        )

    def _measures(self, predicted: Predictions, rows: Mask | bool) -> list[float]:
        """Return the fields of `Figures`, in order, as measured on some rows."""
        positives, listed = self.plan.positives & rows, self.plan.listed & rows
        share = float(positives.sum() / listed.sum()) if self.plan.with_truth else self.share
        recall, flagged = float(predicted.called[positives].mean()), float(predicted.called[listed].mean())
        return [
            estimated_f_score(recall, flagged, share),
            estimated_negative_f_score(recall, flagged, share),
            float(estimated_precision(recall, flagged, share)),
            recall,
            flagged,
            estimated_auc(auc(predicted.scores[positives], predicted.scores[listed]), share),
        ]

    def _figures(self, by_fold: Floats, predicted: Predictions) -> Figures:
        # The paper averages its folds. Estimates are pooled instead: capping each fold's would drag their mean down.
        values = by_fold.mean(axis=0) if self.plan.with_truth else self._measures(predicted, True)
        spreads = by_fold.std(axis=0, ddof=min(len(by_fold) - 1, 1))
        return Figures(*(Measure(float(value), float(spread)) for value, spread in zip(values, spreads, strict=True)))

    def _curves(self, predicted: Predictions) -> Curves:
        flagged = np.concatenate([[0], self.top_k / self.plan.list_length])
        recall = recall_at(predicted.scores[self.plan.positives], predicted.scores[self.plan.listed], flagged)
        recall[0] = 0
        false_alarms = estimated_false_alarms(recall, flagged, self.share)
        return Curves(recall, false_alarms, estimated_precision(recall, flagged, self.share), recall[1:])

    def _verdict(
        self, results: list[MethodResult], best: MethodResult, close: list[MethodResult], negative: bool, floor: float
    ) -> tuple[str, str]:
        side = "negative" if negative else "positive"
        score = best.figures.f_score(negative).value
        measure = f"{'' if self.plan.with_truth else 'estimated '}F-score for the {side} class"
        if len(results) == 1:
            sentences = [f"{best.title}: {measure} {score:.2f}."]
        elif not close:
            sentences = [f"{best.title} has the highest {measure} ({score:.2f}), clearly ahead of the rest."]
        else:
            everyone = 1 < len(close) == len(results) - 1
            rivals = "all the others" if everyone else "; ".join(result.title for result in close)
            sentences = [
                f"{best.title} has the highest {measure} ({score:.2f}).",
                f"Too close to tell apart from it: {rivals}.",
            ]
        if score < floor + TIE:
            sentences.append(f"That is no better than calling every row {side} ({floor:.2f}).")
        orderly = max(results, key=lambda result: result.figures.auc.value)
        if orderly.figures.auc.value > best.figures.auc.value + _BETTER_ORDER:
            sentences.append(
                f"For a ranked list only the order matters, and there {orderly.title} leads "
                f"(AUC {orderly.figures.auc.value:.2f} against {best.figures.auc.value:.2f})."
            )
        return sentences[0], " ".join(sentences[1:])
