"""Real comparisons of quick methods on a synthetic table, for the tests of whatever shows one."""

from functools import cache
from unittest.mock import patch

from gpu_desktop.analysis.compare.job import compare
from gpu_desktop.analysis.compare.result import CompareSettings
from gpu_desktop.engines import classifiers
from tests.studies import dataset_of, labelled_frame


@cache
def small_comparison(with_truth):
    settings = CompareSettings(("pnb", "ptan", "pulce"), hidden_share=None if with_truth else 0.3, use_truth=with_truth)
    with patch.object(classifiers, "_TREES", 15):  # the ceiling's forests would take most of the time
        return compare(dataset_of(labelled_frame()), settings)
