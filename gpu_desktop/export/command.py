"""The command line that repeats a run."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path

from gpu_desktop.analysis.study import Order, Study
from gpu_desktop.dataset.flags import PASTED_IDS, PASTED_TABLE, dataset_flags
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.export.quoting import needs_new_powershell, posix_line, powershell_line


@dataclass(frozen=True)
class Command:
    """It is to be run in the table's folder, or for a pasted table in the report's."""

    words: list[str]
    ids: tuple[Path, str] | None  # the file that it needs for pasted IDs, and its text
    decisions: Path | None  # and the one that it needs for the marks
    caveats: list[str]  # what flags cannot say

    @property
    def lines(self) -> dict[str, str]:
        """By the shell that they are for."""
        posix, powershell = posix_line(self.words), powershell_line(self.words)
        which = "PowerShell 7.3 or later" if needs_new_powershell(self.words) else "PowerShell"
        if posix == powershell:
            return {f"In a terminal (on Windows, in {which})": posix}
        return {"On macOS and Linux": posix, f"On Windows, in {which}": powershell}

    @property
    def with_caveats(self) -> str:
        return posix_line(self.words) + f"  # {' '.join(self.caveats)}" * bool(self.caveats)


def command_for(study: Study, report: Path | None = None, decision_files: Sequence[Path] = ()) -> Command:
    """`decision_files` are those that the review came from, if it did. Other files will lie beside `report`."""
    assert study.ranking is not None
    dataset, source = study.ranking.dataset, study.ranking.dataset.positives
    folder = (dataset.table.path or report or PASTED_TABLE).parent.resolve()
    words = ["gpu-desktop", "rank", *dataset_flags(dataset, partial(_from_folder, folder)), *_run_flags(study)]
    ids = marks = None
    if report is not None and isinstance(source, IdList) and source.path is None:
        text = "".join(f"{each}\n" for each in source.ids)
        ids = _beside(report, "known.txt", text), text
        words[words.index("--positives") + 1] = _from_folder(folder, ids[0])
    if report is not None and study.review.decisions and not decision_files:
        marks = _beside(report, "decisions.csv", repr([*study.review.decisions.values()]))
    for path in [marks] if marks else decision_files:
        words += ["--decisions", _from_folder(folder, path)]
    taken = {path.name.casefold() for path in (*dataset.input_paths, *decision_files) if path}
    names = (f"candidates{f'-{number}' * (number > 1)}.csv" for number in count(1))
    out = next(name for name in names if name not in taken and not os.path.lexists(folder / name))
    return Command([*words, "--out", out], ids, marks, list(_caveats(study, words)))


def _beside(report: Path, name: str, content: str) -> Path:
    """Named by its content, so that it replaces no file of the user's, nor one of an earlier report."""
    stem, suffix = name.split(".")
    digest = sha256(content.encode(errors="replace")).hexdigest()[:8]
    return report.with_name(f"{report.stem[:100]}-{stem}-{digest}.{suffix}")


def _run_flags(study: Study) -> Iterator[str]:
    assert study.ranking is not None
    settings = study.ranking.settings
    yield from ("--method", settings.method, "--seed", str(settings.seed))
    for name, value in settings.options.items():
        yield from ("--set", f"{name}={value}")
    order = None if study.order == Order.CHANCE or study.ranking.dataset.amount_column is None else study.order
    for flag, given in (("--hidden-share", study.own_share), ("--order", order)):
        if given is not None:
            yield from (flag, str(given))


def _caveats(study: Study, words: list[str]) -> Iterator[str]:
    assert study.ranking is not None
    dataset, settings = study.ranking.dataset, study.ranking.settings
    if dataset.table.path is None:
        yield f"First save the pasted table as {PASTED_TABLE}."
    if str(PASTED_IDS) in words and dataset.positives_path is None:
        yield f"First save the pasted IDs as {PASTED_IDS}."
    window_only = {
        "review decisions": study.review.decisions and "--decisions" not in words,
        "forbidden or required arcs": settings.forbidden_arcs or settings.required_arcs,
        "a frozen order": study.frozen_at is not None and study.frozen_at < len(study.review.decisions),
    }
    if used := [name for name, is_used in window_only.items() if is_used]:
        yield f"The run also used {' and '.join(used)}, which only its project file holds."


def _from_folder(folder: Path, path: Path) -> str:
    whole = path.parent.resolve() / path.name
    try:
        text = Path(os.path.relpath(whole, folder)).as_posix()
    except ValueError:  # it is on another drive
        return whole.as_posix()
    return f"./{text}" if text.startswith(("-", "~")) else text
