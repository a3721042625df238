import numpy as np

from gpu_desktop.features.records import NumberColumn, Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind

VALUES = np.arange(9000) % 3 * 1.0
TRAINING = TrainingSet.of(Records((NumberColumn("x", Kind.NUMBER, VALUES),)), np.arange(9000) < 300)


def test_a_sample_is_fair_even_among_few_distinct_rows():
    rows = TRAINING.sample_rows(300, 600, seed=0)
    known = TRAINING.known[rows]
    assert len(set(rows)) == 900 and known.sum() == 300 and 70 < known[:300].sum() < 130
    assert np.bincount(VALUES[rows[~known]].astype(int)).min() > 160
    assert len(set(rows) & set(TRAINING.sample_rows(0, 600, seed=1))) < 80


def test_copies_share_their_mean_unless_their_labels_differ():
    means = TRAINING.mean_over_copies(np.arange(9000.0))
    assert sorted(set(means)) == [148.5, 149.5, 150.5, 4648.5, 4649.5, 4650.5]
