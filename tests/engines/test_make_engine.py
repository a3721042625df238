import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from gpu_desktop import make_engine
from tests.synthetic import planted_table

FRAME, KNOWN, _ = planted_table()


def test_whole_numbers_stay_the_same_categories_once_pandas_makes_them_floats():
    codes = FRAME.colour.map({"red": 1, "green": 2, "blue": 3})
    engine = make_engine("pnb").fit(FRAME.assign(colour=codes.astype("category")), KNOWN)
    as_floats, as_integers = (engine.decision_function(FRAME.assign(colour=codes.astype(to))) for to in (float, int))
    assert as_floats == pytest.approx(as_integers)


def test_columns_go_by_name_or_else_by_position():
    named = make_engine("pnb", random_state=0).fit(FRAME, KNOWN)
    unnamed = make_engine("pnb", random_state=0).fit(FRAME.to_numpy(), KNOWN)
    assert named.decision_function(FRAME.iloc[:, ::-1]) == pytest.approx(unnamed.decision_function(FRAME))


def test_a_refused_fit_leaves_the_earlier_one_whole():
    engine = make_engine("pnb").fit(FRAME, KNOWN)
    before = engine.decision_function(FRAME)
    with pytest.raises(ValueError, match="no known positives"):
        engine.fit(FRAME[["noise"]], np.zeros(len(FRAME)))
    assert engine.decision_function(FRAME) == pytest.approx(before)


@pytest.mark.parametrize("labels", [np.where(KNOWN, 1, -1), pd.array(np.where(KNOWN, True, None), dtype="boolean")])
def test_labels_other_than_one_and_zero_are_refused(labels):
    with pytest.raises(ValueError, match="1 for a known positive"):
        make_engine("pnb").fit(FRAME, labels)


def test_cells_that_are_lists_are_refused():
    with pytest.raises(ValueError, match='"tags" holds lists'):
        make_engine("pnb").fit(FRAME.assign(tags=[["a"]] * len(FRAME)), KNOWN)


@pytest.mark.parametrize("stage", [LogisticRegression, LinearRegression(), "no such stage"])
def test_a_second_stage_must_be_a_name_or_a_classifier(stage):
    with pytest.raises(ValueError, match="second_stage must be one of"):
        make_engine("gpu-bn", second_stage=stage)
