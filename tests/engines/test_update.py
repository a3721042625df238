from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.text_model import TextModel
from gpu_desktop.engines.update.updater import Updater
from gpu_desktop.features.frames import frame_records, frame_specs
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.cross_fitting import Model
from tests.texts import papers

ROWS = 1500
NOBODY = np.empty(0, dtype=np.int64)


def training_of(frame, known):
    return TrainingSet.of(frame_records(frame, frame_specs(frame)), known)


def two_causes(seed=0):
    """`seen` and `missed` both make a positive, but the known ones were found by `seen`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(ROWS, 4)), columns=["seen", "missed", "noise", "more noise"])
    truth = (frame.seen + frame.missed + random.normal(0, 0.5, ROWS) > 1.3).to_numpy()
    return frame, truth & (frame.seen > 1.5).to_numpy(), truth


def top(scores, known, count):
    return np.argsort(np.where(known, np.inf, -scores))[:count]


def auc_of_the_rest(scores, truth, known, read=NOBODY):
    rest = np.setdiff1d(np.flatnonzero(~known), read)
    return roc_auc_score(truth[rest], scores[rest])


def updated(frame, known, first, read, answers, members=None):
    return Updater(training_of(frame, known), first, members, 0, UNWATCHED).update(read, answers[read], UNWATCHED)


@dataclass(eq=False)
class TwoMembers(Model):
    members: int = 2

    def score_members(self, records):
        return np.column_stack([records.columns[0].values, records.columns[1].values])[:, : self.members]

    def score_block(self, records):
        return 0.9 * records.columns[0].values + 0.1 * records.columns[1].values


def test_no_decisions_leave_the_scores_as_they_are():
    frame, known, truth = papers()
    first, frame["year"] = np.random.default_rng(0).normal(5, 3, (2, len(frame)))
    assert updated(frame, known, first, NOBODY, truth).scores == pytest.approx(first)


@pytest.mark.parametrize(("reviewer", "gain"), [("right", 0.05), ("wrong one in ten", 0.05), ("only confirms", 0)])
def test_marks_bring_in_a_column_that_the_first_list_missed(reviewer, gain):
    frame, known, truth = two_causes()
    first = frame.seen.to_numpy()
    read = top(first, known, 80)
    marked = read[truth[read]] if reviewer == "only confirms" else read
    answers = truth ^ ((np.arange(ROWS) % 10 == 0) & (reviewer == "wrong one in ten"))
    scores = updated(frame, known, first, marked, answers).scores
    assert auc_of_the_rest(scores, truth, known, read) > auc_of_the_rest(first, truth, known, read) + gain


def test_a_few_marks_move_the_list_less_than_many_and_neither_its_level_nor_its_unit_matters():
    frame, known, truth = two_causes()
    first = frame.seen.to_numpy()
    few, many = (updated(frame, known, first, top(first, known, count), truth).scores for count in (3, 200))
    assert np.corrcoef(first, few)[0, 1] > 0.9 > np.corrcoef(first, many)[0, 1]
    assert many[~known].mean() == pytest.approx(first[~known].mean(), abs=1e-4)
    rescaled = updated(frame, known, 50 * first - 7, top(first, known, 200), truth).scores
    assert rescaled == pytest.approx(50 * many - 7, abs=1e-2)


def test_marks_give_the_say_to_the_member_that_was_right():
    frame, known, truth = two_causes()
    members = np.column_stack([frame.noise, frame.seen + frame.missed])
    first, useless = members @ [0.8, 0.2], frame[["more noise"]]
    read = top(first, known, 60)
    scores = updated(useless, known, first, read, truth, members).scores
    assert auc_of_the_rest(first, truth, known, read) < 0.75 < 0.85 < auc_of_the_rest(scores, truth, known, read)


def test_marks_teach_words_and_a_weak_column_does_not_dilute_them():
    frame, known, truth = papers(topics=2)
    frame["year"] = np.random.default_rng(0).integers(1990, 2020, len(frame))
    first = TextModel.fit(training_of(frame, known), 0, UNWATCHED).held_out
    read = np.flatnonzero(~known)[:80]
    scores = updated(frame, known, first, read, truth).scores
    assert auc_of_the_rest(first, truth, known, read) < 0.85 < 0.97 < auc_of_the_rest(scores, truth, known, read)


def test_marks_bring_in_words_that_the_first_list_ignored():
    frame, known, truth = papers()
    first, read = np.random.default_rng(1).normal(size=len(frame)), np.flatnonzero(~known)[:80]
    assert auc_of_the_rest(updated(frame, known, first, read, truth).scores, truth, known, read) > 0.8


def test_known_rows_stay_held_out_with_their_groups():
    frame, _, truth = papers()
    groups = np.arange(len(frame)) // 4
    frame["title"] = [f"family{group} clan{group} house{group} kin{group}" for group in groups]
    known = np.isin(groups, np.flatnonzero(~truth.reshape(-1, 4).any(axis=1))[:5])
    updater = Updater(replace(training_of(frame, known), groups=groups), np.zeros(len(frame)), None, 0, UNWATCHED)
    read = np.flatnonzero(~known)[:80]
    scores = updater.update(read, truth[read], UNWATCHED).words.scores
    assert roc_auc_score(known[~truth], scores[~truth]) < 0.8


def test_the_order_of_the_file_and_earlier_updates_count_for_nothing():
    frame, known, truth = papers()
    frame["size"] = first = truth + np.random.default_rng(0).normal(size=len(frame))
    read, order = top(first, known, 30), np.random.default_rng(1).permutation(len(frame))
    updater = Updater(training_of(frame, known), first, None, 0, UNWATCHED)
    updater.update(read[:9], ~truth[read[:9]], UNWATCHED)
    shuffled = updated(frame.iloc[order], known[order], first[order], np.argsort(order)[read], truth[order])
    assert shuffled.scores == pytest.approx(updater.update(read, truth[read], UNWATCHED).scores[order], abs=1e-3)


def test_the_updated_model_gives_the_updated_scores_to_rows_that_it_did_not_learn_from():
    frame, known, truth = two_causes()
    frame["abstract"] = papers(ROWS)[0].abstract
    records, model = training_of(frame, known).records, TwoMembers()
    first = model.score(records)
    update = updated(frame, known, first, top(first, known, 50), truth, model.score_members(records))
    again = update.applied_to(model).score(records)
    assert np.isclose(again, update.scores, atol=1e-4).mean() > 0.4 > np.isclose(first, update.scores, atol=0.01).mean()
    with pytest.raises(InputError, match="Run again"):
        update.applied_to(TwoMembers(1)).score(records)


@pytest.mark.parametrize("answer", [True, False])
def test_every_row_may_get_the_same_mark(answer):
    frame, known, _ = papers(rows=60)
    first, read = np.linspace(0, 1, 60), np.flatnonzero(~known)
    assert np.isfinite(updated(frame, known, first, read, np.full(60, answer)).scores).all()


def test_an_update_can_be_cancelled():
    frame, known, truth = two_causes()
    updater = Updater(training_of(frame, known), frame.seen.to_numpy(), None, 0, UNWATCHED)
    with pytest.raises(Cancelled):
        updater.update(np.arange(5), truth[:5], Progress(should_stop=lambda: True))
