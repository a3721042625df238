"""Which columns can name a record, and when two spellings are the same name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum

import numpy as np

from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.cells import comparable, name_key, tidy
from gpu_desktop.tables.columns.roles import is_row_number, looks_like_ids
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import texts_where
from gpu_desktop.tables.table import Table, TextColumn

_PREFIX = re.compile(r"^('|=\"|(https?://)?(dx\.)?doi\.org/|doi: ?|pmid:? ?)|\"$")
_VERSIONED = re.compile(r"([a-z]{2,}_?\d{5,})\.\d+")  # as Ensembl and RefSeq write accessions
_NUMBERED = re.compile(r"(\D*)(\d{1,15})")
_INDEX_NAMES = {"", "index", "row", "rowid", "rownames", "objectid", "fid", "oid", "column1", "unnamed:0", "...1"}
_SAMPLE = 20_000


class Key(IntEnum):
    """How far a column's values can be relied on to stay with their records."""

    NONE = 0  # an ordinary column
    COUNTER = 1  # 1..n, or a program's index: any export may deal these out anew
    SERIAL = 2  # numbered in steps, as R001, R002: perhaps a name, perhaps a counter with a prefix
    IDENTIFIER = 3


def key_kind(column: TextColumn, spec: ColumnSpec) -> Key:
    if is_counter(column):
        return Key.COUNTER
    if spec.role is not Role.ID and (spec.role is not Role.CARRIED or not looks_like_ids(column, spec)):
        return Key.NONE
    return Key.SERIAL if _is_serial(column) else Key.IDENTIFIER


def is_counter(column: TextColumn) -> bool:
    return is_index(column) or is_row_number(column)


def is_index(column: TextColumn) -> bool:
    """Tell whether a program, and not the user, has numbered the rows in this column."""
    return name_key(column.name) in _INDEX_NAMES and all(map(str.isdecimal, column.texts[:50]))


def counter_columns(table: Table) -> tuple[str, ...]:
    return tuple(column.name for column in table.columns if is_counter(column))


def naming_columns(table: Table, specs: Sequence[ColumnSpec]) -> list[str]:
    """Return the columns in which a list of names could be looked up, the likeliest first."""
    named = [
        spec
        for spec, column in zip(specs, table.columns, strict=True)
        if spec.role is Role.ID
        or (spec.kind is not Kind.DATE and len(column.texts) > len(table) / 2 and spec.kind is not Kind.NUMBER)
        or (spec.role is not Role.FEATURE and looks_like_ids(column, spec) and not is_counter(column))
    ]
    named.sort(key=lambda spec: (spec.role is not Role.ID, spec.role is Role.FEATURE))
    return [spec.name for spec in named]


def bare_id(text: str) -> str:
    """Drop what programs add to an ID or take from it: leading zeros, a version, a DOI's address, a text marker."""
    text = comparable(text)
    if not text.isdecimal():
        text = _PREFIX.sub("", text)
    if text.isdecimal():
        return text.lstrip("0") or "0"
    return versioned[1] if "." in text and (versioned := _VERSIONED.fullmatch(text)) else text


def find_texts(
    column: TextColumn, entries: Iterable[str], progress: Progress = UNWATCHED
) -> tuple[dict[str, list[int]], list[str]]:
    """Return the codes in `column` of each entry that it has, and the entries that it spells in another way.

    An exact spelling wins, and "07" is not found at all where there are both "7" and "007".
    """
    entries = [entry for entry in dict.fromkeys(entries) if tidy(entry)]
    found = find_spelled(column, entries, tidy, progress)
    loose = find_spelled(column, [entry for entry in entries if entry not in found], comparable, progress)
    bare = find_spelled(
        column, [entry for entry in entries if entry not in found and entry not in loose], bare_id, progress
    )
    loose |= {entry: codes for entry, codes in bare.items() if len(set(map(comparable, column.texts[codes]))) == 1}
    return found | loose, list(loose)


def find_spelled(
    column: TextColumn, entries: Sequence[str], spell: Callable[[str], str], progress: Progress
) -> dict[str, list[int]]:
    if not entries:
        return {}
    spellings = list(map(spell, entries))
    codes: dict[str, list[int]] = {spelling: [] for spelling in spellings}
    for code in np.flatnonzero(texts_where(column.texts, lambda text: spell(text) in codes, progress)).tolist():
        codes[spell(column.texts[code])].append(code)
    return {entry: codes[spelling] for entry, spelling in zip(entries, spellings, strict=True) if codes[spelling]}


def _is_serial(column: TextColumn) -> bool:
    parts = [match.groups() for text in column.texts[:_SAMPLE] if (match := _NUMBERED.fullmatch(tidy(text)))]
    if len(parts) < max(3, 0.9 * min(len(column.texts), _SAMPLE)):
        return False
    prefix, count = Counter(prefix for prefix, _ in parts).most_common(1)[0]
    numbers = np.unique([int(digits) for start, digits in parts if start == prefix])
    if count < 0.9 * len(parts) or len(numbers) < 3:
        return False
    step = np.gcd.reduce(np.diff(numbers))
    return bool(numbers[-1] - numbers[0] <= 5 * step * len(column.texts))  # also after most rows were filtered out
