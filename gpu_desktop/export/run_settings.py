"""A run's settings as name and value, for a workbook's second sheet."""

from pathlib import Path

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.export.command import command_for


def workbook_settings(target: Path, listing: Listing) -> list[tuple[str, str]]:
    """Only a workbook has room for them, and they take a moment to work out."""
    if target.suffix.lower() != ".xlsx":
        return []
    ranking = listing.ranking
    return [
        ("Table", ranking.table.name),
        ("Known positives", str(len(ranking.known_rows))),
        ("Unlabeled rows", str(len(listing.rows))),
        ("Hidden positives", str(listing.estimate.hidden)),
        ("Method", ranking.settings.method),
        *((f"Setting {name}", str(value)) for name, value in ranking.settings.options.items()),
        ("Seed", str(ranking.settings.seed)),
        *(("What the method did", sentence) for sentence in ranking.description),
        *(("Note", note) for note in ranking.notes),
        *(("Warning", check.message) for check in ranking.checks),
        *(("Column used", name) for name in ranking.features),
        *ranking.versions.items(),
        ("Command", command_for(listing.study).with_caveats),
    ]
