"""What every check asks of an installed app."""

import csv
from pathlib import Path, PurePath

from installers.workspace import require

AWKWARD_NAME = "Géologie Łódź"  # a space, an accent, and letters outside Windows' western code page
_RANKED = f"{AWKWARD_NAME}.csv"


def require_self_test_passed(folder: Path) -> None:
    log = folder / "self-test.log"
    text = log.read_text(encoding="utf-8") if log.exists() else "It wrote no log."
    require(text.endswith("PASSED\n"), f"The self-test failed.\n{text}")


def rank_arguments(bundle: PurePath, folder: PurePath) -> list[str]:
    """Rank a bundled workbook into `folder`. Reading one starts a child process, which a frozen app must survive."""
    table = bundle / "_internal" / "gpu_desktop" / "bundled" / "resources" / "self_test" / "synthetic.xlsx"
    return ["rank", str(table), "--label", "status", "--positive", "known", "--out", str(folder / _RANKED)]


def require_ranked(folder: Path) -> None:
    with (folder / _RANKED).open(encoding="utf-8-sig", newline="") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    require(len(set(scores)) > 1 and scores == sorted(scores, reverse=True), "The command wrote no ranked list.")
