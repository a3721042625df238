import numpy as np
import pytest

from gpu_desktop.analysis.rank.audit import audit_count, audit_sentence, draw_audit
from gpu_desktop.analysis.rank.outlook import Count, outlook
from gpu_desktop.analysis.rank.review import Audit, Decision, Mark, Review, carry_over, decisions_by_row, keys_of, tally
from gpu_desktop.tables.columns.spec import Role
from tests.studies import dataset_of, labelled_frame, ranked


@pytest.fixture(scope="module")
def ranking():
    return ranked(dataset_of(labelled_frame(rows=800)))[0].ranking


def review_top(ranking, count):
    marks = [Mark.CONFIRMED if real else Mark.REJECTED for real in ranking.truth[:count]]
    decisions = map(Decision, marks, [""] * count, outlook(ranking).probabilities)
    return Review(dict(zip(keys_of(ranking, ranking.rows[:count]), decisions, strict=True)))


def sizes_decided(review, dataset):
    decisions = decisions_by_row(review, dataset.table, dataset.id_column)
    return sorted((dataset.table.column("size").cell(row), made.mark) for row, made in decisions.items())


def test_reranking_learns_from_decisions_but_keeps_them_out_of_the_estimate(ranking):
    study, fitted = ranked(ranking.dataset, review=review_top(ranking, 150))
    again = study.ranking
    assert set(again.confirmed_rows) == set(ranking.rows[:150][ranking.truth[:150]])
    assert fitted.training.negative.sum() == len(again.rejected_rows) > 0
    assert set(again.rows) == set(ranking.rows[150:])
    assert (again.known_rows == ranking.known_rows).all()
    view = outlook(again)
    assert view.hidden.low <= again.truth.sum() <= view.hidden.high
    assert view.hidden.estimate < outlook(ranking).hidden.estimate - 100
    assert view.hits_in_top(len(again.rows)).estimate == view.hidden.estimate


def test_the_tally_sets_the_hits_against_the_promise(ranking):
    view = outlook(ranking)
    count = tally(decisions_by_row(review_top(ranking, 50), ranking.table, "name"), ranking, view)
    assert count.confirmed == ranking.truth[:50].sum() == 50 - count.rejected
    assert count.promised + count.left == pytest.approx(view.probabilities.sum())


@pytest.mark.parametrize("dropped", [[], ["name"]], ids=["by ID", "by cells"])
def test_decisions_survive_a_new_version_of_the_table(dropped):
    frame = labelled_frame().drop(columns=dropped)
    old = dataset_of(frame)
    review = review_top(ranked(old)[0].ranking, 20)
    new = dataset_of(frame.sample(frac=1, random_state=0).drop(columns="shape").assign(weight=frame.noise * 2))
    assert len(sizes_decided(review, old)) == 20
    assert sizes_decided(carry_over(review, old, new), new) == sizes_decided(review, old)


def test_decisions_survive_losing_the_id_column(ranking):
    review, new = review_top(ranking, 20), ranking.dataset.with_role("name", Role.CARRIED)
    assert sizes_decided(carry_over(review, ranking.dataset, new), new) == sizes_decided(review, ranking.dataset)


def test_a_decision_that_says_nothing_is_dropped_but_a_note_stays():
    review = Review({"a": Decision(Mark.UNSURE), "b": Decision(Mark.UNSURE)})
    assert list(review.with_decisions({"a": Decision(None), "b": Decision(None, "ask the lab")}).decisions) == ["b"]


def test_an_audit_draws_from_the_stretch_and_waits_until_it_is_done(ranking):
    audit = draw_audit(ranking, 100, 20)
    assert len(set(audit.keys)) == 20
    assert set(audit.keys) < set(keys_of(ranking, ranking.rows[:100]))
    review = Review({audit.keys[0]: Decision(Mark.CONFIRMED)}, audit)
    assert audit_count(review) is None
    assert "1 of 20" in audit_sentence(review)


def test_an_audit_of_a_large_list_gives_the_clopper_pearson_range():
    keys = tuple(map(str, range(20)))
    decisions = {key: Decision(Mark.CONFIRMED if int(key) < 5 else Mark.REJECTED) for key in keys}
    count = audit_count(Review(decisions, Audit(keys, 1_000_000)))
    # The exact 90% binomial range for 5 of 20.
    assert np.array([count.estimate, count.low, count.high]) / 1e6 == pytest.approx([0.25, 0.1041, 0.4556], abs=0.002)
    assert audit_count(Review(decisions, Audit(keys, 20))) == Count(5, 5, 5)
