"""The JSON summary of a run. Programs read it, so keys may be added but never changed."""

import json
from dataclasses import asdict
from pathlib import Path

from gpu_desktop.analysis.rank.outlook import outlook
from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.files import atomic_write


def write_summary(target: Path, ranking: Ranking, own_share: float | None) -> None:
    summary = {
        "known": len(ranking.known_rows) + len(ranking.confirmed_rows),
        "unlabeled": len(ranking.rows),
        "hidden_positives": asdict(outlook(ranking, own_share).hidden),
        "warnings": [{"code": check.code, "message": check.message} for check in ranking.checks],
        "method": ranking.settings.method,
        "seed": ranking.settings.seed,
        "notes": [*ranking.description, *ranking.notes],
    }
    if ranking.truth is not None:
        summary["true_hidden_positives"] = int(ranking.truth.sum())
    with atomic_write(target, ranking.dataset.input_paths) as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
