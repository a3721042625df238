"""What every registered engine promises."""

import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from gpu_desktop import make_engine
from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.measures import auc
from tests.synthetic import planted_table

pytestmark = [pytest.mark.parametrize("name", ENGINES), pytest.mark.filterwarnings("error")]

FRAME, KNOWN, TRUTH = planted_table(rows=300)
FRESH, _, FRESH_TRUTH = planted_table(rows=300, seed=1)


def quick_engine(name):
    return make_engine(name, random_state=0, **{"pu-bagging": {"rounds": 20}}.get(name, {}))


@cache
def fitted(name):
    return quick_engine(name).fit(FRAME, KNOWN)


def training_set(frame, known):
    return TrainingSet.of(frame_records(frame, frame_specs(frame)), known)


def learned_scores(name, training, records=None):
    """Score with one model, at a sixth of the cost of a whole fit."""
    scores = quick_engine(name).learn(training, 0, UNWATCHED).score(records or training.records)
    assert np.isfinite(scores).all()
    return scores


def two_fold_engine(name):
    engine = quick_engine(name)
    engine.count_folds = lambda training: 2
    return engine


def test_describes_itself(name):
    engine = fitted(name)
    assert engine.title and engine.summary.endswith(".") and engine.source
    assert set(engine.get_params(deep=False)) == {"random_state", *(setting.name for setting in engine.settings)}
    assert all(setting.label and setting.help for setting in engine.settings)
    assert engine.describe() and all(sentence.endswith(".") for sentence in engine.describe())


def test_clones_unfitted_and_pickles_fitted(name):
    engine = fitted(name)
    assert clone(engine).get_params() == engine.get_params()
    with pytest.raises(NotFittedError):
        clone(engine).predict(FRESH)
    copy = pickle.loads(pickle.dumps(engine))
    np.testing.assert_array_equal(copy.decision_function(FRESH), engine.decision_function(FRESH))


def test_finds_hidden_and_fresh_positives(name):
    engine = fitted(name)
    held_out, fresh = engine.held_out_.scores, engine.decision_function(FRESH)
    assert auc(held_out[TRUTH & ~KNOWN], held_out[~TRUTH]) > 0.8
    assert auc(fresh[FRESH_TRUTH], fresh[~FRESH_TRUTH]) > 0.8
    np.testing.assert_array_equal(engine.predict(FRESH), fresh > 0)
    assert 0 < engine.predict(FRESH).mean() < 1


def test_folds_share_a_scale_and_rarely_tie(name):
    held_out = fitted(name).held_out_
    medians = [np.median(model.score(training_set(FRAME, KNOWN).records)) for model in held_out.models]
    assert np.std(medians) < 0.5 * held_out.scores.std()
    assert len(np.unique(held_out.scores)) > 0.6 * len(FRAME)


def test_a_score_does_not_depend_on_the_other_rows(name):
    engine = fitted(name)
    alone = engine.decision_function(FRESH.iloc[[7], ::-1])
    np.testing.assert_allclose(alone, engine.decision_function(FRESH)[[7]], atol=1e-4)
    assert engine.decision_function(FRESH.iloc[:0]).shape == (0,)


def test_one_thread_on_a_frame_equals_two_on_an_array(name, monkeypatch):
    results = []
    for threads, table in (("1", FRAME[:80]), ("2", FRAME[:80].to_numpy())):
        monkeypatch.setenv("GPU_DESKTOP_THREADS", threads)
        engine = two_fold_engine(name).fit(table, KNOWN[:80].astype(int))
        results.append([engine.held_out_.scores, engine.decision_function(table)])
    np.testing.assert_array_equal(*results)


def test_held_out_scores_do_not_memorise(name):
    random = np.random.default_rng(0)
    noise, known = pd.DataFrame(random.normal(size=(160, 12))), random.random(160) < 0.4
    scores = two_fold_engine(name).fit(noise, known).held_out_.scores
    assert auc(scores[known], scores[~known]) < 0.63


@pytest.mark.parametrize("labels", [np.where(KNOWN, 1, -1), KNOWN[:-1], np.zeros(300), np.ones(300)])
def test_refuses_bad_labels(name, labels):
    with pytest.raises(InputError):
        make_engine(name).fit(FRAME, labels)


def test_refuses_bad_settings(name):
    with pytest.raises(InputError, match="no setting"):
        make_engine(name, no_such_setting=1)
    for setting in ENGINES[name].settings:
        with pytest.raises(InputError, match=setting.name):
            make_engine(name).set_params(**{setting.name: "nonsense"}).fit(FRAME, KNOWN)


def test_takes_new_categories_and_new_gaps(name):
    strange = FRESH.assign(colour="violet", shape=None, size=np.nan, noise=1e30)
    assert np.isfinite(fitted(name).decision_function(strange)).all()


def test_copes_with_missing_constant_and_many_valued_columns(name):
    gaps = np.random.default_rng(0).random(FRAME.shape) < 0.1
    frame = FRAME.mask(gaps).assign(same="x", zero=0.0, empty=np.nan, code=[f"c{row % 140}" for row in range(300)])
    training = training_set(frame, KNOWN)
    scores = learned_scores(name, training.take(np.arange(200)), training.records.take(slice(200, None)))
    assert auc(scores[TRUTH[200:]], scores[~TRUTH[200:]]) > 0.7


def test_learns_from_text(name):
    random = np.random.default_rng(0)
    filler, telling = [f"word{number}" for number in range(60)], ["membrane", "transport", "channel", "pump"]
    others = ["nuclear", "kinase", "ribosome", "binding"]
    texts = [" ".join([*random.choice(filler, 5), *random.choice(telling if real else others, 3)]) for real in TRUTH]
    training = training_set(pd.DataFrame({"text": texts}), KNOWN)
    scores = learned_scores(name, training.take(np.arange(200)), training.records.take(slice(200, None)))
    assert auc(scores[TRUTH[200:]], scores[~TRUTH[200:]]) > 0.8


def test_three_known_positives_suffice(name):
    known = np.isin(np.arange(60), np.flatnonzero(TRUTH)[:3])
    scores = quick_engine(name).fit(FRAME[["colour", "size"]][:60], known).held_out_.scores
    assert np.isfinite(scores).all()
    assert auc(scores[TRUTH[:60] & ~known], scores[~TRUTH[:60]]) > 0.6


def test_known_positives_may_outnumber_the_rest(name):
    rows = np.concatenate([np.flatnonzero(TRUTH), np.flatnonzero(~TRUTH)[:15]])
    training = training_set(FRAME, TRUTH).take(rows)
    scores = learned_scores(name, training, training_set(FRESH, FRESH_TRUTH).records)
    assert auc(scores[FRESH_TRUTH], scores[~FRESH_TRUTH]) > 0.8


def test_one_column_or_none_that_varies(name):
    scores = learned_scores(name, training_set(FRAME[["colour"]], KNOWN))
    assert scores[FRAME["colour"] == "red"].min() > scores[FRAME["colour"] != "red"].max()
    assert np.ptp(learned_scores(name, training_set(pd.DataFrame({"same": ["x"] * 300}), KNOWN))) < 1e-5


def test_confirmed_negatives_push_their_like_down(name):
    """Flat rows that look positive are confirmed not to be; a model that never saw them has no way to know."""
    frame, known, truth = planted_table(rows=600)
    decoys = truth & (frame["shape"] == "flat").to_numpy()
    training = replace(training_set(frame, known & ~decoys), negative=decoys)
    real = truth & ~known & ~decoys
    told, untold = (learned_scores(name, rows, training.records) for rows in (training, training.take(~decoys)))
    assert auc(told[real], told[decoys]) > min(auc(untold[real], untold[decoys]), 0.95)


def test_learning_can_be_cancelled(name):
    asked = []

    def should_stop():
        asked.append(True)
        return len(asked) > 2

    with pytest.raises(Cancelled):
        quick_engine(name).learn(training_set(FRAME, KNOWN), 0, Progress(should_stop=should_stop))


def test_the_order_of_rows_counts_for_nothing(name):
    """With repeated rows, more categories than are kept, and text."""
    frame = FRAME[:120].assign(code=[f"c{row % 55}" for row in range(120)])
    frame["text"] = [f"a {colour} thing of kind k{row % 7} and lot l{row}" for row, colour in enumerate(frame.colour)]
    rows = np.arange(140) % 120
    order = np.random.default_rng(0).permutation(140)
    first, second = (two_fold_engine(name).fit(frame.iloc[picked], KNOWN[picked]) for picked in (rows, rows[order]))
    np.testing.assert_allclose(first.held_out_.scores[order], second.held_out_.scores, atol=1e-4)
    np.testing.assert_allclose(first.decision_function(frame), second.decision_function(frame), atol=1e-4)
