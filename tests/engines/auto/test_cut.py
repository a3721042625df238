import numpy as np

from gpu_desktop.engines.auto.cut import choose_cut
from gpu_desktop.features.records import NumberColumn, Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind


def cut_for(known, unlabeled):
    rows = np.arange(len(known) + len(unlabeled))
    training = TrainingSet.of(Records((NumberColumn("row", Kind.NUMBER, rows * 1.0),)), rows < len(known))
    return choose_cut(known, unlabeled, training)


def test_rare_positives_that_stand_apart_are_nearly_all_called():
    known = np.linspace(0.5, 2, 20)
    assert -3 < cut_for(known, np.append(known, np.linspace(-5, -3, 2000))) < 0.6


def test_the_cut_moves_into_a_gap_but_not_into_an_overlap():
    others = np.linspace(-4, -2, 200)
    assert -2 < cut_for(np.linspace(1, 3, 100), others) < -1
    assert cut_for(np.linspace(-3, 3, 100), others) >= 0
