from dataclasses import replace

import numpy as np
import pytest

from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.rank.verdict import verdict
from gpu_desktop.base.errors import InputError
from gpu_desktop.dataset.labels import ColumnValues
from gpu_desktop.engines.registry import ENGINES
from gpu_desktop.features.prepare import prepare
from gpu_desktop.tables.columns.spec import Role
from tests.studies import dataset_of, labelled_frame, listed, ranked


@pytest.fixture(scope="module")
def study():
    return ranked(dataset_of(labelled_frame(rows=800)))[0]


def test_every_unlabeled_row_is_listed_once_with_the_real_ones_first(study):
    ranking = study.ranking
    assert sorted([*ranking.rows, *ranking.known_rows]) == list(range(800))
    assert (np.diff(ranking.scores) <= 0).all()
    assert ranking.truth[ranking.rows[:100]].mean() > 0.9
    assert ranking.features == ("colour", "size", "shape", "noise")
    assert ranking.checks == ()


@pytest.mark.parametrize("method", ENGINES)
def test_probabilities_follow_the_ranks_and_add_up_to_the_hidden_count(method):
    estimate = listed(ranked(dataset_of(labelled_frame(rows=200)), method)[0]).estimate
    probabilities = estimate.probabilities
    assert 0 <= probabilities.min() <= probabilities.max() <= 1
    assert (np.diff(probabilities) <= 1e-12).all()
    assert probabilities.sum() == pytest.approx(estimate.hidden.estimate, abs=1)


def test_the_verdict_is_close_to_the_truth_and_shows_it(study):
    listing = listed(replace(study, budget=200))
    answer, truth = verdict(listing), study.ranking.truth[listing.rows]
    assert answer.hits.low <= truth[:200].sum() <= answer.hits.high
    assert listing.estimate.hidden.low <= truth.sum() <= listing.estimate.hidden.high
    assert f"{truth[:200].sum()} of the top 200" in answer.actual


def test_the_users_own_figure_replaces_the_estimate(study):
    assert listed(replace(study, own_share=0.1)).estimate.hidden.estimate == round(0.1 * len(study.ranking.rows))


def test_confirmed_negatives_are_left_off_the_list():
    frame = labelled_frame()
    frame.loc[frame.index[frame.truth == "no"][:30], "known"] = "no"
    dataset = replace(dataset_of(frame), positives=ColumnValues("known", ("yes",), ("no",)))
    study, fitted = ranked(dataset)
    assert set(frame.known[study.ranking.rows]) == {""}
    assert fitted.training.negative.sum() == 30


def test_a_group_is_held_out_together():
    frame = labelled_frame().assign(family=[f"F{row // 8}" for row in range(400)])
    _, fitted = ranked(dataset_of(frame).with_role("family", Role.GROUP))
    assert frame.assign(fold=fitted.engine.held_out_.folds).groupby("family").fold.nunique().max() == 1


def test_true_classes_in_other_words_are_told_from_the_known_positives():
    frame = labelled_frame()
    real = frame.truth == "yes"
    frame["truth"] = np.where(real, np.where(frame.index % 2, "ME1", "ME2"), "NUC")
    assert (prepare(dataset_of(frame)).truth == real).all()


def test_a_changed_input_makes_the_ranking_stale(study):
    assert not replace(study, budget=5).ranking_is_stale
    assert replace(study, dataset=study.dataset.with_role("noise", Role.CARRIED)).ranking_is_stale
    assert replace(study, settings=RunSettings("pnb", seed=1)).ranking_is_stale


def test_a_refit_warns_only_if_it_disagrees(study):
    assert Stages().fitted(study.ranking).warning == ""
    assert "stored scores" in Stages().fitted(replace(study.ranking, held_out=study.ranking.held_out + 1)).warning


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.assign(known="no"), "no known positives"),
        (lambda frame: frame.assign(known="yes"), "no unlabeled rows"),
        (lambda frame: frame[["name", "known"]].assign(same="x"), "no column to learn from"),
    ],
)
def test_a_table_with_nothing_to_learn_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        ranked(dataset_of(change(labelled_frame())))
