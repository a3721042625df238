import numpy as np
import pandas as pd

from gpu_desktop import make_engine
from gpu_desktop.engines.gpu import engine


def test_the_first_stage_keeps_hidden_positives_out_of_the_negatives(monkeypatch):
    """Half of the unlabeled rows are positive, as would be half of any negatives that were taken blindly."""
    fit_second_stage, taken = engine.fit_second_stage, []

    def spy(stage, evidence, selection):
        taken.extend(evidence.training.records.columns[0].values[selection.negatives])
        return fit_second_stage(stage, evidence, selection)

    monkeypatch.setattr(engine, "fit_second_stage", spy)
    random, rows = np.random.default_rng(0), np.arange(500)
    frame = pd.DataFrame(random.normal(size=(500, 4)) + 10 * (rows < 300)[:, None], columns=list("abcd"))
    make_engine("gpu-bn", random_state=0).fit(frame, rows < 100)
    assert len(taken) > 100 and np.mean(np.array(taken) > 5) < 0.05
