from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.engines.text_model import TextModel
from gpu_desktop.features.frames import frame_records
from gpu_desktop.features.training import TrainingSet
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from tests.texts import papers


def fitted(frame, known):
    records = frame_records(frame, [ColumnSpec(name, Kind.TEXT) for name in frame])
    return TextModel.fit(TrainingSet.of(records, known), 0, UNWATCHED), records


def test_five_known_rows_teach_words_that_count_in_any_text_column():
    frame, known, truth = papers()
    frame.loc[known, ["title", "abstract"]] = frame.loc[known, ["abstract", "title"]].to_numpy()
    model, _ = fitted(frame, known)
    assert roc_auc_score(truth[~known], model.held_out[~known]) > 0.9


def test_known_rows_get_no_credit_for_their_own_words():
    frame, _, truth = papers()
    known = np.isin(np.arange(len(frame)), np.flatnonzero(~truth)[:40])
    model, records = fitted(frame[~truth], known[~truth])
    assert (
        roc_auc_score(known[~truth], model.held_out) < 0.65 < 0.95 < roc_auc_score(known[~truth], model.score(records))
    )


def test_known_rows_get_no_credit_for_the_words_of_their_group():
    groups = np.arange(400) // 4
    frame = papers()[0].assign(abstract=[f"family{group} clan{group} house{group}" for group in groups])
    alone, records = fitted(frame, known := groups < 10)
    grouped = TextModel.fit(replace(TrainingSet.of(records, known), groups=groups), 0, UNWATCHED)
    assert roc_auc_score(known, grouped.held_out) < 0.7 < 0.95 < roc_auc_score(known, alone.held_out)
