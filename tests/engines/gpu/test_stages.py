import numpy as np
import pandas as pd

from gpu_desktop import make_engine


def test_the_first_stage_keeps_hidden_positives_out_of_the_negatives():
    """Most unlabeled rows are positive here, so negatives taken blindly would teach against them."""
    random, rows = np.random.default_rng(0), np.arange(1000)
    positive = rows < 850
    frame = pd.DataFrame(random.normal(size=(1000, 4)) + 4 * positive[:, None], columns=list("abcd"))
    called = make_engine("gpu-bn", random_state=0).fit(frame, rows < 120).predict(frame)
    assert called[120:850].mean() > 0.9 and called[850:].mean() < 0.05
