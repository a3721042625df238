"""Saving over a file that may hold newer work. Its marks are merged in, or else it is kept beside the new one.

Each save adds a token to `Study.saves`. A file whose last token we have is our own past, and can be replaced.
"""

import secrets
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.base.files import FileChangedError, atomic_write, check_target, file_state
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.project.file import last_save, load_project, save_project
from gpu_desktop.review.log import Review
from gpu_desktop.review.merging import joined
from gpu_desktop.review.placing import place_review
from gpu_desktop.tables.table import Table

_REMEMBERED_SAVES = 100


@dataclass(frozen=True, eq=False)
class Saved:
    study: Study  # as it is now in the file
    merged: int = 0  # decisions that came from the file
    conflicts: int = 0
    kept: Path | None = None  # the file as it was

    def message(self, target: Path) -> str:
        """Empty after an ordinary save."""
        sentences = [
            self.merged and f"{target.name} held {counted(self.merged, 'decision')} made elsewhere, now merged in.",
            self.conflicts and f"For {counted(self.conflicts, 'row')} marked differently, the later mark stands.",
            self.kept and f"{target.name} held other work, which is kept as {self.kept.name}.",
        ]
        return " ".join(str(sentence) for sentence in sentences if sentence)


def save_work(target: Path, study: Study, progress: Progress = UNWATCHED) -> Saved:
    check_target(target, study.dataset.input_paths)
    state = file_state(target)
    saved = Saved(study) if state is None else _reconciled(target, study, progress.part(0, 0.3))
    saves = (*study.saves[-_REMEMBERED_SAVES:], secrets.token_hex(8))
    saved = replace(saved, study=replace(saved.study, saves=saves))
    try:
        save_project(target, saved.study, progress.part(0.3, 1), lambda: file_state(target) == state)
    except FileChangedError:  # someone saved while we wrote, so take that in too
        return save_work(target, study, progress)
    return saved


def _reconciled(target: Path, ours: Study, progress: Progress) -> Saved:
    try:
        if not target.stat().st_size or last_save(target) in ours.saves:
            return Saved(ours)
        theirs = load_project(target, progress)
    except InputError:  # damaged, or from a newer version: there is no telling what it holds
        return Saved(ours, kept=_keep_beside(target))
    is_related = bool(set(ours.saves) & set(theirs.saves))
    if not is_related and not theirs.review.log:
        return Saved(ours)  # replaced on purpose, and it can be made again
    their_review = _placed(theirs, ours, is_related, progress)
    if their_review is None:
        return Saved(ours, kept=_keep_beside(target))
    review, conflicts = joined(ours.review, their_review)
    merged = sum(ours.review.decisions.get(record) != made for record, made in review.decisions.items())
    kept = _keep_beside(target) if conflicts or not _same_but_for_review(ours, theirs) else None
    return Saved(replace(ours, review=review), merged, len(conflicts), kept)


def _placed(theirs: Study, ours: Study, is_related: bool, progress: Progress) -> Review | None:
    """Return their review by our rows, if it is the same work: the same table may be searched for something else."""
    old, new = theirs.ranking, ours.ranking
    if old is None or new is None:
        return None if theirs.review.log else theirs.review
    if _same_cells(old.table, new.table):
        shared = np.intersect1d(old.known_rows, new.known_rows)
        return theirs.review if 2 * len(shared) > min(len(old.known_rows), len(new.known_rows)) else None
    if not is_related:
        return None
    return place_review(theirs.review, old.dataset, old.table, new.dataset, progress).review


def _same_but_for_review(ours: Study, theirs: Study) -> bool:
    def choices(study: Study) -> object:
        known = study.ranking and study.ranking.known_rows.tolist()
        return study.settings, study.dataset.columns, known, study.ranking_is_stale

    has_more = theirs.comparison is not None and ours.comparison is None
    return not has_more and choices(ours) == choices(theirs) and _same_cells(ours.dataset.table, theirs.dataset.table)


def _same_cells(one: Table, other: Table) -> bool:
    pairs = zip(one.columns, other.columns, strict=True)
    return one.names == other.names and all(np.array_equal(mine.cells(), theirs.cells()) for mine, theirs in pairs)


def _keep_beside(target: Path) -> Path:
    stem = f"{target.stem} ({datetime.fromtimestamp(target.stat().st_mtime):%Y-%m-%d %H.%M}"
    names = (target.with_stem(f"{stem}{f', {number}' * (number > 1)})") for number in count(1))
    kept = next(name for name in names if not name.exists())
    with atomic_write(kept, like=target) as draft:
        shutil.copyfile(target, draft)
    return kept
