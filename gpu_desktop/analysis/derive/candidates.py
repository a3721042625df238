"""The formulas that are worth a try. They follow from the columns' kinds and values, never from their names."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from gpu_desktop.dataset.additions.formula import written
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.features.records import NumberColumn, Records
from gpu_desktop.features.screening import telling_columns
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind, Role

MOST_NUMBERS, MOST_GROUPS = 7, 4
_FEWEST_VALUES = 20  # a number with fewer is a code or a grade


def candidate_formulas(dataset: Dataset, training: TrainingSet) -> Iterator[str]:
    amounts = tuple(
        column for column in training.records.columns if isinstance(column, NumberColumn) and _is_amount(column)
    )
    kept = telling_columns(Records(amounts), training.known, MOST_NUMBERS) if amounts else []
    # The larger over the smaller, as a price is a value over a quantity.
    names = [
        written(each.name) for each in sorted((amounts[at] for at in kept), key=lambda each: -np.nanmedian(each.values))
    ]
    ratios = [f"{one} / {other}" for one, other in combinations(names, 2)]
    yield from ratios
    for group in _groups(dataset):
        yield f"count({group})"
        for value in (*names, *ratios):
            yield f"{value} / median({value}, {group})"
    for spec in dataset.columns:
        if spec.kind is Kind.DATE and spec.question is None and (spec.is_feature or spec.role is Role.TIME):
            yield from (f"{part}({written(spec.name)})" for part in ("weekday", "month", "day", "hour"))


def _is_amount(column: NumberColumn) -> bool:
    values = column.values[np.isfinite(column.values)]
    is_measured = column.kind is Kind.NUMBER and len(np.unique(values[:5000])) >= _FEWEST_VALUES
    return is_measured and (values > 0).mean() > 0.9


def _groups(dataset: Dataset) -> list[str]:
    sizes = {
        spec.name: len(column.texts)
        for spec, column in zip(dataset.columns, dataset.table.columns, strict=True)
        if spec.name != dataset.label_column
        and (spec.role is Role.GROUP or (spec.role is Role.FEATURE and spec.kind is Kind.CATEGORY))
        and 3 <= len(column.texts) <= len(column) / 3
    }
    # A model can learn a few groups by itself, but not thousands.
    return [written(name) for name in sorted(sizes, key=lambda name: -sizes[name])[:MOST_GROUPS]]
