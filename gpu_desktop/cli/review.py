"""The flag that brings review decisions, shared by `rank` and `compare`."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import listed
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.terminal import warn
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.project.decisions import decisions_in
from gpu_desktop.review.decisions_file import unplaced_note
from gpu_desktop.review.log import Action, Mark, Review


def review_from_files(paths: Sequence[Path], dataset: Dataset, progress: Progress) -> Review:
    review = Review()
    for path in paths:
        made = decisions_in(path, dataset, progress.quiet())
        if note := unplaced_note(path.name, made) if made else f"{path.name} holds no decisions.":
            warn(note)
        before = review.decisions
        overruled = sum(
            bool(old.mark and each.mark and old.mark is not each.mark)
            for each in made
            if (old := before.get(each.record))
        )
        if overruled:
            warn(
                f"{path.name} conflicts with an earlier file on {overruled:,} of its decisions. The later mark stands."
            )
        # Named by its content, so that a script which saves again and again adds it to the project once.
        review = review.after(Action(tuple(made), id=sha256(repr(made).encode()).hexdigest()[:32], source=path.name))
    return review


def warn_of_known_rows(review: Review, ranking: Ranking) -> None:
    opposed = ((ranking.known_rows, Mark.REJECTED), (ranking.negative_rows, Mark.CONFIRMED))
    rows = np.concatenate([np.intersect1d(given, review.rows_marked(mark)) for given, mark in opposed])
    if len(rows):
        ids = ranking.dataset.id_column
        names = ranking.table.column(ids).cells(rows) if ids else [f"row {row + 1}" for row in rows]
        warn(
            f"The decisions on {listed(names)} contradict what was known from the start, and are not used. "
            "If they are right, change the known positives."
        )
