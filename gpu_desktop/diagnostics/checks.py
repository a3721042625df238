"""The ways in which a list can mislead, looked for after every run and told in plain words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import counted, listed
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.diagnostics.check import Check, Remedy
from gpu_desktop.diagnostics.column_checks import check_columns
from gpu_desktop.diagnostics.selection_bias import SelectionBias, find_selection_bias
from gpu_desktop.features.prepare import Prepared
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.validation.measures import auc

FEW_POSITIVES = 15
_SIGNAL_IN_STANDARD_ERRORS = 2.5


def run_checks(
    dataset: Dataset,
    prepared: Prepared,
    scores: Floats,
    seed: int,
    progress: Progress,
    suspects: tuple[SelectionBias, ...] | None = None,
) -> tuple[Check, ...]:
    """Return the warnings, gravest first. `scores` are held out; `suspects` are the engine's, if it looked for any."""
    training = prepared.training
    if suspects is None:
        suspects = find_selection_bias(training, seed, progress.quiet())
    return (
        *_check_signal(scores[training.known], scores[training.unlabeled]),
        *check_columns(training, suspects, seed, progress),
        *_check_labels(dataset, prepared),
        *(Check(note.code, note.message) for note in prepared.notes if note.warning),
    )


def apply_remedy(dataset: Dataset, check: Check) -> Dataset:
    if check.remedy is Remedy.LEAVE_OUT_COLUMN and check.column is not None:
        return dataset.with_role(check.column, Role.CARRIED)
    if check.remedy is Remedy.COUNT_DUPLICATES_AS_KNOWN:
        return replace(dataset, duplicates_are_known=True)
    raise ValueError(f"the check {check.code} has no remedy")


def signal(known_scores: Floats, unlabeled_scores: Floats) -> float:
    """The Mann-Whitney test: how far held-out known positives outscore unlabeled rows, where 1 is just beyond luck."""
    known, others = len(known_scores), len(unlabeled_scores)
    luck = float(np.sqrt((known + others + 1) / (12 * known * others)))
    return (auc(known_scores, unlabeled_scores) - 0.5) / max(_SIGNAL_IN_STANDARD_ERRORS * luck, 0.02)


def _check_signal(known_scores: Floats, unlabeled_scores: Floats) -> Iterator[Check]:
    if signal(known_scores, unlabeled_scores) < 1:
        wins = auc(known_scores, unlabeled_scores)
        yield Check(
            "no-signal",
            f"The known positives do not show that the list beats chance: one that the method had not seen outranks "
            f"an unlabeled row {wins:.0%} of the time, which luck could give. Your marks will tell. More known "
            "positives would help, as would columns that set them apart.",
        )


def _check_labels(dataset: Dataset, prepared: Prepared) -> Iterator[Check]:
    known = int(prepared.training.known.sum())
    if known < FEW_POSITIVES:
        yield Check(
            "few-positives",
            f"Only {known} positives are known, so the list and its figures are rough. Add more if you can, "
            "or confirm some candidates, from which the list learns.",
        )
    if len(prepared.duplicates):
        first = prepared.duplicates[:3]
        if dataset.id_column is None:
            how = f"all values with a known positive (row {', '.join(str(row + 1) for row in first)})"
        else:
            how = f"an ID with a known positive ({listed(prepared.table.column(dataset.id_column).cells(first))})"
        verb = "shares" if len(prepared.duplicates) == 1 else "share"
        yield Check(
            "duplicate-records",
            f"{counted(len(prepared.duplicates), 'unlabeled row')} {verb} {how}. "
            "If it is the same record, it is no new find.",
            remedy=Remedy.COUNT_DUPLICATES_AS_KNOWN,
            action="Count them as known",
        )
