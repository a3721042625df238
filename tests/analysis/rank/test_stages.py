from dataclasses import replace

import numpy as np
import pytest

from gpu_desktop.analysis.rank import stages as module
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.study import Study
from gpu_desktop.review.log import Decision, Mark
from tests.studies import dataset_of, labelled_frame, listed, ranked, reviewed


@pytest.fixture(scope="module")
def study():
    return ranked(dataset_of(labelled_frame(rows=500)))[0]


def read_down(study, count):
    """Mark the top row again and again, as the window does."""
    stages = Stages()
    listing = stages.listing(study)
    for _ in range(count):
        listing = stages.listing(reviewed(listing.study, listing.rows[:1]))
    return listing


def test_a_mark_repeats_neither_preparing_nor_fitting(monkeypatch):
    stages, dataset = Stages(), dataset_of(labelled_frame())
    study = Study(dataset, RunSettings("pnb"), stages.rank(dataset, RunSettings("pnb")))
    for stage in ("prepare", "rank", "refit"):
        monkeypatch.delattr(module, stage)
    marked = study.ranking.rows[::10]
    listing = stages.explained(stages.listing(reviewed(study, marked)))
    assert listing.ranking is study.ranking
    assert set(listing.rows) == set(study.ranking.rows) - set(marked)
    assert list(listing.rows) != [row for row in study.ranking.rows if row not in marked]
    assert list(listing.revision.reasons) == list(listing.rows)


def test_the_same_decisions_give_the_same_list_one_by_one_or_all_at_once(study):
    live = read_down(study, 30)
    at_once = listed(replace(study, review=live.study.review))
    assert np.array_equal(at_once.rows, live.rows)
    assert np.array_equal(at_once.estimate.probabilities, live.estimate.probabilities)


def test_undo_undoes_the_learning(study):
    before = read_down(study, 11)
    after = listed(reviewed(before.study, before.rows[-1:])).study
    undone = listed(replace(after, review=after.review.undone(after.review.last_done)))
    assert np.array_equal(undone.revision.scores, before.revision.scores)
    assert undone.estimate.hidden == before.estimate.hidden


def test_a_frozen_order_stays_while_the_count_goes_on_learning(study):
    before = read_down(study, 8)
    frozen = replace(before.study, frozen_at=8)
    rejected = [Decision(int(row), Mark.REJECTED) for row in before.rows[:25]]
    after = listed(replace(frozen, review=frozen.review.deciding(rejected)))
    assert np.array_equal(after.rows, before.rows[25:])
    assert after.estimate.hits(20).estimate < before.estimate.probabilities[25:45].sum() - 2


def test_what_a_row_scored_before_its_mark_does_not_depend_on_that_mark(study):
    rows = study.ranking.rows[::9].tolist()
    earlier = reviewed(study, rows[:-1])
    either = [
        listed(replace(earlier, review=earlier.review.deciding([Decision(rows[-1], mark)]))).revision.above
        for mark in (Mark.CONFIRMED, Mark.REJECTED)
    ]
    assert np.array_equal(*either)


def test_a_mark_on_a_known_row_changes_nothing(study):
    review = study.review.deciding([Decision(int(study.ranking.known_rows[0]), Mark.REJECTED)])
    assert np.array_equal(listed(replace(study, review=review)).revision.scores, study.ranking.held_out)
