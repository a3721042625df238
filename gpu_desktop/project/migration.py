"""From format 1 to format 2. It works on the stored values, so it does not change when the code's classes do."""

from typing import Any


def from_format_1(study: dict[str, Any]) -> None:
    study["dataset"], study["compared_dataset"] = study.pop("task"), study.pop("compared_task")
    if ranking := study["ranking"]:
        ranking["dataset"] = ranking.pop("task")
