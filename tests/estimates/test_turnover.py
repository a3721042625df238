import numpy as np

from gpu_desktop.estimates.estimate import estimate
from gpu_desktop.estimates.evidence import Marks


def test_a_top_of_new_rows_has_a_wider_range_than_the_rows_that_were_measured():
    unlabeled = np.linspace(3, -3, 2000)
    marks = Marks(unlabeled[:50], np.zeros(50, int), np.resize([1.0, 0.0], 50), np.full(50, "list"))
    same, new = (
        estimate(unlabeled[:600:10], unlabeled, listed_scores=unlabeled[50:], marks=marks, turnover=share).hits(50)
        for share in (0, 1)
    )
    assert new.high - new.low > 1.4 * (same.high - same.low)
    assert new.low < same.estimate < new.high
