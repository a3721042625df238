"""From each method's rates and one share of positives to figures, curves and a verdict. It takes milliseconds."""

from dataclasses import replace

import numpy as np

from gpu_desktop.analysis.compare.result import Comparison, Curves, Figures, Leaderboard, Measure, MethodResult, Rates
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import counted
from gpu_desktop.estimates.estimate import Count, Estimate
from gpu_desktop.validation.assessment import TOP_SHARES
from gpu_desktop.validation.assessment_text import capture_sentence, contrast_sentence
from gpu_desktop.validation.measures import (
    TIE,
    Standings,
    clearly_ahead,
    estimated_auc,
    estimated_f_score,
    estimated_false_alarms,
    estimated_negative_f_score,
    estimated_precision,
)

ESTIMATES = "F-score, precision and AUC are estimates. They assume that the known positives are typical of all"
NO_LEADERBOARD = Leaderboard(Standings.empty(), 0, None, (), 0.0, "No method has finished.")
_BETTER_ORDER = 0.01  # in AUC
_LARGEST_USEFUL_SHARE = 0.9  # corrections divide by what is left


def with_estimate(comparison: Comparison, estimate: Estimate) -> Comparison:
    """Work out the estimated figures afresh from the list's own estimate, so that they follow every mark.

    All methods get the same share: with its own, a method would gain by overestimating it.
    """
    if comparison.with_truth or any(method.rates is None for method in comparison.methods):
        return comparison
    share, tally, hidden = estimate.first_share, estimate.tally, estimate.hidden
    count = Count(*(tally.confirmed + end for end in (hidden.estimate, hidden.low, hidden.high)))
    marks = tally.confirmed + tally.rejected
    basis = "your own figure" if estimate.own_share is not None else "the ranked list's assumption"
    if marks:
        basis = f"the ranked list's estimate after {counted(marks, 'mark')}, with the {tally.confirmed:,} confirmed"
    assumption = f"{ESTIMATES}, and that {share:.1%} of the unlabeled rows are positive: {count}. That is {basis}."
    if share > _LARGEST_USEFUL_SHARE or not (estimate.can_promise or estimate.own_share is not None):
        assumption += " The table hardly bears on that share, so these estimates say little."
    restated = replace(comparison, positive_share=share, assumption=assumption)
    return with_methods(restated, [(each.name, each.title, each.rates) for each in comparison.methods if each.rates])


def with_methods(comparison: Comparison, methods: list[tuple[str, str, Rates]]) -> Comparison:
    """Put these methods, each with its name and title, in place of the comparison's own."""
    comparison = replace(comparison, methods=tuple(method_result(comparison, *method) for method in methods))
    trials = [_headline_trials(comparison, rates) for *_, rates in methods]
    positive, negative = (_leaderboard(comparison, trials, side) for side in (False, True))
    return replace(comparison, positive=positive, negative=negative)


def method_result(comparison: Comparison, name: str, title: str, rates: Rates) -> MethodResult:
    def figures(by_fold: Floats, pooled: Floats) -> Figures:
        # The paper averages its folds. Estimates are pooled instead: capping each fold's would drag their mean down.
        values = by_fold.mean(axis=0) if comparison.with_truth else _measures(comparison, pooled)
        spreads = by_fold.std(axis=0, ddof=min(len(by_fold) - 1, 1))
        return Figures(*(Measure(float(value), float(spread)) for value, spread in zip(values, spreads, strict=True)))

    headline = figures(_headline_trials(comparison, rates).mean(axis=0), rates.pooled[-1])
    by_share = tuple(map(figures, _measures(comparison, rates.by_fold), rates.pooled))
    recall, flagged, share = np.append(0, rates.recovered), np.append(0, comparison.chance), comparison.positive_share
    false_alarms, precision = (
        estimated_false_alarms(recall, flagged, share),
        estimated_precision(recall, flagged, share),
    )
    return MethodResult(name, title, headline, by_share, Curves(recall, false_alarms, precision, recall[1:]), rates)


def _measures(comparison: Comparison, rates: Floats) -> Floats:
    """Along the last axis, turn the four rates into the fields of `Figures`."""

    def measures(four: Floats) -> list[float]:
        recall, flagged, area, true_share = four.tolist()
        share = true_share if comparison.with_truth else comparison.positive_share
        f_scores = estimated_f_score(recall, flagged, share), estimated_negative_f_score(recall, flagged, share)
        precision = float(estimated_precision(recall, flagged, share))
        return [*f_scores, precision, recall, flagged, estimated_auc(area, share)]

    return np.apply_along_axis(measures, -1, rates)


def _headline_trials(comparison: Comparison, rates: Rates) -> Floats:
    """By share, fold and field of `Figures`: all shares with true classes, else only all known positives in use."""
    return _measures(comparison, rates.by_fold if comparison.with_truth else rates.by_fold[-1:])


def _leaderboard(comparison: Comparison, trials: list[Floats], negative: bool) -> Leaderboard:
    common = 1 - comparison.positive_share if negative else comparison.positive_share
    all_one_class, results = 2 * common / (1 + common), comparison.methods
    if not results:
        return replace(NO_LEADERBOARD, all_one_class=all_one_class)
    scores = np.array(trials)[..., int(negative)]
    leader = int(np.argmax([result.figures.f_score(negative).value for result in results]))
    best = results[leader]
    close = [
        result
        for result, own in zip(results, scores, strict=True)
        if result is not best and not clearly_ahead(scores[leader].mean(axis=0), own.mean(axis=0))
    ]
    standings, names = Standings.of(scores.reshape(len(results), -1).T), tuple(result.name for result in close)
    headline, *remarks = _verdict(comparison, best, close, negative, all_one_class)
    return Leaderboard(standings, scores[0].size, best.name, names, all_one_class, headline, " ".join(remarks))


def _verdict(
    comparison: Comparison, best: MethodResult, close: list[MethodResult], negative: bool, floor: float
) -> list[str]:
    side, results = "negative" if negative else "positive", comparison.methods
    score = best.figures.f_score(negative).value
    measure = f"{'' if comparison.with_truth else 'estimated '}F-score for the {side} class"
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
    if best.rates is not None and best.rates.random_auc is not None:
        sentences.append(contrast_sentence(comparison.scheme, best.rates.auc, best.rates.random_auc, best.title))
        captured = np.interp(TOP_SHARES, comparison.chance, best.rates.recovered)
        sentences.append(capture_sentence(captured, "its list", "positives"))
    return sentences
