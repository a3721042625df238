"""The JSON summary of a run. Programs read it, so keys may be added but never changed."""

import json
from dataclasses import asdict
from pathlib import Path

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.files import atomic_write
from gpu_desktop.review.log import Mark


def write_summary(target: Path, listing: Listing) -> None:
    ranking = listing.ranking
    summary = {
        "known": len(ranking.known_rows) + sum(mark is Mark.CONFIRMED for _, mark in listing.revision.marked),
        "unlabeled": len(listing.rows),
        "hidden_positives": asdict(listing.estimate.hidden),
        "warnings": [{"code": check.code, "message": check.message} for check in ranking.checks],
        "method": ranking.settings.method,
        "seed": ranking.settings.seed,
        "notes": [*ranking.description, *ranking.notes],
    }
    if ranking.truth is not None:
        summary["true_hidden_positives"] = int(ranking.truth[listing.rows].sum())
    with atomic_write(target, ranking.dataset.input_paths) as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
