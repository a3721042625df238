"""From each method's held-out scores to its figures and curves, and from all of them to a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gpu_desktop.analysis.compare.plan import Plan
from gpu_desktop.analysis.compare.result import Contest, Curves, Figures, Measure, MethodResult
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
class Calls:
    """What one method made of each row while it was held out."""

    scores: Floats
    called: Mask


@dataclass(frozen=True, eq=False)
class Entrant:
    result: MethodResult
    trials: Floats  # by share, fold and field of `Figures`


@dataclass(frozen=True, eq=False)
class Judge:
    plan: Plan
    share: float  # of positives in the list: the true one, or the hidden share that all estimates assume

    @property
    def top_k(self) -> Ints:
        length = self.plan.list_length
        steps = np.concatenate([np.geomspace(1, length, 80), np.linspace(1, length, 120)])
        return np.unique(steps.round().astype(np.int64))

    def entrant(self, name: str, title: str, calls: Mapping[float, Calls]) -> Entrant:
        """Measure a method, given its calls at each of the plan's shares."""
        plan, folds = self.plan, self.plan.judged_folds
        trials = {share: np.array([self._measures(calls[share], held) for held in folds]) for share in plan.shares}
        by_share = tuple(self._figures(trials[share], calls[share]) for share in plan.shares)
        headline = np.array([trials[share] for share in plan.headline_shares])
        figures = self._figures(headline.mean(axis=0), calls[plan.curve_share])
        return Entrant(MethodResult(name, title, figures, by_share, self._curves(calls[plan.curve_share])), headline)

    def contest(self, entrants: Sequence[Entrant], negative: bool) -> Contest:
        trials = len(self.plan.headline_shares) * len(self.plan.judged_folds)
        scores = [entrant.trials[..., int(negative)] for entrant in entrants]
        standings = Standings.of(np.reshape(scores, (len(entrants), trials)).T) if entrants else Standings.empty()
        common = 1 - self.share if negative else self.share
        all_one_class = 2 * common / (1 + common)
        if not entrants:
            return Contest(standings, trials, None, (), all_one_class, "No method has finished.")
        results = [entrant.result for entrant in entrants]
        leader = int(np.argmax([result.figures.f_score(negative).value for result in results]))
        best = results[leader]
        close = [
            result
            for result, own in zip(results, scores, strict=True)
            if result is not best and not clearly_ahead(scores[leader].mean(axis=0), own.mean(axis=0))
        ]
        verdict = self._verdict(results, best, close, negative, all_one_class)
        return Contest(standings, trials, best.name, tuple(result.name for result in close), all_one_class, verdict)

    def _measures(self, calls: Calls, rows: Mask) -> list[float]:
        """Return the fields of `Figures`, in order, as measured on some rows."""
        positives, listed = self.plan.positives & rows, self.plan.listed & rows
        share = float(positives.sum() / listed.sum()) if self.plan.with_truth else self.share
        recall, flagged = float(calls.called[positives].mean()), float(calls.called[listed].mean())
        return [
            estimated_f_score(recall, flagged, share),
            estimated_negative_f_score(recall, flagged, share),
            float(estimated_precision(recall, flagged, share)),
            recall,
            flagged,
            estimated_auc(auc(calls.scores[positives], calls.scores[listed]), share),
        ]

    def _figures(self, by_fold: Floats, calls: Calls) -> Figures:
        # The paper averages its folds. Estimates are pooled instead: capping each fold's would drag their mean down.
        values = by_fold.mean(axis=0) if self.plan.with_truth else self._measures(calls, np.ones_like(calls.called))
        spreads = by_fold.std(axis=0, ddof=min(len(by_fold) - 1, 1))
        return Figures(*(Measure(float(value), float(spread)) for value, spread in zip(values, spreads, strict=True)))

    def _curves(self, calls: Calls) -> Curves:
        flagged = np.concatenate([[0], self.top_k / self.plan.list_length])
        recall = recall_at(calls.scores[self.plan.positives], calls.scores[self.plan.listed], flagged)
        recall[0] = 0
        false_alarms = estimated_false_alarms(recall, flagged, self.share)
        return Curves(recall, false_alarms, estimated_precision(recall, flagged, self.share), recall[1:])

    def _verdict(
        self, results: list[MethodResult], best: MethodResult, close: list[MethodResult], negative: bool, floor: float
    ) -> str:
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
        return " ".join(sentences)
