from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from gpu_desktop import make_engine
from gpu_desktop.analysis.compare import plan as compare_plan
from gpu_desktop.analysis.compare.figures import with_estimate
from gpu_desktop.analysis.compare.job import compare, cross_validate
from gpu_desktop.analysis.compare.plan import plan_with_truth, plan_without_truth
from gpu_desktop.analysis.compare.result import CompareSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.engines.baselines.ptan import PTAN
from gpu_desktop.export.comparison import comparison_tables
from gpu_desktop.features.prepare import prepare
from tests.comparisons import small_comparison
from tests.studies import dataset_of, labelled_frame, listed, ranked, reviewed
from tests.validation.test_splitters import clumped

FRAME = labelled_frame()
TASK = dataset_of(FRAME)
ESTIMATED = CompareSettings(("pnb",), hidden_share=0.3, use_truth=False)


def break_down(*_):
    raise RuntimeError("no luck")


def test_the_papers_protocol_agrees_with_scikit_learn():
    prepared = prepare(TASK)
    plan = plan_with_truth(prepared.training, prepared.truth, prepared.truth_given, seed=0)
    calls = cross_validate(make_engine("pnb").learn, plan, 0.3, 0, UNWATCHED)
    truth, folds = prepared.truth, [split.test for split in plan.splits]
    negative_f = [f1_score(~truth[held], ~calls.called[held]) for held in folds]

    figures = small_comparison(True).methods[0].by_share[0]
    assert figures.f_negative.value == pytest.approx(np.mean(negative_f))
    assert figures.f_negative.spread == pytest.approx(np.std(negative_f, ddof=1))
    assert figures.auc.value == pytest.approx(
        np.mean([roc_auc_score(truth[held], calls.scores[held]) for held in folds])
    )
    fewer, more = (plan.with_share(plan.rows, share, 0).known for share in (0.3, 0.5))
    assert (len(fewer), fewer.sum()) == (400, round(0.3 * truth.sum())) and more[fewer].all() and truth[more].all()


def test_with_truth_there_is_a_ceiling_and_thirty_trials():
    result = small_comparison(True)
    assert (result.fold_count, result.shares, result.positive.trials) == (10, (0.3, 0.4, 0.5), 30)
    assert result.ceiling.figures.f_positive.value > max(method.figures.f_positive.value for method in result.methods)
    wins, ties = result.negative.standings.wins, result.negative.standings.ties
    assert wins[0, 1] + wins[1, 0] + ties[0, 1] == 30
    truth = (FRAME["truth"] == "yes").to_numpy()
    assert result.negative.all_one_class == pytest.approx(f1_score(~truth, np.ones_like(truth)))
    assert "negative class" in result.negative.verdict


def test_estimates_come_near_the_truth_given_the_true_share():
    dataset = dataset_of(labelled_frame(rows=2000))
    result = compare(dataset, ESTIMATED)
    prepared = prepare(dataset)
    rows = prepared.training.unlabeled
    calls = cross_validate(make_engine("pnb").learn, plan_without_truth(prepared.training, 0), 1.0, 0, UNWATCHED)
    figures, truth = result.methods[0].figures, prepared.truth[rows]
    assert result.positive_share == pytest.approx(truth.mean(), abs=0.06)
    assert figures.f_positive.value == pytest.approx(f1_score(truth, calls.called[rows]), abs=0.08)
    assert figures.auc.value == pytest.approx(roc_auc_score(truth, calls.scores[rows]), abs=0.04)
    assert result.ceiling is None and "estimates" in " ".join(result.notes)


@pytest.mark.parametrize("with_truth", [False, True])
def test_curves_rise_from_corner_to_corner_above_chance(with_truth):
    result = small_comparison(with_truth)
    curves = result.methods[0].curves
    for axis in (curves.recall, curves.false_alarms):
        assert (axis[0], axis[-1]) == pytest.approx((0, 1)) and (np.diff(axis) > -1e-9).all()
    assert curves.precision[-1] == pytest.approx(result.positive_share)
    assert len(curves.recovered) == len(result.top_k) and (curves.recovered - result.chance).max() > 0.4


def test_says_which_methods_are_too_close():
    leaderboard = compare(TASK, replace(ESTIMATED, methods=("pnb", "apnb", "naive"))).positive
    assert {leaderboard.best, *leaderboard.too_close} == {"pnb", "apnb"}
    assert "Too close to tell apart" in leaderboard.verdict


def test_a_failure_loses_nothing_and_results_come_one_by_one(monkeypatch):
    monkeypatch.setattr(PTAN, "learn", break_down)
    partials = []
    result = compare(TASK, replace(ESTIMATED, methods=("ptan", "pnb", "apnb")), on_partial=partials.append)
    assert [(len(part.methods), part.pending) for part in partials] == [(0, ("pnb", "apnb")), (1, ("apnb",)), (2, ())]
    assert partials[0].positive.best is None
    assert result.failures[0].name == "ptan" and "no luck" in result.failures[0].message


def test_the_hidden_share_is_the_lists_own_and_follows_its_marks():
    study, _ = ranked(TASK)
    marked = reviewed(study, study.ranking.rows[::6])
    settings = replace(ESTIMATED, methods=("pnb", "ptan"), hidden_share=None)
    before, after = (compare(TASK, settings, study=each) for each in (study, marked))
    estimate = listed(marked).estimate
    assert before.positive_share == listed(study).estimate.share != after.positive_share == estimate.first_share
    assert f"about {estimate.tally.confirmed + estimate.hidden.estimate} (" in after.notes[0]
    followed = with_estimate(before, estimate)
    assert followed.methods[1].figures == after.methods[1].figures != before.methods[1].figures
    assert (followed.notes, followed.positive.verdict) == (after.notes, after.positive.verdict)
    # Without a list, it makes the one that the same settings and marks would give.
    assert compare(TASK, settings, study=replace(marked, ranking=None)).positive_share == after.positive_share


@pytest.mark.parametrize("axis", ["places", "times"])
def test_places_and_times_are_held_out_beside_a_random_split(axis, monkeypatch):
    training = clumped()
    if axis == "times":
        times = np.where(training.known, np.arange(1000) // 10, np.arange(1000) % 20) * 1.0
        training = replace(training, places=None, times=times)
    monkeypatch.setattr(Stages, "prepared", lambda *_: replace(prepare(TASK), training=training))
    result = compare(TASK, replace(ESTIMATED, methods=("ptan",)))
    ((_, area, at_random, *tops),) = comparison_tables(result)[1].rows
    assert area < 0.65 < 0.85 < at_random and tops == sorted(tops) and tops[-1] < 0.3
    assert f"flattered it with {at_random:.2f}" in result.positive.verdict


def test_a_cancel_is_no_failure():
    partials = []
    progress = Progress(should_stop=lambda: bool(partials))
    with pytest.raises(Cancelled):
        compare(TASK, replace(ESTIMATED, methods=("pnb", "apnb")), progress, partials.append)


def test_options_reach_their_method_and_threads_change_nothing(monkeypatch):
    def figures(threads, **options):
        monkeypatch.setenv("GPU_DESKTOP_THREADS", threads)
        return compare(TASK, replace(ESTIMATED, options={"pnb": options})).methods[0].figures

    assert figures("1") == figures("2")
    assert figures("1", assumed_share=0.7).flagged.value > figures("1").flagged.value


def test_groups_stay_whole_and_set_the_number_of_folds():
    dataset = dataset_of(FRAME.assign(group=np.arange(len(FRAME)) % 3))
    plan = plan_without_truth(prepare(dataset).training, seed=0)
    assert not set(plan.rows.groups[plan.splits[0].train]) & set(plan.rows.groups[plan.splits[0].test])
    assert compare(dataset, replace(ESTIMATED, methods=("elkan-noto",))).fold_count == 3


def test_a_long_list_is_sampled_and_said_to_be(monkeypatch):
    monkeypatch.setattr(compare_plan, "MOST_TESTED", 200)
    result, whole = compare(TASK, ESTIMATED), small_comparison(False)
    assert result.top_k[-1] == (FRAME["known"] == "").sum()
    assert result.methods[0].figures.recall == whole.methods[0].figures.recall
    assert any("a random 200 of the" in note for note in result.notes)


def test_three_known_positives_suffice():
    frame = FRAME.assign(known=FRAME["known"].where((FRAME["known"] == "yes").cumsum() <= 3, ""))
    result = compare(dataset_of(frame), replace(ESTIMATED, methods=("pnb", "elkan-noto-weighted")))
    assert result.fold_count == 3 and not result.failures


@pytest.mark.parametrize(
    ("dataset", "settings", "message"),
    [
        (TASK, replace(ESTIMATED, methods=()), "No method"),
        (TASK, replace(ESTIMATED, methods=("magic",)), "no method"),
        (TASK, replace(ESTIMATED, hidden_share=1.0), "hidden share"),
        (dataset_of(FRAME.assign(truth="yes")), CompareSettings(("pnb",)), "0 negatives"),
    ],
)
def test_refusals(dataset, settings, message):
    with pytest.raises(InputError, match=message):
        compare(dataset, settings)
