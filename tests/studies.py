"""Synthetic datasets and finished studies for the tests of the jobs."""

from dataclasses import replace

import numpy as np

from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.study import Study
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.sources import ColumnValues
from gpu_desktop.review.log import Decision, Mark, Route
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.read import read_pasted
from tests.synthetic import planted_table


def labelled_frame(**planting):
    """The planted table with the columns `name`, `known` and `truth` added."""
    frame, known, truth = planted_table(**planting)
    frame.insert(0, "name", [f"R{row:04}" for row in range(len(frame))])
    return frame.assign(known=np.where(known, "yes", ""), truth=np.where(truth, "yes", "no"))


def dataset_of(frame):
    table = read_pasted(frame.to_csv(index=False))
    dataset = Dataset(table, guess_columns(table), ColumnValues("known", ("yes",)))
    for name, role in (("name", Role.ID), ("known", Role.LABEL), ("truth", Role.TRUTH), ("group", Role.GROUP)):
        if name in frame:
            dataset = dataset.with_role(name, role)
    return dataset


def ranked(dataset, method="pnb"):
    """Return the finished study and its live model."""
    ranking, fitted = rank(dataset, RunSettings(method))
    return Study(dataset, ranking.settings, ranking), fitted


def listed(study):
    return Stages().listing(study)


def reviewed(study, rows):
    """Return the study with these rows marked, one by one, by a reviewer who is never wrong."""
    review = study.review
    for row in rows:
        mark = Mark.CONFIRMED if study.ranking.truth[row] else Mark.REJECTED
        review = review.deciding([Decision(int(row), mark, route=Route.LIST)])
    return replace(study, review=review)
