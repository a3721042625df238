from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from gpu_desktop import make_engine
from gpu_desktop.analysis.explain.response import MOST_CATEGORIES, fold_models, response
from gpu_desktop.analysis.rank.fitting import Fitted
from gpu_desktop.charts.rendering import build_figure
from gpu_desktop.charts.response import response_chart
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.cross_fitting import Model

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "warmth": RANDOM.uniform(0, 30, 900),
        "soil": RANDOM.choice(["$clay$", "sand", None], 900),
        "price": np.where(np.arange(900) % 9, np.exp(RANDOM.normal(0, 3, 900)), np.nan),
        "plot": [f"p{row % 20}" for row in range(900)],
        "day": pd.date_range("2020-01-01", periods=900),
        "flag": np.arange(900) % 2,
    }
)
FRAME["echo"] = FRAME.warmth + RANDOM.normal(0, 1, 900)
KNOWN = ((abs(FRAME.warmth - 18) < 4) & (FRAME.soil != "sand")).to_numpy() & (RANDOM.random(900) < 0.7)


@cache
def fitted():
    training = TrainingSet.of(frame_records(FRAME, frame_specs(FRAME)), KNOWN)
    return Fitted(make_engine("pnb", random_state=0).fit_training(training), training, None, 0)


def curve(name):
    return response(fitted(), fold_models(fitted()), name)


class TwiceTheWarmth(Model):
    def score_block(self, records):
        return 2 * records.columns[0].values


def test_it_shows_the_models_own_slope_and_nothing_of_a_correlated_column():
    warmth, echo = (response(fitted(), [TwiceTheWarmth()], name) for name in ("warmth", "echo"))
    np.testing.assert_allclose(np.diff(warmth.changes[0]), 2 * np.diff(warmth.numbers))
    np.testing.assert_allclose(echo.changes, 0, atol=1e-9)


def test_the_curve_peaks_where_the_known_positives_lie():
    warmth = curve("warmth")
    inside = abs(warmth.numbers - 18) < 4.7
    assert inside[warmth.changes.mean(axis=0).argmax()] and np.ptp(warmth.changes, axis=0).min() > 0
    assert warmth.known[inside].sum() == pytest.approx(1, abs=0.02) and warmth.unlabeled[inside].sum() < 0.25


def test_categories_and_missing_cells_are_points_too():
    soil, plot = curve("soil"), curve("plot")
    sand = soil.categories.index("sand")
    assert soil.changes.shape == (5, 3) and soil.changes.mean(axis=0).argmin() == sand and soil.known[sand] == 0
    assert soil.unlabeled[-1] == pytest.approx(FRAME.soil[~KNOWN].isna().mean())
    assert (len(plot.known), plot.left_out) == (MOST_CATEGORIES, 8) and plot.known.sum() < 0.9


def test_a_method_with_one_model_is_fitted_to_folds():
    engine = make_engine("pnb")
    engine.held_out_ = replace(fitted().engine.held_out_, models=(fitted().engine.model_,))
    single = replace(fitted(), engine=engine)
    assert np.ptp(response(single, fold_models(single), "warmth").changes, axis=0).min() > 0


@pytest.mark.parametrize(
    ("name", "label"), [("warmth", "20"), ("soil", "$clay$"), ("price", "missing"), ("day", "2020-01"), ("flag", "1")]
)
def test_each_kind_of_column_is_drawn_in_its_own_words(name, label):
    (axes,) = build_figure(response_chart(curve(name))).axes
    assert any(tick.get_text().startswith(label) for tick in axes.get_xticklabels())
    assert ("not to scale" in axes.get_xlabel()) == (name == "price")
