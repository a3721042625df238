import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from gpu_desktop.features.binning import bin_names, cut_points
from gpu_desktop.features.codes import MOST_STATES, Discretizer
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.matrix import MatrixEncoder
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind


def records(specs=None, **columns):
    frame = pd.DataFrame(columns)
    return frame_records(frame, specs or frame_specs(frame))


def states_of(discretizer, rows):
    return [discretizer.variables[0].states[code] for code in discretizer.transform(rows)[:, 0]]


def test_equal_width_bins_agree_with_pandas():
    values = np.random.default_rng(0).exponential(size=500)
    assert (np.searchsorted(cut_points(values, 10, "width"), values) == pd.cut(values, 10, labels=False)).all()


def test_quantile_bins_agree_with_pandas():
    values = np.random.default_rng(0).exponential(size=500)
    assert (np.searchsorted(cut_points(values), values) == pd.qcut(values, 10, labels=False)).all()


def test_a_crowd_of_zeros_leaves_bins_for_the_other_values():
    values = np.concatenate([np.zeros(910), np.arange(1, 91)])
    assert np.bincount(np.searchsorted(cut_points(values), values)).tolist() == [910] + [10] * 9


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=60), st.integers(2, 12))
def test_bins_are_never_empty_and_have_distinct_names(values, bins):
    cuts = cut_points(np.array(values), bins)
    assert np.bincount(np.searchsorted(cuts, values), minlength=len(cuts) + 1).all()
    assert len(set(bin_names(cuts, Kind.NUMBER))) == len(cuts) + 1 <= bins


def test_a_missing_cell_is_a_state_of_its_own():
    rows = records(colour=["red", None, "(missing)", "red"])
    assert states_of(Discretizer.fit(rows, np.arange(4) < 2), rows) == ["red", "((missing))", "(missing)", "red"]


def test_a_new_category_counts_as_the_one_rarest_among_known_positives():
    discretizer = Discretizer.fit(records(colour=["red", "red", "blue", "blue"]), np.arange(4) < 2)
    assert states_of(discretizer, records(colour=["pink", "red"])) == ["blue", "red"]


def test_many_categories_are_pooled_but_those_of_known_positives_stay():
    towns = pd.Categorical(["home"] * 3 + [f"town {row % 200}" for row in range(2000)])
    states = Discretizer.fit(records(town=towns), np.arange(2003) < 3).variables[0].states
    assert len(states) == MOST_STATES
    assert {"home", "(other)"} <= set(states)


def test_densities_get_the_terms_that_tell_most():
    cells = ["Membrane;Cell"] * 10 + ["Nucleus; Cell", "Cell"] * 20
    rows = records([ColumnSpec("tags", Kind.VALUES)], tags=cells)
    discretizer = Discretizer.fit(rows, np.arange(50) < 10, most_terms=2)
    assert [variable.name for variable in discretizer.variables] == ["tags: Membrane", "tags: Nucleus"]
    assert discretizer.transform(rows)[[0, 10, 11]].tolist() == [[1, 0], [0, 1], [0, 0]]


def test_text_features_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice([f"word{number}" for number in range(60)], 12)) for _ in range(40)]
    rows = records([ColumnSpec("text", Kind.TEXT)], text=texts)
    ours = MatrixEncoder.fit(rows, np.arange(40) < 10).transform(rows)
    theirs = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-5)


def test_an_outlier_does_not_squash_the_other_numbers():
    rows = records(size=[1.0, 2.0, 3.0, 1e30, np.nan])
    matrix = MatrixEncoder.fit(rows, np.arange(5) < 2).transform(rows)
    assert np.diff(matrix[:4, 0]).min() > 0.3
    assert matrix[:, 1].tolist() == [0, 0, 0, 0, 1]
