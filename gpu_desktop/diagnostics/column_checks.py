"""Columns that tell how rows came to be known, not whether they are positive."""

from collections.abc import Iterator, Sequence

import numpy as np

from gpu_desktop.base.arrays import Ints, Mask
from gpu_desktop.base.errors import listed, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.diagnostics.check import Check, Remedy
from gpu_desktop.diagnostics.selection_bias import SelectionBias
from gpu_desktop.features.codes import Variable
from gpu_desktop.features.records import MISSING, CategoryColumn, Column, NumberColumn, TermColumn
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind

_SAMPLE_KNOWN, _SAMPLE_OTHERS = 5000, 20_000
_LEAVE_OUT = "Leave this column out"
_WORTH_ASKING = 0.6


def check_columns(
    training: TrainingSet, suspects: Sequence[SelectionBias], seed: int, progress: Progress
) -> Iterator[Check]:
    rows = training.sample_rows(_SAMPLE_KNOWN, _SAMPLE_OTHERS, seed)
    sample = training.take(rows[~training.negative[rows]])
    for column in progress.over(sample.records.columns):
        if message := _leak(column, sample.known):
            yield Check("leak", message, column.name, Remedy.LEAVE_OUT_COLUMN, _LEAVE_OUT)
        elif message := _identifier(column):
            yield Check("id-feature", message, column.name, Remedy.LEAVE_OUT_COLUMN, _LEAVE_OUT)
        if message:
            suspects = [suspect for suspect in suspects if suspect.variable.column != column.name]
    if sum(suspect.belief for suspect in suspects) >= _WORTH_ASKING:
        yield _biased_labels(suspects[0])


def _biased_labels(bias: SelectionBias) -> Check:
    done = (
        f"Until you say which, {bias.corrected:.0%} of the blend plays it down, so the list holds rows of both kinds."
        if bias.corrected
        else "The list takes it for a real trait."
    )
    message = (
        f"The known positives cover only a corner of {quoted(bias.variable.name)}. Where it is "
        f"{_stretches(bias.variable, bias.states)}, many rows look positive in every other way, yet few or none are "
        f"known. That is either a real trait of positives, or only how they were found. {done}"
    )
    column = bias.variable.column
    return Check("biased-labels", message, column, Remedy.LEAVE_OUT_COLUMN, "That is only how they were found")


def _stretches(variable: Variable, states: tuple[int, ...]) -> str:
    if not variable.ordered:
        return listed((variable.states[state] for state in states), 3)
    bins = [state for state in states if state <= len(variable.cuts)]
    runs = np.split(bins, np.flatnonzero(np.diff(bins) > 1) + 1) if bins else []
    parts = [variable.stretch(run[0], run[-1]) for run in runs]
    return " or ".join(parts + ["missing"] * (len(bins) < len(states)))


def _leak(column: Column, known: Mask) -> str:
    """A column leaks if it picks out the known rows and almost no others: hidden positives would share a trait."""
    name = quoted(column.name)
    filled = _filled(column)
    if _picks_out(filled[known].sum(), filled[~known].sum(), known, least_recall=0.5):
        return f"{name} is filled in almost only for known positives, so it gives them away and finds nothing new."
    if _picks_out((~filled[known]).sum(), (~filled[~known]).sum(), known, least_recall=0.5):
        return f"{name} is empty almost only for known positives, so it gives them away and finds nothing new."
    if isinstance(column, TermColumn):
        in_known, in_others = (column.terms.cells_holding(column.values[part]) for part in (known, ~known))
        telling = np.flatnonzero(_picks_out(in_known, in_others, known))
        if len(telling):
            word = quoted(column.terms.words[telling[0]])
            return f"In {name}, {word} marks the known positives and almost no other row, so it gives them away."
        return ""
    if _separates(column, known):
        return (
            f"{name} alone tells the known positives from all other rows. It probably records the label, "
            "or something that happened after a row became known."
        )
    return ""


def _picks_out(in_known: Ints, in_others: Ints, known: Mask, least_recall: float = 0.9) -> Mask:
    recall, others = in_known / known.sum(), in_others / (~known).sum()
    return (recall >= least_recall) & (in_known >= 3) & (in_others <= 0.05 * in_known) & (others <= 0.02)


def _separates(column: NumberColumn | CategoryColumn, known: Mask) -> bool:
    distinct, codes = np.unique(column.values, return_inverse=True)
    in_known, in_others = (np.bincount(codes[part], minlength=len(distinct)) for part in (known, ~known))
    # Values that several known rows share; one that stands once would "give away" its row in any column.
    theirs = (in_known >= 3) & (in_known > in_others)
    if _picks_out(in_known[theirs].sum(), in_others[theirs].sum(), known):
        return True
    return isinstance(column, NumberColumn) and any(
        _picks_out(np.cumsum(in_known[::step]), np.cumsum(in_others[::step]), known).any() for step in (1, -1)
    )


def _filled(column: Column) -> Mask:
    if isinstance(column, NumberColumn):
        return ~np.isnan(column.values)
    if isinstance(column, CategoryColumn):
        return column.values != MISSING
    return np.diff(column.terms.counts.indptr)[column.values] > 0


def _identifier(column: Column) -> str:
    values = column.values[_filled(column)]
    if len(values) < 30 or isinstance(column, TermColumn):
        return ""
    name = quoted(column.name)
    if len(np.unique(values)) < 0.95 * len(values):
        return ""
    if isinstance(column, CategoryColumn):
        return f"{name} differs in nearly every row, like an ID. It describes nothing that rows have in common."
    if column.kind is not Kind.NUMBER or not (values == values.round()).all():
        return ""
    steps = np.diff(values)
    if (steps >= 0).all() or (steps <= 0).all():
        return f"{name} follows the order of the rows, like a serial number. The method may learn the file's order."
    if np.ptp(values) < 1.5 * len(values):
        return f"{name} gives each row a number of its own, like an ID. The method may learn how rows were numbered."
    return ""
