import numpy as np
import pytest

from gpu_desktop import make_engine
from gpu_desktop.engines.baselines.biased_svm import tuning_merit
from gpu_desktop.validation.measures import f_score
from tests.synthetic import planted_table


def test_tuning_merit_by_hand():
    known, called = np.array([1, 1, 0, 0, 0], dtype=bool), np.array([1, 0, 1, 0, 0], dtype=bool)
    assert tuning_merit(called, known, np.ones(5)) == pytest.approx(0.25 / 0.4)
    assert tuning_merit(called, known, np.array([1, 1, 2, 2, 2])) == pytest.approx(0.25 / 0.375)
    assert tuning_merit(np.ones(5, dtype=bool), known, np.ones(5)) == 1
    assert tuning_merit(np.zeros(5, dtype=bool), known, np.ones(5)) == 0


def test_unequal_costs_recover_the_hidden_positives():
    frame, known, truth = planted_table(known_share=0.3)
    engine = make_engine("biased-svm", random_state=0).fit(frame, known)
    assert engine.model_.costs.labelled > 2 * engine.model_.costs.unlabeled
    assert f_score(truth, engine.predict(frame) == 1) > 0.85
