"""The data, as the report tells it: each input file, and what became of its rows and columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import listed
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import describe_positives
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.table import Table

_MOST_NAMES = 150
_USES = {
    "table": "The table",
    "positives": "Known positives",
    "searched": "Where people looked",
    "join": "Joined columns",
    "layer": "A layer",
}
_UNSEEN = {
    Role.ID: "Left out: the ID",
    Role.LABEL: "Left out: the label",
    Role.GROUP: "Left out: keeps related rows together in testing",
    Role.TRUTH: "Left out: true classes, only for checking",
    Role.X: "Left out: the place",
    Role.Y: "Left out: the place",
    Role.TIME: "Left out: the time, by which rows are tested",
    Role.AMOUNT: "Left out: the amount",
    Role.CARRIED: "Left out, but kept in the list",
}


@dataclass(frozen=True)
class FileEntry:
    use: str
    name: str
    rows: int | None
    sha256: str


def file_entries(dataset: Dataset, decision_files: Sequence[Path]) -> list[FileEntry]:
    entries = [FileEntry(_USES[file.use], file.name, file.rows, file.sha256) for file in dataset.input_files]
    for path in decision_files:
        with path.open("rb") as file:
            entries.append(FileEntry("Decisions", path.name, None, file_digest(file, "sha256").hexdigest()))
    return entries


def row_account(listing: Listing) -> list[tuple[str, str]]:
    """From the rows read to the rows on the list. Each line follows from those above it."""
    ranking, stack = listing.ranking, listing.ranking.dataset.stack
    source = ranking.dataset.positives
    tables = stack.tables if stack else (ranking.dataset.table,)
    marks = Counter(mark for _, mark in listing.revision.marked)
    skipped = sum(table.reading.skipped_count for table in tables)
    changes = [
        (-skipped, "Left out, as no records", _reasons_for_skipping(tables)),
        (-stack.merged_rows if stack else 0, "Merged with a repeat", ""),
        (len(ranking.table) - len(ranking.dataset.table), "Added from the file of known positives", ""),
        (-len(ranking.known_rows), "Known positives", describe_positives(source) if source else ""),
        (-len(ranking.negative_rows), "Known negatives", ""),
        (-marks[Mark.CONFIRMED], "Confirmed in review", ""),
        (-marks[Mark.REJECTED], "Rejected in review", ""),
    ]
    return [
        ("Rows read", f"{skipped + sum(map(len, tables)):,}"),
        *(
            (name, f"{count:+,}".replace("-", "−") + (f" ({how})" if how else ""))
            for count, name, how in changes
            if count
        ),
        ("Unlabeled rows, ranked", f"{len(listing.rows):,}"),
    ]


def column_account(ranking: Ranking) -> Iterator[tuple[str, str]]:
    dataset, used = ranking.dataset, set(ranking.features)
    yield f"Columns used ({len(used):,})", listed(ranking.features, _MOST_NAMES)
    yield from (("Added", addition.description) for addition in dataset.additions)
    unseen: dict[str, list[str]] = {}
    for spec in dataset.columns:
        if spec.name not in used:
            role = Role.LABEL if spec.name == dataset.label_column else spec.role
            unseen.setdefault(_UNSEEN.get(role, "Left out: the same in every row"), []).append(spec.name)
    yield from ((why, listed(names, _MOST_NAMES)) for why, names in unseen.items())


def _reasons_for_skipping(tables: Sequence[Table]) -> str:
    reasons = Counter(row.reason for table in tables for row in table.reading.skipped)
    reasons["others"] = sum(table.reading.skipped_count for table in tables) - reasons.total()
    return ", ".join(f"{reason}: {count:,}" for reason, count in reasons.items() if count)
