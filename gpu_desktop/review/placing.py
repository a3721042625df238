"""Moving a review to another version of its table. A mark stays with its record, or waits for it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.errors import counted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.keys import find_keys, record_keys
from gpu_desktop.dataset.matching import match_records
from gpu_desktop.dataset.matching.identifiers import counter_columns
from gpu_desktop.dataset.matching.records import Matches
from gpu_desktop.review.log import MissingRecord, Record, Review
from gpu_desktop.tables.table import Table, TextColumn


@dataclass(frozen=True)
class Placement:
    review: Review
    changed: int = 0  # decided records that were found, but with other cells

    @property
    def summary(self) -> str:
        missing = self.review.missing
        unsure = sum(record.guess is not None for record in missing)
        parts = [
            f"{len(self.review.by_row):,} matched" + f" ({self.changed:,} with changed cells)" * bool(self.changed)
        ]
        parts += [
            f"{count:,} {fate}" for fate, count in (("unsure", unsure), ("not found", len(missing) - unsure)) if count
        ]
        return f"Of your {counted(len(self.review.decisions), 'decision')}: {', '.join(parts)}."


def place_review(
    review: Review, old: Dataset, listed: Table, new: Dataset, progress: Progress = UNWATCHED
) -> Placement:
    """The review names rows of `listed`, which is the table of `old` with any known rows that were added to it."""
    if not review.log:
        return Placement(review)
    before, after = old.own_table, new.own_table
    named = [record for record in review.records if isinstance(record, int)]
    rows = np.array([row for row in named if row < len(before)], dtype=np.intp)
    matches = match_records(before, after, new.columns[: len(after.columns)], wanted=rows, progress=progress)
    places: dict[Record, Record] = {
        row: at for row, at in zip(rows.tolist(), matches.rows.tolist(), strict=True) if at >= 0
    }
    guesses = dict(zip(rows.tolist(), matches.guesses.tolist(), strict=True))
    if lost := [row for row in named if row not in places]:
        counters = counter_columns(before)
        for row, key in zip(lost, record_keys(listed, old.id_column, lost), strict=True):
            cells = tuple((name, listed.column(name).cell(row)) for name in before.names)
            places[row] = MissingRecord(key, cells, counters, _guess(guesses.get(row, -1)))
    waiting = [record for record in review.records if isinstance(record, MissingRecord)]
    if before.columns[0] is not after.columns[0]:
        places |= _found_again(waiting, new, progress.quiet())
    changed = sum(row in review.by_row for row in rows[matches.changed].tolist())
    return Placement(review.moved(lambda record: places.get(record, record)), changed)


def as_records(matches: Matches, sought: Sequence[MissingRecord]) -> list[Record]:
    outcomes = zip(matches.rows.tolist(), matches.guesses.tolist(), sought, strict=True)
    return [row if row >= 0 else replace(record, guess=_guess(guess)) for row, guess, record in outcomes]


def _found_again(waiting: list[MissingRecord], dataset: Dataset, progress: Progress) -> dict[Record, Record]:
    table, alike = dataset.own_table, defaultdict(list)
    for record in waiting:
        alike[tuple(name for name, _ in record.cells), record.counters].append(record)
    places: dict[Record, Record] = {}
    for (names, counters), records in alike.items():
        if not names:  # format 1 kept only a hash of the cells
            rows = find_keys(table, None, [record.key for record in records], progress=progress).tolist()
            places |= {record: row for record, row in zip(records, rows, strict=True) if row >= 0}
            continue
        columns = (
            TextColumn.from_cells(name, (each.cells[at][1] for each in records)) for at, name in enumerate(names)
        )
        specs = dataset.columns[: len(table.columns)]
        matches = match_records(Table("", tuple(columns)), table, specs, counters=counters, progress=progress)
        places |= dict(zip(records, as_records(matches, records), strict=True))
    return places


def _guess(row: int) -> int | None:
    return row if row >= 0 else None
