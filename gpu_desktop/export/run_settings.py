"""A run's settings as name and value, for a workbook's second sheet."""

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.export.command import repeat_command


def run_settings(listing: Listing) -> list[tuple[str, str]]:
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
        ("Command", repeat_command(listing.study)),
    ]
