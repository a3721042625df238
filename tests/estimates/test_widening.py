from dataclasses import replace

import numpy as np

from gpu_desktop.analysis.rank import listing
from gpu_desktop.estimates.estimate import estimate
from gpu_desktop.estimates.evidence import Marks
from tests.studies import dataset_of, labelled_frame, listed, ranked, reviewed


def test_a_top_of_new_rows_has_a_wider_range_than_the_rows_that_were_measured():
    unlabeled = np.linspace(3, -3, 2000)
    marks = Marks(unlabeled[:50], np.zeros(50, int), np.resize([1.0, 0.0], 50), np.full(50, "list"))
    same, new = (
        estimate(unlabeled[:600:10], unlabeled, listed_scores=unlabeled[50:], marks=marks, turnover=share).hits(50)
        for share in (0, 1)
    )
    assert new.high - new.low > 1.4 * (same.high - same.low)
    assert new.low < same.estimate < new.high


def test_a_list_tells_the_estimate_how_much_of_its_top_is_new(monkeypatch):
    told = []

    def spy(*arguments, **keywords):
        told.append(keywords["turnover"])
        return estimate(*arguments, **keywords)

    study, _ = ranked(dataset_of(labelled_frame()))
    study = reviewed(study, study.ranking.rows[:60])
    monkeypatch.setattr(listing, "estimate", spy)
    listed(replace(study, frozen_at=0))
    assert told[-1] == 0
    listed(study)
    assert told[-1] > 0


def test_known_positives_in_clumps_say_less_about_where_the_others_are():
    unlabeled = np.linspace(3, -3, 2000)
    apart, clumped = (estimate(unlabeled[:200:5], unlabeled, independence=share).recall(200) for share in (1, 0.05))
    assert clumped.estimate < apart.estimate - 0.1
