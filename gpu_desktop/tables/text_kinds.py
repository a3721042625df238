"""Telling categories from free text and from cells that hold several values."""

from gpu_desktop.tables.columns import ColumnSpec, Kind
from gpu_desktop.tables.table import TextColumn


def guess_text_spec(column: TextColumn) -> ColumnSpec:
    """Return the kind of a column that holds neither numbers nor dates."""
    texts = [text for text in column.texts[:2000] if text]
    wordy = sum(len(text.split()) for text in texts) >= 4 * len(texts)
    return ColumnSpec(column.name, Kind.TEXT if wordy and len(texts) > 30 else Kind.CATEGORY)
