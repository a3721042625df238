import numpy as np
import pandas as pd
from scipy import sparse

from gpu_desktop.features.codes import Discretizer
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.screening import telling_columns, telling_matrix_columns

KNOWN = np.arange(400) < 100
NUMBERS = np.random.default_rng(0).normal(size=(400, 30))
NUMBERS[np.ix_(KNOWN, [4, 21])] += 1.5


def records_of(frame):
    frame = frame.rename(columns=str)
    return frame_records(frame, frame_specs(frame))


def test_keeps_the_telling_columns_and_the_needed_ones():
    words = [f"this is the {'membrane' if known else 'nucleus'} of row {row}" for row, known in enumerate(KNOWN)]
    records = records_of(pd.DataFrame(NUMBERS).assign(text=words))
    assert telling_columns(records, KNOWN, 4, needed=[9]) == [4, 9, 21, 30]
    assert telling_columns(records.select(range(30)), KNOWN, 30, room=8) == [4, 21]
    assert telling_columns(records, KNOWN, 31) == list(range(31))


def test_a_matrix_is_screened_by_its_weights():
    assert telling_matrix_columns(sparse.csr_matrix(NUMBERS), KNOWN, None, 2).tolist() == [4, 21]
    twice, weights = np.vstack([NUMBERS, NUMBERS]), np.concatenate([KNOWN, ~KNOWN]) + 0.01
    assert telling_matrix_columns(twice, np.arange(800) < 400, weights, 2).tolist() == [4, 21]


def test_a_run_of_bins_is_named_from_its_cuts():
    (variable,) = Discretizer.fit(records_of(pd.DataFrame({"size": np.arange(400) % 4})), KNOWN).variables
    names = [variable.stretch(*run) for run in [(0, 1), (1, 2), (2, 3), (0, 3)]]
    assert names == ["up to 1", "0 to 2", "over 1", "any value"]
