"""Moving a review to another version of its table."""

from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.keys import find_keys, record_keys
from gpu_desktop.review.log import MissingRecord, Record, Review
from gpu_desktop.tables.table import Table


def carry_over(
    review: Review, old: Table, old_id: str | None, new: Table, new_id: str | None, progress: Progress = UNWATCHED
) -> Review:
    """Find the records by an ID column that both tables have, or else by the columns that they share."""
    if old is new or not review.log:
        return review
    shared = set(old.names) & set(new.names)
    id_column = next((name for name in (old_id, new_id) if name in shared), None)
    others = (set(old.names) | set(new.names)) - shared
    rows = [record for record in review.records if isinstance(record, int)]
    sought: dict[Record, MissingRecord] = {each: each for each in review.records if isinstance(each, MissingRecord)}
    for row, key in zip(rows, record_keys(old, id_column, rows, others), strict=True):
        sought[row] = MissingRecord(key, tuple((column.name, column.cell(row)) for column in old.columns))
    found = find_keys(new, id_column, [each.key for each in sought.values()], others, progress).tolist()
    places = {record: row if row >= 0 and shared else sought[record] for record, row in zip(sought, found, strict=True)}
    return review.moved(places.__getitem__)
