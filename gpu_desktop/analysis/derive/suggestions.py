"""Which derived columns lift held-out known positives, by more than the luck of trying many."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import rel_entr
from scipy.stats import chi2, rankdata

from gpu_desktop.analysis.derive.candidates import candidate_formulas
from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import listed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions import Derived
from gpu_desktop.dataset.additions.apply import add
from gpu_desktop.dataset.additions.derived import Evaluation
from gpu_desktop.dataset.additions.formula import Call, in_words, parse
from gpu_desktop.dataset.additions.frame import Frame
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.matching import kept_records
from gpu_desktop.engines.registry import DEFAULT_ENGINE, build_engine
from gpu_desktop.features.prepare import prepare
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.cells import distinct_names
from gpu_desktop.tables.options import Note

MOST_SUGGESTED = 3
FALSE_ALARMS = 0.05  # the chance of any suggestion where no formula helps
_MOST_ROWS = 100_000
_CUTS = (0.02, 0.06, 0.2, 0.8, 0.94, 0.98)  # the tails are where an odd price shows


@dataclass(frozen=True)
class Suggestion:
    columns: tuple[Derived, ...]
    lift: float  # how many times more known positives its best range holds than the present columns account for


def with_suggestions(dataset: Dataset, progress: Progress = UNWATCHED) -> Dataset:
    columns = [column for each in suggest(dataset, progress) for column in each.columns]
    for column in columns:
        dataset = add(dataset, column, progress.quiet())
    message = "No derived column lifts the known positives by more than luck would, so none was added."
    if columns:
        message = f"Derived columns that lift the known positives: {listed(each.name for each in columns)}."
    return replace(dataset, added_notes=(*dataset.added_notes, Note("derived", message)))


def suggest(dataset: Dataset, progress: Progress = UNWATCHED) -> list[Suggestion]:
    """Test each formula against what the default method expects of rows that it did not learn from."""
    prepared = prepare(dataset, progress.part(0, 0.1))
    training, table = prepared.training, prepared.table
    if len(training) > _MOST_ROWS:
        rows = np.sort(np.lexsort((training.keys, ~training.known))[:_MOST_ROWS])
        training, table = training.take(rows), kept_records(table, rows)
    present = {each.formula for each in dataset.additions if isinstance(each, Derived)}
    formulas = [formula for formula in candidate_formulas(dataset, training) if formula not in present]
    if not formulas:
        return []
    expected = _expected_known(training, progress.part(0.1, 0.6))
    frame = Frame(table, dataset.columns)
    evaluation = Evaluation(frame, frame, progress.quiet())
    ranges = {formula: _ranges(evaluation.values(parse(formula))) for formula in progress.part(0.6, 1).over(formulas)}
    names = list(dataset.table.names)
    suggestions: list[Suggestion] = []
    while ranges and len(suggestions) < MOST_SUGGESTED:
        tests = {formula: _test(codes, training.known, expected) for formula, codes in ranges.items()}
        best = min(tests, key=lambda formula: tests[formula][0])
        chance, ratios = tests[best]
        if chance > np.log(FALSE_ALARMS / len(formulas)):
            break
        expected = expected * ratios[ranges.pop(best)]
        expected *= training.known.sum() / expected.sum()
        columns = []
        for formula in _forms(best, ratios):
            names = distinct_names([*names, in_words(parse(formula)).replace("=", "-")])
            columns.append(Derived(names[-1], formula))
        suggestions.append(Suggestion(tuple(columns), float(ratios.max())))
    return suggestions


def _expected_known(training: TrainingSet, progress: Progress) -> Floats:
    """Return each row's chance of being a known positive, by its held-out score."""
    from sklearn.isotonic import IsotonicRegression

    engine = build_engine(DEFAULT_ENGINE, {"random_state": 0})
    engine.fit_training(training, progress)
    chances = IsotonicRegression().fit_transform(rankdata(engine.held_out_.scores), training.known)
    return 0.9 * chances + 0.1 * chances.mean()


def _ranges(values: Floats) -> Ints:
    """Number the range of each value; missing ones have the last."""
    filled = values[np.isfinite(values)]
    distinct = np.unique(filled[:5000])
    cuts = distinct[:-1] if len(distinct) <= 12 else np.unique(np.quantile(filled, _CUTS))
    return np.where(np.isfinite(values), np.searchsorted(cuts, values), len(cuts) + 1).astype(np.int8)


def _test(ranges: Ints, known: Mask, expected: Floats) -> tuple[float, Floats]:
    """Return the log p-value of a G-test, and for each range the known positives found over those expected."""
    found, due = np.bincount(ranges, known), np.bincount(ranges, expected)
    freedom = max(np.count_nonzero(due) - 1, 1)
    statistic = 2 * rel_entr(found, due).sum()
    return float(max(chi2.logsf(statistic, freedom), -statistic)), (found + 1) / (due + 1)


def _forms(formula: str, ratios: Floats) -> list[str]:
    """Where both too high and too low are telling, say so in a column of its own, which a linear model can use."""
    node = parse(formula)
    is_relative = isinstance(node, Call) and isinstance(last := node.arguments[-1], Call) and last.name == "median"
    is_two_sided = len(ratios) > len(_CUTS) and min(ratios[0], ratios[len(_CUTS)]) > 1.5 * ratios[len(_CUTS) // 2]
    return [formula, f"abs(ln({formula}))"] if is_relative and is_two_sided else [formula]
