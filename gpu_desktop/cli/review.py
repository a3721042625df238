"""The flag that brings review decisions, shared by `rank` and `compare`."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.terminal import warn
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.project.decisions import decisions_in
from gpu_desktop.review.decisions_file import unplaced_note
from gpu_desktop.review.log import Action, Review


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
