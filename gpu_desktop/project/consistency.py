"""Checking that the parts of a loaded study fit together, so that a fault shows on opening and not in a later click."""

import numpy as np

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.study import Study
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.tables.table import Table


def check_study(study: Study) -> None:
    """Raise ValueError at the first contradiction."""
    _check_dataset(study.dataset)
    _require(study.own_share is None or 0 <= study.own_share <= 1, "the hidden share")
    if study.ranking is not None:
        _check_ranking(study.ranking, study.revision.scores if study.revision else None)
        rows = [record for record in study.review.records if isinstance(record, int)]
        _require(_are_positions(np.array(rows, dtype=int), len(study.ranking.table)), "the decisions")


def _check_dataset(dataset: Dataset) -> None:
    _check_table(dataset.table)
    _require([spec.name for spec in dataset.columns] == dataset.table.names, "the columns")


def _check_table(table: Table) -> None:
    for column in table.columns:
        _require(len(column) == len(table) and column.texts.dtype == object, "a column")
        _require(_are_positions(column.codes, len(column.texts)), "a column's cells")


def _check_ranking(ranking: Ranking, revised_scores: np.ndarray | None) -> None:
    _check_dataset(ranking.dataset)
    _check_table(ranking.table)
    for rows in (ranking.rows, ranking.known_rows):
        _require(len(rows) > 0 and _are_positions(rows, len(ranking.table)), "the ranked rows")
    _require(not ranking.is_listed[ranking.known_rows].any(), "the known rows")
    for by_row in (ranking.held_out, ranking.members, ranking.truth, ranking.truth_given, revised_scores):
        _require(
            by_row is None or (len(by_row) == len(ranking.table) and bool(np.isfinite(by_row).all())), "the scores"
        )
    _require(set(ranking.features) <= set(ranking.table.names), "the features")


def _are_positions(array: np.ndarray, count: int) -> bool:
    return array.ndim == 1 and array.dtype.kind in "iu" and (not len(array) or 0 <= array.min() <= array.max() < count)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"contradiction in {what}")
