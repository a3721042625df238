"""Rows with times: each period is tested by a model of the rows before it."""

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.validation.splitters.base import Split, Splitter, without_tested_groups

_FIRST_PERIOD = 0.4  # of the known positives


class TimeSplitter(Splitter):
    """Nothing comes before the first period, so a model of the later rows scores it, and it is not measured.

    Nor are rows without a time, which that model scores too, and from which no model learns.
    """

    name = "time"

    def applies(self, training: TrainingSet) -> bool:
        return len(_starts(training)) > 0

    def split(self, training: TrainingSet, count: int, seed: int) -> list[Split]:
        assert training.times is not None
        times, starts = training.times, _starts(training)
        later = times >= starts[0]
        # Later periods share the remaining known positives evenly.
        wanted = np.quantile(times[later & training.known], np.linspace(0, 1, count)[1:-1], method="higher")
        starts = np.union1d(starts[:1], starts[np.searchsorted(starts, wanted, "right") - 1])
        ends = [*starts[1:], np.inf]
        forward = [
            Split(times < start, (times >= start) & (times < end)) for start, end in zip(starts, ends, strict=True)
        ]
        return [without_tested_groups(training, split) for split in (Split(later, ~later), *forward)]

    def measured(self, training: TrainingSet) -> Mask:
        return training.times >= _starts(training)[0]


def _starts(training: TrainingSet) -> Floats:
    """Return the times at which a tested period may start, rising. Rows of one time are never parted."""
    if training.times is None:
        return np.empty(0)
    known, unlabeled = (
        np.sort(training.times[side & ~np.isnan(training.times)]) for side in (training.known, training.unlabeled)
    )
    if min(len(known), len(unlabeled)) < 4:
        return np.empty(0)
    times = np.union1d(known, unlabeled[[2, -2]])
    times = times[times > max(known[1], unlabeled[1])]
    # The first must leave two rows of each kind on either side, to learn from.
    possible = times[times <= min(known[-2], unlabeled[-2])]
    if not len(possible):
        return possible
    first = possible[np.abs(np.searchsorted(known, possible) / len(known) - _FIRST_PERIOD).argmin()]
    return times[times >= first]
