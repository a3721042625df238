import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from gpu_desktop import make_engine
from tests.synthetic import planted_table


def fitted(name, frame, known):
    return make_engine(name, random_state=0).fit(frame, known.astype(int))


def precision(engine, known, truth):
    return average_precision_score(truth[~known], engine.held_out_.scores[~known])


def test_a_column_that_guided_the_search_is_named_and_played_down():
    frame, _, truth = planted_table(rows=1200)
    known = truth & (frame.noise < -0.5).to_numpy()
    engine = fitted("auto", frame, known)
    assert list(engine.model_.plan.corrections) == [list(frame).index("noise")]
    assert 'part of "noise"' in " ".join(engine.describe())
    assert precision(engine, known, truth) > 0.9 > 0.7 > precision(fitted("naive", frame, known), known, truth)


def test_it_does_not_guess_which_of_two_exact_conditions_is_the_trait():
    frame = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (3000, 4)), columns=["trait", "place", "x", "y"])
    known = ((frame.trait == "a") & (frame.place == "a")).to_numpy()
    assert fitted("auto", frame, known).model_.plan.corrections == {}


@pytest.mark.parametrize("seed", range(3))
def test_a_real_trait_of_positives_is_kept(seed):
    frame, known, truth = planted_table(rows=800, seed=seed)
    engine = fitted("auto", frame, known)
    assert engine.model_.plan.usual > 0.5
    assert precision(engine, known, truth) > 0.93


def test_the_only_telling_column_is_kept_when_most_positives_are_known():
    frame, known, truth = planted_table(rows=1000, known_share=0.85)
    engine = fitted("auto", frame.drop(columns="colour"), known)
    assert engine.model_.plan.corrections == {}
    assert precision(engine, known, truth) > 0.55


def test_columns_that_matter_only_together_are_found():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2000, 6))).add_prefix("x")
    truth = (frame.x0 * frame.x1 > 0.2).to_numpy()
    known = truth & (random.random(2000) < 0.4)
    assert precision(fitted("auto", frame, known), known, truth) > 0.9


def test_it_carries_a_network_even_with_five_known_positives():
    frame, known, _ = planted_table()
    known[np.flatnonzero(known)[5:]] = False
    view = fitted("auto", frame, known).density_view()
    assert [variable.name for variable in view.variables] == list(frame)


def test_a_wide_table_is_screened_and_says_so():
    random = np.random.default_rng(0)
    truth = random.random(400) < 0.4
    frame = pd.DataFrame(random.normal(size=(400, 260))).add_prefix("x")
    frame.iloc[:, -4:] += 2 * truth[:, None]
    known = truth & (random.random(400) < 0.5)
    engine = fitted("auto", frame, known)
    assert {256, 257, 258, 259} <= set(engine.model_.encoder.columns)
    assert "260" in " ".join(engine.describe())
    assert precision(engine, known, truth) > 0.9
