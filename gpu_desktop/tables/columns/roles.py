"""Which column names the records, and which columns can teach the methods nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.cells import tidy
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.text_kinds import sample_texts
from gpu_desktop.tables.table import Table, TextColumn

_ID_NAME = re.compile(r"(^|[\W_])(id|uuid|guid|accession|identifier)$|^id[\W_]|(?-i:[a-z]I[dD])$|^(entry|key)$", re.I)
_NAMING_NAME = re.compile(
    r"(^|[\W_])(name|no|nr|number|code|ref|reference|record|gene|symbol|protein|sample|case|index|row|#"
    r"|invoice|voucher|doc|document|transaction|station|hole|patient|specimen)\.?$",
    re.I,
)
_FEWEST_ROWS = 10  # in fewer, any column may be all different by chance


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def with_roles(table: Table, specs: Sequence[ColumnSpec], progress: Progress) -> tuple[ColumnSpec, ...]:
    """Make the likeliest ID column the ID, and carry along other codes, row numbers and constant columns."""
    specs = list(specs)
    merits = {}
    for index, column in enumerate(progress.over(table.columns)):
        merit = _id_merit(column, specs[index], index)
        if merit or is_constant(column):
            kind = specs[index].kind if not merit or specs[index].kind is Kind.NUMBER else Kind.CATEGORY
            specs[index] = replace(specs[index], kind=kind, role=Role.CARRIED)
        if merit > 1:
            merits[index] = merit
    if merits:
        best = max(merits, key=merits.__getitem__)
        specs[best] = ColumnSpec(specs[best].name, Kind.CATEGORY, Role.ID)
    return tuple(specs)


def looks_like_ids(column: TextColumn, spec: ColumnSpec) -> bool:
    return bool(_id_merit(column, spec, position=0))


def is_constant(column: TextColumn) -> bool:
    return len(column.texts) < 10 and len(set(map(tidy, column.texts))) <= 1


def is_row_number(column: TextColumn) -> bool:
    """Tell whether a column counts the rows, in any order and with a few gaps at most."""
    if len(column.texts) < max(len(column), 3) or not all(text.isdecimal() for text in sample_texts(column, 50)):
        return False
    values = scan_column(column, Kind.NUMBER).readings["."]
    span = values.max() - values.min() + 1
    if len(column) < _FEWEST_ROWS:
        return bool(values[0] <= 1 and (np.diff(values) == 1).all())
    return bool(span <= 1.1 * len(column))


def _id_merit(column: TextColumn, spec: ColumnSpec, position: int) -> int:
    """Return 0 for a feature, 1 for codes that only some rows have, and more the better a column suits as the ID."""
    if spec.kind in (Kind.DATE, Kind.VALUES):
        return 0
    if column.name.lower() == "id":
        return 8
    if len(column.texts) < min(_FEWEST_ROWS, len(column)):
        return 0
    counts = column.counts()
    commonest = int(counts.argmax())
    filled = len(column) - (0 if tidy(column.texts[commonest]) else int(counts[commonest]))
    named = 4 if is_id_name(column.name) else 2 if _NAMING_NAME.search(column.name) else 0
    if len(column.texts) < (0.6 if named == 4 else 0.9) * filled or (
        len(column) < _FEWEST_ROWS and position > 0 == named
    ):
        return 0
    texts = sample_texts(column, 100)
    if spec.kind is Kind.NUMBER:
        if is_row_number(column):
            return 2 + named
        is_whole = all(re.fullmatch(r"\d+(\.0)?", text) for text in texts)
        is_code = named == 4 or (named and position == 0 and len(column.texts) == len(column))
        return 2 + named if is_whole and is_code else 0
    is_short = sum(len(text.split()) for text in texts) < 4 * len(texts)
    if spec.kind is Kind.TEXT and not (is_short and (named == 4 or position == 0)):
        return 0
    is_sequence = sum(map(len, texts)) > 60 * len(texts)
    return 1 if filled < 0.9 * len(column) or is_sequence else 3 + named
