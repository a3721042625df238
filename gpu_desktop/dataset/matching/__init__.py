"""The one way of finding records in a table: for new versions, positives, decisions and joins."""

from gpu_desktop.dataset.matching.identifiers import counter_columns
from gpu_desktop.dataset.matching.records import Matches, kept_records, match_records, record_names

__all__ = ["Matches", "counter_columns", "kept_records", "match_records", "record_names"]
