"""From a table of text cells to records."""

from collections.abc import Sequence

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.features.records import CategoryColumn, Column, Levels, NumberColumn, Records, TermColumn
from gpu_desktop.features.row_keys import row_hashes
from gpu_desktop.features.terms import split_terms
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.columns.values import category_codes, parse_numbers
from gpu_desktop.tables.table import Table, TextColumn

# Some of scikit-learn's models work in single precision.
LARGEST_NUMBER = float(np.finfo(np.float32).max)


def table_records(table: Table, specs: Sequence[ColumnSpec], progress: Progress = UNWATCHED) -> Records:
    cells = {column.name: column for column in table.columns}
    return Records(tuple(parse_column(cells[spec.name], spec, progress.quiet()) for spec in progress.over(specs)))


def parse_column(cells: TextColumn, spec: ColumnSpec, progress: Progress = UNWATCHED) -> Column:
    if spec.kind in (Kind.NUMBER, Kind.DATE):
        return NumberColumn(spec.name, spec.kind, parse_numbers(cells, spec).clip(-LARGEST_NUMBER, LARGEST_NUMBER))
    if spec.kind is Kind.CATEGORY:
        codes, texts = category_codes(cells, spec)
        return CategoryColumn(spec.name, spec.kind, codes, Levels(texts))
    texts = cells.texts
    if spec.missing:
        texts = np.array(["" if text.strip() in spec.missing else text for text in texts], dtype=object)
    terms = split_terms(texts, spec.separator if spec.kind is Kind.VALUES else None, progress)
    return TermColumn(spec.name, spec.kind, cells.codes, terms)


def distinct_rows(records: Records) -> Ints:
    """Number the rows so that two share a number only if all their values agree (up to a 64-bit hash)."""
    return np.unique(row_hashes(records), return_inverse=True)[1]
