"""Looking up a list of IDs in a column, and saying what to do when none is there."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.matching.identifiers import find_spelled, find_texts, naming_columns
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.tables.cells import folded, tidy
from gpu_desktop.tables.columns.spec import ColumnSpec
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn

MOST_TRIED = 8  # columns in which IDs are looked for
_SAMPLE = 200
# Too loose to apply unasked: all but letters and digits dropped, or all but digits.
_RESPELLINGS = (lambda text: re.sub(r"[\W_]", "", folded(text)), lambda text: re.sub(r"\D", "", text).lstrip("0"))


def split_ids(text: str) -> tuple[str, ...]:
    """Split pasted text at line ends and tabs. Commas and spaces may be part of an ID, so matching settles those."""
    return tuple(entry for part in re.split(r"[\r\n\t]", text) if (entry := tidy(part)))


class Lookup:
    """Finds entries in a column, each as one ID or else as several."""

    def __init__(self, column: TextColumn, entries: Sequence[str], progress: Progress) -> None:
        given = Counter(filter(None, map(tidy, entries)))
        pieces = {entry: _pieces(entry) for entry in given}
        found, loose = find_texts(column, [text for entry in given for text in (entry, *pieces[entry])], progress)
        for entry, parts in pieces.items():
            if entry not in found and _is_several(entry, parts, sum(part in found for part in parts)):
                given.update(parts * given.pop(entry))
        self.column = column
        self.codes = {entry: found[entry] for entry in given if entry in found}
        self.loose = tuple(entry for entry in loose if entry in given)
        self.unmatched = tuple(entry for entry in given if entry not in found)
        wanted = np.zeros(len(column.texts), dtype=bool)
        wanted[[code for codes in self.codes.values() for code in codes]] = True
        self.rows = wanted[column.codes]
        counts = np.bincount(column.codes[self.rows])
        self.repeated = tuple(
            entry for entry in given if given[entry] > 1 or sum(counts[code] for code in self.codes.get(entry, ())) > 1
        )


def id_notes(name: str, unmatched: Sequence[str], repeated: Sequence[str], loose: Sequence[str]) -> list[Note]:
    where = f"column {quoted(name)}"
    kinds = (
        ("unmatched", unmatched, f"not found in {where}", True),
        ("repeated-ids", repeated, "given more than once or naming several rows, all of which are marked", False),
        ("loose-match", loose, f"found in {where} in another case or spelling", False),
    )
    return [
        Note(code, f"{counted(len(ids), 'ID')} {what}: {listed(ids)}.", warning)
        for code, ids, what, warning in kinds
        if ids
    ]


@dataclass(frozen=True)
class Mismatch:
    """Why a list matches nothing, and the list as it would match, if there is a way."""

    message: str
    mended: IdList | None = None


def explain_mismatch(
    table: Table, specs: Sequence[ColumnSpec], name: str | None, source: IdList, progress: Progress
) -> Mismatch:
    start = f"{table.name} has no ID column to look the IDs up in."
    if name is not None:
        listing = source.path.name if source.path else "the list"
        start = (
            f"None of the {counted(len(source.ids), 'ID')} of {listing} is in the column {quoted(name)} of "
            f"{table.name}: the list has {listed(source.ids[:1])}, the column {example(table.column(name))}."
        )
    names = naming_columns(table, specs)[:MOST_TRIED]
    hits = {other: len(Lookup(table.column(other), source.ids[:_SAMPLE], progress).codes) for other in names}
    if any(hits.values()):
        best = max(hits, key=hits.__getitem__)
        return Mismatch(f"{start} Look them up in the column {quoted(best)} (--lookup).", replace(source, column=best))
    for other in dict.fromkeys([name, *names[:2]] if name else names[:2]):
        if spelling := _respelled(table.column(other), (*source.ids, *source.negative), progress):
            given, held = next(iter(spelling.items()))
            ids, negative = (tuple(spelling.get(id, id) for id in ids) for ids in (source.ids, source.negative))
            advice = f"Most would match in the spelling of {quoted(other)}, with {quoted(held)} for {quoted(given)}."
            return Mismatch(f"{start} {advice}", IdList(ids, negative, other))
    return Mismatch(f"{start} Check their spelling, or choose the column to look them up in (--lookup).")


def example(column: TextColumn) -> str:
    return quoted(next((text for text in column.texts if tidy(text)), ""))


def has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _respelled(column: TextColumn, entries: Sequence[str], progress: Progress) -> dict[str, str]:
    for spell in _RESPELLINGS:
        found = find_spelled(column, [entry for entry in entries if spell(entry)], spell, progress)
        spelling = {entry: str(column.texts[codes[0]]) for entry, codes in found.items() if len(codes) == 1}
        if len(spelling) > len(set(entries)) / 2:
            return spelling
    return {}


def _pieces(entry: str) -> list[str]:
    parts = re.split(r"[,;|]" if re.search(r"[,;|]", entry) else r"\s", entry)
    return [piece for part in parts if (piece := part.strip(" \"'[]"))]


def _is_several(entry: str, parts: Sequence[str], found: int) -> bool:
    """Tell several IDs from one that is not in the table, such as "sample 7" beside the ID "7"."""
    return found > len(parts) / 2 or (found > 0 and (all(map(has_digit, parts)) or bool(re.search(r"[,;|]", entry))))
