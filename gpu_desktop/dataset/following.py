"""Keeping known positives on their records when the rows of the table change."""

from dataclasses import replace

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import match_labels
from gpu_desktop.dataset.matching import counter_columns, kept_records, match_records
from gpu_desktop.dataset.matching.identifiers import Key, key_kind
from gpu_desktop.dataset.sources import IdList, LabelSource, LostRecords, PickedRows
from gpu_desktop.dataset.stacking import stack_tables


def followed(source: LabelSource, old: Dataset, new: Dataset, progress: Progress) -> tuple[LabelSource, str]:
    """Return the source for the new table, and how its rows were matched if that is worth saying.

    Values, real IDs, whole rows and places hold in any table. Ticks, and IDs that count rows, hold only in their own.
    """
    if not isinstance(source, PickedRows) and not (isinstance(source, IdList) and _may_move(source, old)):
        return source, ""
    rows = _rows(source, old, progress)
    if rows is None:
        return source, ""
    wanted, table = np.concatenate(rows), new.own_table
    specs, is_positive = new.columns[: len(table.columns)], np.arange(len(wanted)) < len(rows[0])
    matches = match_records(old.own_table, table, specs, wanted=wanted, progress=progress)
    found, cells, counters = matches.rows, kept_records(old.own_table, wanted), counter_columns(old.own_table)
    same = _rows(source, new, progress) if isinstance(source, IdList) else None
    if same and all(map(np.array_equal, same, (np.sort(found[is_positive]), np.sort(found[~is_positive])))):
        return source, ""
    if isinstance(source, PickedRows) and (lost := source.lost) is not None:
        again = match_records(lost.cells, table, specs, counters=lost.counters, progress=progress.quiet()).rows
        found, is_positive = np.concatenate([found, again]), np.concatenate([is_positive, lost.positive])
        cells, counters = stack_tables([cells, lost.cells]), tuple({*counters, *lost.counters})
    positives, negatives = (np.unique(found[side & (found >= 0)]).tolist() for side in (is_positive, ~is_positive))
    picked = PickedRows(tuple(positives), tuple(negatives))
    if len(gone := np.flatnonzero(found < 0)):
        picked = replace(
            picked, lost=LostRecords(kept_records(cells, gone), tuple(is_positive[gone].tolist()), counters)
        )
    how = " Their numbers no longer hold, so they are now ticked in the table." * isinstance(source, IdList)
    return picked, f"Known rows: {matches.summary()}.{how}"


def _may_move(source: IdList, dataset: Dataset) -> bool:
    name = source.column or dataset.id_column
    if name is None:
        return False
    return key_kind(dataset.table.column(name), dataset.spec(name)) in (Key.COUNTER, Key.SERIAL)


def _rows(source: LabelSource, dataset: Dataset, progress: Progress) -> tuple[Ints, Ints] | None:
    try:
        labels = match_labels(dataset, source, progress.quiet())
    except InputError:
        return None  # it names no row there, which the Known positives tab tells
    return np.flatnonzero(labels.known), np.flatnonzero(labels.negative)
