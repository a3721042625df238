"""A colleague's decisions, from their project or from a table."""

from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.review.decisions_file import read_decisions
from gpu_desktop.review.log import Decision
from gpu_desktop.review.placing import place_review


def decisions_in(path: Path, dataset: Dataset, progress: Progress = UNWATCHED) -> list[Decision]:
    if path.suffix.lower() != ".gpuproj":
        return read_decisions(path, dataset, progress)
    from gpu_desktop.project.file import load_project  # slow to load, and most runs have no need of it

    theirs = load_project(path, progress.part(0, 0.6))
    if theirs.ranking is None or not theirs.review.decisions:
        raise InputError(f"{path.name} holds no decisions. Choose a project in which rows were marked.")
    placed = place_review(theirs.review, theirs.ranking.dataset, theirs.ranking.table, dataset, progress.part(0.6, 1))
    if not placed.review.by_row:
        raise InputError(f"No decision of {path.name} is about a record of {dataset.table.name}. Choose another file.")
    return list(placed.review.decisions.values())
