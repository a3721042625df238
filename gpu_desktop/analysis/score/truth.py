"""Scores against a column of true answers, such as an independent survey."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.score.job import Scored
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions import Join
from gpu_desktop.dataset.additions.frame import Frame
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.opening import read_frame
from gpu_desktop.dataset.positives_file import YES
from gpu_desktop.dataset.sources import ColumnValues
from gpu_desktop.tables.cells import comparable, is_missing_word
from gpu_desktop.tables.options import GUESS_ALL
from gpu_desktop.tables.table import Table, TextColumn
from gpu_desktop.validation.measures import auc

_BINS = 10
_FEWEST_IN_A_BIN = 10
_MOST_ANSWERS = 5


@dataclass(frozen=True)
class CalibrationBin:
    rows: int
    predicted: float  # the mean probability
    observed: float


@dataclass(frozen=True)
class Measures:
    """The summary of `score` has these fields as its keys."""

    judged: int
    positives: int
    auc: float
    average_precision: float
    brier: float
    calibration: tuple[CalibrationBin, ...]  # from the lowest scores to the highest

    @property
    def text(self) -> str:
        expected = sum(each.rows * each.predicted for each in self.calibration)
        return (
            f"Against the true answers of {self.judged:,} rows: AUC {self.auc:.3f}, average precision "
            f"{self.average_precision:.3f} (chance gives 0.5 and {self.positives / self.judged:.3f}). "
            f"{self.positives:,} are positive, where the chances add up to {expected:,.0f}."
        )


def true_answers(column: TextColumn, dataset: Dataset) -> Floats:
    """Return 1, 0 or NaN for each row. Positive is what the project's label calls so, or else a word such as "yes"."""
    own = dataset.positives.positive if isinstance(dataset.positives, ColumnValues) else ()
    spelled = [comparable(text) for text in column.texts]
    positive = {comparable(text) for text in own} & set(spelled) or YES | {"present", "presence"}
    answers = np.array([np.nan if not text or is_missing_word(text) else text in positive for text in spelled], float)
    if not (answers == 1).any() or not (answers == 0).any():
        raise InputError(
            f"The column {quoted(column.name)} must have both answers to measure against, such as 1 and 0, or yes and "
            f"no. It has {listed(column.texts, 6)}."
        )
    return answers[column.codes]


def measure(answers: Floats, scores: Floats, probabilities: Floats) -> Measures:
    from sklearn.metrics import average_precision_score

    given = ~np.isnan(answers)
    truth, scores, chances = answers[given] == 1, scores[given], probabilities[given]
    bins = np.array_split(np.argsort(scores, kind="stable"), np.clip(len(truth) // _FEWEST_IN_A_BIN, 1, _BINS))
    return Measures(
        len(truth),
        int(truth.sum()),
        auc(scores[truth], scores[~truth]),
        float(average_precision_score(truth, scores)),
        float(np.mean((chances - truth) ** 2)),
        tuple(CalibrationBin(len(rows), float(chances[rows].mean()), float(truth[rows].mean())) for rows in bins),
    )


def answer_columns(table: Table) -> list[TextColumn]:
    """Return the columns with few enough values to be answers."""
    return [column for column in table.columns if 2 <= len(column.texts) <= _MOST_ANSWERS]


def answers_beside(scored: Scored, path: Path, progress: Progress = UNWATCHED) -> list[TextColumn]:
    """Return the possible answers in another file, such as a survey, for the rows of the scored table."""
    ours = Frame(scored.table, scored.specs)
    join = Join.plan(ours, read_frame(path, GUESS_ALL, progress), progress=progress.quiet())
    columns = answer_columns(Table(path.name, join.columns_for(ours, ours, progress.quiet()).columns))
    if not columns:
        raise InputError(f"{path.name} has no column of answers, such as 1 and 0, for these rows.")
    return columns
