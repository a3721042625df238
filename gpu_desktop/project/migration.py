"""From format 1 to format 2. It works on the stored values, so it does not change when the code's classes do."""

import re
from typing import Any

import numpy as np

from gpu_desktop.dataset.keys import find_keys
from gpu_desktop.project.archive import Archive
from gpu_desktop.tables.table import Table

Plain = dict[str, Any]
_REASON = re.compile(
    r" (?:is empty|has “(?P<word>.*)”|= (?P<value>.*?)(?: \((?P<standing>(?:very )?(?:low|high|early|late))\))?)",
    re.DOTALL,
)


def study_from_format_1(study: Plain, tables: list[Table], archive: Archive) -> None:
    study["dataset"], study["compared_dataset"] = study.pop("task"), study.pop("compared_task")
    holder = study["dataset"]
    if ranking := study["ranking"]:
        ranking["dataset"] = holder = ranking.pop("task")
        _by_table_row(ranking, len(tables[ranking["table"]]), archive)
    id_column = next((spec["name"] for spec in holder["columns"] if spec["role"] == "id"), None)
    study["review"] = review_from_format_1(study["review"], tables[(ranking or holder)["table"]], id_column)
    study["frozen_at"] = 0 if study["review"]["log"] else None  # so that the list opens in the order it was left in


def review_from_format_1(review: Plain, table: Table, id_column: str | None) -> Plain:
    """Format 1 kept only the standing decisions, by key, and neither when nor by whom they were made."""
    audit = review["audit"] or {"keys": []}
    keys = [*review["decisions"], *audit["keys"]]
    rows = find_keys(table, id_column, keys).tolist()
    records = {key: row if row >= 0 else _missing(key, id_column) for key, row in zip(keys, rows, strict=True)}
    log: list[Plain] = []
    if drawn := audit["keys"]:
        chances = [len(drawn) / audit["population"]] * len(drawn)
        spot_checks = {
            "records": [records[key] for key in drawn],
            "chances": chances,
            "population": audit["population"],
        }
        log.append({"id": f"audit {drawn}", "spot_checks": spot_checks})
    for key, made in review["decisions"].items():
        route = "spot-check" if key in drawn else "unknown"
        decision = {"record": records[key], "chance": made["promised"], "route": route, **made}
        # Opened twice, a project must give the same actions, or merging its copies would repeat them.
        log.append({"id": f"{key} {made['mark']} {made['note']}", "decisions": [decision]})
    return {"log": [action | {"time": ""} for action in log]}


def _missing(key: str, id_column: str | None) -> Plain:
    kind, _, text = key.rpartition("#")[0].partition(":")
    return {"key": key, "cells": [[id_column, text]] if kind == "id" and id_column else []}


def _by_table_row(ranking: Plain, length: int, archive: Archive) -> None:
    """Format 1 stored values by position in the list, from which a re-ranking had taken the decided rows."""

    def array(name: str) -> np.ndarray:
        return archive.fetch(ranking[name])

    listed, reviewed = array("rows"), np.sort(np.concatenate([array("confirmed_rows"), array("rejected_rows")]))
    scores = np.full(length, array("scores").min())  # those of confirmed negatives were not stored
    scores[listed], scores[reviewed] = array("scores"), array("reviewed_scores")
    scores[array("known_rows")] = array("known_scores")
    for name in ("truth", "truth_given"):
        if ranking[name] is not None:
            by_row = np.zeros(length, dtype=bool)
            by_row[listed] = array(name)
            ranking[name] = archive.hold(by_row)
    rows = np.concatenate([listed, reviewed])
    ranking["rows"], ranking["held_out"] = (
        archive.hold(rows[np.argsort(-scores[rows], kind="stable")]),
        archive.hold(scores),
    )
    reasons = ([_reason_as_values(reason) for reason in row] for row in ranking["reasons"])
    ranking["reasons"] = dict(zip(listed.tolist(), reasons, strict=False))


def _reason_as_values(reason: Plain) -> Plain:
    """Format 1 stored only the finished wording, in one of three forms."""
    if not (parts := _REASON.fullmatch(reason["text"], len(reason["column"]))):
        raise ValueError(f"Not a reason: {reason['text']!r}")
    standing = parts["standing"] and parts["standing"].replace(" ", "-")
    return reason | {"value": parts["value"] or "", "word": parts["word"], "standing": standing}
