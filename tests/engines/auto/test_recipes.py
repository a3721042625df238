import numpy as np

from gpu_desktop.engines.auto.recipes import with_negatives
from gpu_desktop.features.records import NumberColumn, Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind


def test_a_confirmed_negative_weighs_as_much_as_two_known_positives():
    rows = np.arange(112)
    sample = TrainingSet(Records((NumberColumn("row", Kind.NUMBER, rows * 1.0),)), rows < 10, rows >= 110)
    # The 10 known positives balance the 100 unlabeled rows, so each stands for 10.
    assert with_negatives(np.ones(112), sample)[108:].tolist() == [1, 1, 20, 20]
