from dataclasses import dataclass

import numpy as np
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.features.records import NumberColumn, Records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.validation.cross_fitting import Model, cross_fit
from gpu_desktop.validation.splitters.base import Split

ROWS = np.arange(40)
TRAINING = TrainingSet.of(Records((NumberColumn("row", Kind.NUMBER, ROWS * 1.0),)), ROWS % 2 == 0)


@dataclass
class LastSeen(Model):
    """Scores every row by the last one that it learned from."""

    last: float

    def score_block(self, records):
        return np.full(len(records), self.last)


class Blend(LastSeen):
    says = np.array([1.0, 0.0])

    def score_members(self, records):
        return np.column_stack([self.score_block(records), records.columns[0].values])


def held_out(model, splits):
    return cross_fit(lambda rows, *_: model(rows.records.columns[0].values.max()), TRAINING, splits, 0, UNWATCHED)


def test_training_and_test_rows_need_not_be_complements():
    splits = [Split(ROWS < 8, ROWS // 10 == 1), Split(ROWS < 18, ROWS >= 20)]
    plain, blended = held_out(LastSeen, splits), held_out(Blend, splits)
    np.testing.assert_array_equal(plain.scores, np.repeat([np.nan, 7, 17, 17], 10))
    assert plain.folds[10:].tolist() == [0] * 10 + [1] * 20 and plain.members is None
    np.testing.assert_array_equal(blended.members[10:], np.column_stack([plain.scores, ROWS])[10:])


def test_a_split_with_nothing_to_learn_from_is_refused():
    with pytest.raises(InputError, match="nothing to learn"):
        held_out(LastSeen, [Split(ROWS < 3, ROWS >= 3)])


def test_folds_that_blend_different_members_share_only_their_scores():
    class Wider(Blend):
        says = np.array([1.0, 0.0, 0.0])

        def score_members(self, records):
            return np.column_stack([super().score_members(records), np.ones(len(records))])

    splits = [Split(ROWS < 20, ROWS >= 20), Split(ROWS >= 20, ROWS < 20)]
    mixed = held_out(lambda last: (Blend if last < 20 else Wider)(last), splits)
    assert mixed.scores.tolist() == [39] * 20 + [19] * 20 and mixed.members is None
