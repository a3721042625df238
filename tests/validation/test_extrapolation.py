import numpy as np
import pandas as pd

from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.validation.extrapolation import Envelope, outside_their_folds
from gpu_desktop.validation.splitters.base import Split

LEARNED = pd.DataFrame({"height": np.linspace(0, 100, 40), "soil": ["clay"] * 38 + ["peat"] * 2})


def records(frame):
    return frame_records(frame, frame_specs(LEARNED))


def test_a_far_number_or_a_new_category_is_outside_but_a_missing_cell_is_not():
    new = pd.DataFrame({"height": [50, 101, 110, -10, np.nan, 50], "soil": ["peat", *["clay"] * 3, None, "sand"]})
    assert Envelope.of(records(LEARNED)).outside(records(new)).tolist() == [False, False, True, True, False, True]


def test_a_row_is_judged_by_the_rows_that_its_own_model_saw():
    is_high, is_even = np.arange(40) >= 36, np.arange(40) % 2 == 0
    assert outside_their_folds(records(LEARNED), [Split(~is_high, is_high)]).tolist() == [36, 37, 38, 39]
    assert not len(outside_their_folds(records(LEARNED), [Split(is_even | is_high, ~is_even)]))
