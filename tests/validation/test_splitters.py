from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import haversine_distances

from gpu_desktop import make_engine
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.assessment import assess, measured_auc
from gpu_desktop.validation.assessment_text import assessment_sentences, scheme_sentences
from gpu_desktop.validation.splitters.registry import splitter_for


def training_set(values, known, **axes):
    frame = pd.DataFrame(values).rename(columns=str)
    return TrainingSet(frame_records(frame, frame_specs(frame)), known, np.zeros_like(known), **axes)


def clumped(seed=0, clumps=20, spread=1.0, rows=800):
    """Known rows in clumps at random places, and columns that are smooth in space but have nothing to do with them."""
    random = np.random.default_rng(seed)
    known = random.uniform(0, 100, (clumps, 2)).repeat(200 // clumps, axis=0) + random.normal(0, spread, (200, 2))
    places = np.vstack([known, random.uniform(0, 100, (rows, 2))])
    waves = np.sin(places @ random.normal(0, 0.12, (2, 48)) + random.uniform(0, 7, 48))
    return training_set(waves.reshape(-1, 8, 6).sum(axis=2), np.arange(len(places)) < 200, places=places)


def dated(rows=400):
    random = np.random.default_rng(0)
    times = np.where(np.arange(rows) % 50, random.integers(2000, 2020, rows), np.nan)
    return training_set(random.normal(size=(rows, 2)), random.random(rows) < 0.25, times=times)


def splits_of(training, count=5):
    return splitter_for(training).split(training, count, 0)


def assessed(training):
    engine = make_engine("pu-bagging", rounds=10, random_state=0).fit_training(training)
    return assess(engine.learn, training, engine.held_out_, 0, UNWATCHED)


GAPPY = np.where(np.arange(1000)[:, None] % 37, clumped().places, np.nan)
GROUPS = np.arange(1000) // 4
CASES = {
    "random": {},
    "group": {"groups": GROUPS},
    "space": {"places": GAPPY, "groups": GROUPS},
    "time": {"places": GAPPY, "times": np.where(np.arange(1000) % 41, np.arange(1000) % 200, np.nan)},
}


@pytest.mark.parametrize("name", CASES)
def test_every_row_is_tested_once_wherever_it_stands_in_the_file(name):
    values, known = np.random.default_rng(0).normal(size=(1000, 2)), np.arange(1000) < 200
    order = np.random.default_rng(1).permutation(1000)
    moved = {axis: 249 - given[order] if axis == "groups" else given[order] for axis, given in CASES[name].items()}
    training = training_set(values, known, **CASES[name])
    splits = splits_of(training)
    assert splitter_for(training).name == name and len(splits) == 5
    assert (sum(split.test.astype(int) for split in splits) == 1).all()
    assert not any((split.train & split.test).any() for split in splits)
    np.testing.assert_array_equal(
        np.array(splits)[..., order], splits_of(training_set(values[order], known[order], **moved))
    )
    if training.groups is not None:
        assert not any(set(GROUPS[split.train]) & set(GROUPS[split.test]) for split in splits)


def test_the_gap_follows_the_clumps_and_parts_training_from_test_rows():
    gaps = []
    for spread in (0.7, 1.8):
        training = clumped(spread=spread)
        blocks, places = splitter_for(training).blocks(training, 5), training.places
        inside = ((places[:, None] >= blocks.boxes[:, :2]) & (places[:, None] < blocks.boxes[:, 2:])).all(axis=2)
        for fold, (train, test) in enumerate(splits_of(training)):
            assert cdist(places[train], places[test]).min() >= blocks.gap
            np.testing.assert_array_equal(test, inside[:, blocks.folds == fold].any(axis=1))
        gaps.append(blocks.gap)
    assert 2 < gaps[0] < 4 and 5 < gaps[1] < 10


@pytest.mark.parametrize("west", [10, 170])
def test_degrees_keep_their_gap_in_the_north_and_across_the_date_line(west):
    flat = clumped(spread=1.8)
    places = np.column_stack([(west + flat.places[:, 0] / 5 + 180) % 360 - 180, 60 + flat.places[:, 1] / 10])
    training = replace(flat, places=places, degrees=True)
    blocks, radians = splitter_for(training).blocks(training, 5), np.radians(places[:, ::-1])
    assert 0.4 < blocks.gap < 1 and " km wide" in scheme_sentences("space", blocks)[0]
    for train, test in splits_of(training):
        assert np.degrees(haversine_distances(radians[train], radians[test]).min()) > 0.98 * blocks.gap


def test_clumps_with_nothing_to_learn_score_no_better_than_chance():
    assessment = assessed(clumped())
    assert assessment.random_auc > 0.9 and assessment.auc == pytest.approx(0.5, abs=0.13)
    assert assessment.known == 200 and 12 < assessment.effective_known < 50
    assert "flattered" in assessment_sentences(assessment)[0]


def test_one_clump_is_split_but_counts_as_hardly_more_than_one_row():
    assessment = assessed(clumped(clumps=1))
    assert assessment.scheme == "space" and assessment.effective_known < 4


def test_a_real_pattern_survives_the_blocks():
    places = np.random.default_rng(0).uniform(0, 100, (1000, 2))
    height = np.sin(places[:, 0] / 5) + np.sin(places[:, 1] / 5)
    assessment = assessed(training_set(height, (height > 1.2) & (np.arange(1000) % 2 == 0), places=places))
    assert assessment.auc > 0.9 and assessment.captured[0] < assessment.captured[1] < assessment.captured[2]
    assert assessment.captured[2] > 0.7


def test_models_learn_from_earlier_rows_and_only_those_tests_are_measured():
    training = dated()
    (_, first), *forward = splits_of(training)
    assert all(training.times[train].max() < training.times[test].min() for train, test in forward)
    assert first[np.isnan(training.times)].all() and first[training.known].mean() == pytest.approx(0.4, abs=0.06)
    scores = np.random.default_rng(0).random(len(training)) + 5 * (first & training.known)
    area, known = measured_auc(training, scores)
    assert (area, known) == pytest.approx(
        (roc_auc_score(training.known[~first], scores[~first]), (training.known & ~first).sum())
    )


def test_a_pattern_that_changes_with_time_is_not_credited():
    random, times = np.random.default_rng(0), np.arange(1000.0)
    known = random.random(1000) < 0.2
    assessment = assessed(training_set(np.where(known, times // 50, random.random(1000) * 20), known, times=times))
    assert assessment.random_auc > assessment.auc + 0.15


@pytest.mark.parametrize(("axis", "name"), [("times", "time"), ("places", "space")])
def test_an_axis_that_allows_no_split_is_reported(axis, name):
    training = replace(clumped(rows=100), places=None)
    same = np.where(training.known, 0, np.arange(300.0))
    assessment = assessed(replace(training, **{axis: same if axis == "times" else np.column_stack([same, same])}))
    assert (assessment.scheme, assessment.unusable, assessment.random_auc) == ("random", (name,), None)
    assert "could not be held out" in assessment_sentences(assessment)[0]


@pytest.mark.parametrize("seed", range(40))
def test_any_small_table_that_a_splitter_takes_leaves_rows_to_learn_from(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(8, 40)
    known, spots = np.arange(rows) < random.integers(3, rows - 2), random.integers(0, 2 + seed // 2, (rows, 2)) * 1.0
    training = training_set(random.random(rows), known, **({"places": spots} if seed % 2 else {"times": spots[:, 0]}))
    assert all(min((train & known).sum(), (train & ~known).sum()) >= 2 for train, _ in splits_of(training))
