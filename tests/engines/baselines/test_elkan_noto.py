import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from gpu_desktop import make_engine
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines import classifiers, matrix_rows
from gpu_desktop.engines.baselines.elkan_noto import estimate_c, positive_chances
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.measures import f_score
from tests.synthetic import planted_table

BOTH = ["elkan-noto", "elkan-noto-weighted"]


def separable(rows=2000, c=0.3):
    """Classes that do not overlap, for which the estimate of c is exact. A quarter of the rows are positive."""
    random = np.random.default_rng(0)
    truth = random.random(rows) < 0.25
    return pd.DataFrame({"kind": np.where(truth, "a", "b")}), truth & (random.random(rows) < c), truth


def learn(engine, frame, known):
    training = TrainingSet.of(frame_records(frame, frame_specs(frame)), known)
    return engine.learn(training, 0, UNWATCHED), training.records


def test_the_three_estimators_by_hand():
    chances, known = np.array([0.6, 0.4, 0.7, 0.3]), np.array([True, True, False, False])
    assert [estimate_c(chances, known, name) for name in ("e1", "e2", "e3")] == pytest.approx([0.5, 0.5, 0.7])
    assert estimate_c(np.array([0.6, 0.4, 0.2, 0.05]), known, "e2") == pytest.approx(0.8)


def test_an_unlabeled_rows_chance_by_hand():
    # g = 0.2 at c = 0.4: (0.6 / 0.4) * (0.2 / 0.8). A g above c is capped.
    np.testing.assert_allclose(positive_chances(np.log([0.2 / 0.8, 9]), 0.4), [0.375, 1])


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("estimator", ["e1", "e2", "e3"])
def test_recovers_c_and_the_prior(name, estimator):
    frame, known, truth = separable(10_000)  # e3 is the highest of five folds, so each must be close
    model, records = learn(make_engine(name, c_estimator=estimator), frame, known)
    assert model.c == pytest.approx(known.sum() / truth.sum(), abs=0.03)
    assert model.prior == pytest.approx(truth.mean(), abs=0.025)
    np.testing.assert_array_equal(model.predict(records), truth)


def test_reports_c_and_the_prior():
    frame, known, _ = separable(300)
    engine = make_engine("elkan-noto", random_state=0).fit(frame, known)
    assert f"c = {engine.c_:.3f}" in engine.describe()[1]
    assert f"p(y=1) = {engine.prior_:.3f}" in engine.describe()[1]


@pytest.mark.parametrize("name", BOTH)
def test_sampling_the_unlabeled_rows_leaves_the_estimates_alone(name, monkeypatch):
    monkeypatch.setattr(matrix_rows, "MOST_OTHERS", 1000)
    frame, known, truth = separable(10_000, c=0.1)
    model, records = learn(make_engine(name), frame, known)
    assert model.c == pytest.approx(0.1, abs=0.02)
    assert model.prior == pytest.approx(0.25, abs=0.03)
    np.testing.assert_array_equal(model.predict(records), truth)
    assert "1,000 of the" in model.inner.notes[0]


def test_the_naive_rule_misses_what_the_correction_finds(monkeypatch):
    monkeypatch.setattr(matrix_rows, "MOST_OTHERS", 200)  # in this sample, most rows of kind "a" are known
    frame, known, _ = separable()
    model, records = learn(make_engine("naive"), frame, known)
    assert not model.predict(records).any()


def test_the_second_model_sees_each_unlabeled_row_as_both_classes():
    fits = []

    class Spy(LogisticRegression):
        def fit(self, X, y, sample_weight=None):
            fits.append((y, sample_weight))
            return super().fit(X, y, sample_weight)

    frame, known, _ = planted_table()
    model, _ = learn(make_engine("elkan-noto-weighted", classifier=Spy()), frame, known)
    labels, weights = fits[-1]
    assert len(labels) > 1.5 * len(frame)
    assert weights.sum() == pytest.approx(len(frame), abs=0.1)
    assert weights[labels == 1].sum() == pytest.approx(model.prior * len(frame), abs=0.1)


@pytest.mark.parametrize("classifier", ["logistic", "forest", GaussianNB()])
def test_other_classifiers(classifier, monkeypatch):
    monkeypatch.setattr(classifiers, "_TREES", 30)
    frame, known, truth = planted_table()
    model, records = learn(make_engine("elkan-noto-weighted", classifier=classifier), frame, known)
    assert f_score(truth, model.predict(records)) > 0.8


def test_a_wide_table_keeps_its_telling_columns_and_says_so(monkeypatch):
    monkeypatch.setattr(matrix_rows, "_MOST_CELLS", 1000)
    frame, known, _ = planted_table()
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(frame), 200))).add_prefix("noise")
    model, records = learn(make_engine("elkan-noto"), pd.concat([noise, frame], axis=1), known)
    assert {"colour", "size"} <= {records.names[column] for column in model.inner.encoder.columns}
    assert model.inner.notes[0].startswith("Of 204 columns")
