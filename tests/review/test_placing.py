import pytest

from gpu_desktop.review.placing import place_review
from tests.studies import dataset_of, labelled_frame, ranked, reviewed


def sizes_decided(review, dataset):
    return [(dataset.table.column("size").cell(row), made.mark) for row, made in review.by_row.items()]


def carried(review, old, new):
    return place_review(review, old, old.table, new).review


@pytest.mark.parametrize("dropped", [[], ["name"]], ids=["by ID", "by cells"])
def test_decisions_survive_a_new_version_of_the_table(dropped):
    frame = labelled_frame().drop(columns=dropped)
    study = ranked(old := dataset_of(frame))[0]
    review = reviewed(study, study.ranking.rows[:20]).review
    new = dataset_of(frame.sample(frac=1, random_state=0).drop(columns="shape").assign(weight=frame.noise * 2))
    assert len(sizes_decided(review, old)) == 20
    assert sizes_decided(carried(review, old, new), new) == sizes_decided(review, old)


def test_a_record_that_leaves_the_table_has_its_decision_back_when_it_returns():
    frame = labelled_frame()
    study = ranked(old := dataset_of(frame))[0]
    review = reviewed(study, study.ranking.rows[:3]).review
    without = dataset_of(frame.drop(study.ranking.rows[0]))
    away = carried(review, old, without)
    assert (len(away.by_row), len(away.decisions)) == (2, 3)
    assert carried(away, without, old).decisions == review.decisions
