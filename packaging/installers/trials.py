"""What every check asks of an installed app."""

import csv
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from installers.product import ROOT
from installers.workspace import require

AWKWARD_NAME = "Géologie Łódź"  # a space, an accent, and letters outside Windows' western code page
_RANKED = f"{AWKWARD_NAME}.csv"


def require_self_test_passed(folder: Path) -> None:
    log = folder / "self-test.log"
    text = log.read_text(encoding="utf-8") if log.exists() else "It wrote no log."
    require(text.endswith("PASSED\n"), f"The self-test failed.\n{text}")


@contextmanager
def keeping_state(state: Path) -> Iterator[None]:
    """Leave settings and unsaved work as the first release does, and require that what follows spares them."""
    shutil.copytree(ROOT / "tests" / "project" / "fixtures" / "format-1" / "recovery", state / "recovery" / "crashed")
    (state / "settings.ini").write_text("[General]\nrecent=project.gpuproj\n", encoding="utf-8")
    before = {file: file.read_bytes() for file in state.rglob("*") if file.is_file()}
    yield
    for file, content in before.items():
        require(file.exists() and file.read_bytes() == content, f"The user's {file.name} was not kept.")


def require_same_files(installed: Path, bundle: Path) -> None:
    """A library left by an earlier release would be loaded in place of ours."""
    found, built = ({file.relative_to(top) for file in top.glob("_internal/**/*")} for top in (installed, bundle))
    require(found == built, f"The installed files differ from those built: {sorted(map(str, found ^ built))[:5]}")


def rank_arguments(bundle: PurePath, folder: PurePath) -> list[str]:
    """Rank a bundled workbook into `folder`. Reading one starts a child process, which a frozen app must survive."""
    table = bundle / "_internal" / "gpu_desktop" / "bundled" / "resources" / "self_test" / "synthetic.xlsx"
    return ["rank", str(table), "--label", "status", "--positive", "known", "--out", str(folder / _RANKED)]


def require_ranked(folder: Path) -> None:
    with (folder / _RANKED).open(encoding="utf-8-sig", newline="") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    require(len(set(scores)) > 1 and scores == sorted(scores, reverse=True), "The command wrote no ranked list.")
