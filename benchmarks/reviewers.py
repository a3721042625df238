"""Simulated reviewers, and the lists that they work on, made by the same jobs as the window's."""

import pickle
from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.study import Study
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import ColumnValues
from gpu_desktop.review.log import Decision, Mark
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.read import read_pasted

REVIEWERS = ("right", "wrong one in ten", "only confirms", "unsure if hard")


def first_list(name, frame, known, cache=None):
    """Rank a table with the default method. `cache` is a folder that keeps the fits between runs."""
    kept = cache and cache / f"{name}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    table = read_pasted(frame.assign(is_known=np.where(known, "yes", "no")).to_csv(index=False))
    dataset = Dataset(table, guess_columns(table), ColumnValues("is_known", ("yes",))).with_role("is_known", Role.LABEL)
    study = Study(dataset, ranking=Stages().rank(dataset, RunSettings()))
    if kept:
        cache.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(study))
    return study


def answers(study, truth, reviewer):
    """Return each row's mark, or None where the reviewer records none. Rows whose truth is open are unsure."""
    marks = np.array(
        [Mark.UNSURE if np.isnan(real) else (Mark.REJECTED, Mark.CONFIRMED)[int(real)] for real in truth], dtype=object
    )
    random = np.random.default_rng(len(truth))
    if reviewer == "wrong one in ten":
        wrong = random.random(len(truth)) < 0.1
        marks[wrong] = [Mark.REJECTED if real == 1 else Mark.CONFIRMED for real in truth[wrong]]
    elif reviewer == "only confirms":
        marks[truth != 1] = None
    elif reviewer == "unsure if hard":
        # The positives that look least the part, and the negatives that look it most.
        scores = study.ranking.held_out
        low, high = np.quantile(scores[truth == 1], 0.3), np.quantile(scores[truth == 0], 0.98)
        marks[np.where(truth == 1, scores < low, scores > high)] = Mark.UNSURE
    return marks


@dataclass(eq=False)
class Reviewing:
    """A review under way. Its decisions carry no route, like those from a file."""

    study: Study
    marks: np.ndarray

    def __post_init__(self):
        self.stages = Stages()
        self.seen = np.zeros(len(self.marks), dtype=bool)
        self.listing = self.stages.listing(self.study)

    def read(self, rows):
        self.seen[rows] = True
        study = self.listing.study
        made = [Decision(int(row), self.marks[row]) for row in rows if self.marks[row]]
        self.listing = self.stages.listing(replace(study, review=study.review.deciding(made)))

    def read_on(self, count):
        rows = self.listing.rows
        self.read(rows[~self.seen[rows]][:count])
