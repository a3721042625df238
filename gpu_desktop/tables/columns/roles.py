"""Which column names the records, and which columns can teach the methods nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.cells import tidy
from gpu_desktop.tables.columns.scans import scan_column
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role, id_column_name
from gpu_desktop.tables.columns.text_kinds import sample_texts
from gpu_desktop.tables.options import NO_HEADER
from gpu_desktop.tables.table import Table, TextColumn

_REGISTERED_NAME = re.compile(r"(^|[\W_])(pmid|pmcid|doi|isbn|eid|orcid|objectid|fid|oid|rowid)_?$", re.I)
_ID_NAME = re.compile(
    rf"(^|[\W_])(id|uuid|guid|accession|identifier)$|^id[\W_]|(?-i:[a-z]I[dD])$|^(entry|key|pubmed|entrez)$"
    rf"|(tax|gene|user|cust|customer|rec|record|patient|sample|subj|subject|case|gbif)id$|{_REGISTERED_NAME.pattern}",
    re.I,
)
_INDEX_NAME = re.compile(r"column 1|Unnamed: 0(\.\d)?|\.\.\.1|level_0|index")  # pandas' and R's, once read back
_NAMING_NAME = re.compile(
    r"(^|[\W_])(name|no|nr|number|code|ref|reference|record|gene|symbol|protein|sample|case|index|row|#"
    r"|invoice|voucher|doc|document|transaction|station|hole|patient|specimen)\.?$",
    re.I,
)
_FEWEST_ROWS = 10  # in fewer, any column may be all different by chance


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def with_roles(
    table: Table, specs: Sequence[ColumnSpec], settled: Mapping[str, ColumnSpec], progress: Progress
) -> tuple[ColumnSpec, ...]:
    """Make the likeliest ID column the ID, and carry along other codes, row numbers and constant columns."""
    specs = list(specs)
    merits = {}
    is_named = table.reading.options.header_row != NO_HEADER
    for index, column in enumerate(progress.over(table.columns)):
        if column.name in settled:
            continue
        merit = _id_merit(column, specs[index], index, is_named)
        if merit or is_constant(column):
            kind = specs[index].kind if not merit or specs[index].kind is Kind.NUMBER else Kind.CATEGORY
            specs[index] = replace(specs[index], kind=kind, role=Role.CARRIED)
        if merit > 1:
            merits[index] = (merit, is_id_name(column.name) and "" not in column.texts)
    if merits and not id_column_name(specs):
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


def _id_merit(column: TextColumn, spec: ColumnSpec, position: int, is_named: bool = True) -> int:
    """Return 0 for a feature, 1 for codes that only some rows have, and more the better a column suits as the ID."""
    if spec.kind in (Kind.DATE, Kind.VALUES):
        return 0
    if column.name.lower() == "id":
        return 8
    least = int(bool(_REGISTERED_NAME.search(column.name)))  # such a code is no feature, however few rows have one
    if len(column.texts) < min(_FEWEST_ROWS, len(column)):
        return least
    counts = column.counts()
    commonest = int(counts.argmax())
    filled = len(column) - (0 if tidy(column.texts[commonest]) else int(counts[commonest]))
    is_index = is_named and spec.kind is Kind.NUMBER and _INDEX_NAME.fullmatch(column.name)
    named = 4 if is_id_name(column.name) else 2 if _NAMING_NAME.search(column.name) else 0
    if len(column.texts) < (0.3 if is_index else 0.6 if named == 4 else 0.9) * filled or (
        len(column) < _FEWEST_ROWS and position > 0 == named
    ):
        return least
    texts = sample_texts(column, 100)
    if spec.kind is Kind.NUMBER:
        if is_row_number(column):
            return 2 + named
        is_whole = all(re.fullmatch(r"\d+(\.0)?", text) for text in texts)
        is_long = len(set(map(len, texts))) <= 2 and min(map(len, texts), default=0) >= 5
        is_code = named == 4 or (named and (position == 0 or is_long) and len(column.texts) == len(column))
        if is_whole and is_index:
            return 2 if len(column.texts) == len(column) else 1
        return 2 + named if is_whole and is_code else 0
    is_short = sum(len(text.split()) for text in texts) < 4 * len(texts)
    if spec.kind is Kind.TEXT and not (is_short and (named == 4 or position == 0)):
        return 0
    is_sequence = sum(map(len, texts)) > 60 * len(texts)
    return 1 if filled < 0.9 * len(column) or is_sequence else 3 + named
