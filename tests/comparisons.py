"""Real comparisons of quick methods on a synthetic table, for the tests of whatever shows one."""

from functools import cache
from unittest.mock import patch

import numpy as np

from gpu_desktop.analysis.compare import compare
from gpu_desktop.analysis.compare_result import CompareSettings
from gpu_desktop.analysis.task import Task
from gpu_desktop.engines import classifiers
from gpu_desktop.tables.columns import ColumnSpec, Kind, Role
from gpu_desktop.tables.labels import ColumnValues
from gpu_desktop.tables.table import Table, TextColumn
from tests.synthetic import planted_table


def labelled_frame(**shape):
    frame, known, truth = planted_table(**shape)
    return frame.assign(label=np.where(known, "yes", ""), truth=np.where(truth, "yes", "no"))


def frame_task(frame):
    """Return a task in which columns named label, truth and group have those roles."""
    roles = {"label": Role.LABEL, "truth": Role.TRUTH, "group": Role.GROUP}
    table = Table("planted", tuple(TextColumn.from_cells(name, map(str, frame[name])) for name in frame))
    specs = tuple(
        ColumnSpec(name, Kind.NUMBER if frame[name].dtype == float else Kind.CATEGORY, roles.get(name, Role.FEATURE))
        for name in frame
    )
    return Task(table, specs, ColumnValues("label", ("yes",)))


@cache
def small_comparison(with_truth):
    settings = CompareSettings(("pnb", "ptan", "pulce"), hidden_share=None if with_truth else 0.3, use_truth=with_truth)
    with patch.object(classifiers, "_TREES", 15):  # the ceiling's forests would take most of the time
        return compare(frame_task(labelled_frame()), settings)
