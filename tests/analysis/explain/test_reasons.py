import numpy as np
import pytest

from gpu_desktop.analysis.explain.lookalikes import Lookalikes
from gpu_desktop.analysis.explain.reasons import Explainer
from gpu_desktop.charts.reason_wording import reason_text
from gpu_desktop.features.records import Records, with_values
from tests.studies import dataset_of, labelled_frame, ranked

PLANTED = {"colour", "size"}


@pytest.fixture(scope="module", params=["auto", "gpu-bn", "elkan-noto", "pnb"])
def run(request):
    study, fitted = ranked(dataset_of(labelled_frame(rows=900)), request.param)
    return study.ranking, fitted


def score_without(fitted, row, column):
    """The row's mean score with that column drawn from the unlabeled rows: another route than the product's."""
    records = fitted.training.records
    donors = np.flatnonzero(fitted.training.unlabeled)[:200]
    copies = records.take(np.full(len(donors), row))
    columns = [
        with_values(copy, whole.values[donors]) if copy.name == column else copy
        for copy, whole in zip(copies.columns, records.columns, strict=True)
    ]
    held_out = fitted.engine.held_out_
    return held_out.models[held_out.folds[row]].score(Records(tuple(columns))).mean()


def test_reasons_and_influences_name_the_planted_columns(run):
    ranking, _ = run
    assert {influence.column for influence in ranking.influences[:2]} == PLANTED
    assert (
        np.mean(
            [reasons[0].column in PLANTED and reasons[0].effect > 0 for reasons in [*ranking.reasons.values()][:100]]
        )
        > 0.9
    )


def test_removing_the_top_reason_lowers_the_score_more_than_removing_the_last(run):
    ranking, fitted = run
    for row, reasons in zip(ranking.rows[:20], ranking.reasons.values(), strict=False):
        assert score_without(fitted, row, reasons[0].column) < score_without(fitted, row, reasons[-1].column)


def test_a_row_explained_alone_gets_its_stored_reasons(run):
    ranking, fitted = run
    (alone,) = Explainer(fitted).explain(ranking.rows[7:8])
    assert [reason_text(reason) for reason in alone] == [
        reason_text(reason) for reason in ranking.reasons[ranking.rows[7]]
    ]


def test_in_text_the_planted_word_is_the_reason():
    frame, random = labelled_frame(), np.random.default_rng(0)
    filler = [" ".join(random.choice([f"word{number}" for number in range(50)], 8)) for _ in frame.index]
    frame["abstract"] = np.where(frame.truth == "yes", "Transport ", "") + np.array(filler)
    ranking = ranked(dataset_of(frame[["name", "abstract", "known"]]), "elkan-noto")[0].ranking
    assert {reason_text(reasons[0]) for reasons in [*ranking.reasons.values()][:30]} == {"abstract has “transport”"}


def test_a_number_is_called_high_or_low_among_the_unlabeled_rows():
    frame = labelled_frame()
    ranking = ranked(dataset_of(frame))[0].ranking
    texts = {
        row: reason_text(reason)
        for row, reasons in zip(ranking.rows, ranking.reasons.values(), strict=True)
        for reason in reasons
        if reason.column == "size"
    }
    sizes = frame["size"][list(texts)].sort_values()
    assert texts[sizes.index[0]] == f"size = {sizes.iloc[0]} (very low)"
    assert texts[sizes.index[len(sizes) // 2]] == f"size = {sizes.iloc[len(sizes) // 2]}"
    assert texts[sizes.index[len(sizes) * 17 // 20]].endswith(" (high)")


def test_the_closest_lookalike_of_a_copy_is_its_original():
    frame = labelled_frame()
    original = frame.index[frame.known == "yes"][5]
    frame.loc[400] = frame.loc[original]
    frame.loc[400, ["name", "known"]] = "copy", ""
    best, second, _ = Lookalikes(ranked(dataset_of(frame))[0].ranking).of(400)
    assert (best.row, best.similarity) == (original, pytest.approx(1))
    assert second.similarity < 1


def test_a_row_confirmed_in_review_can_be_a_lookalike_but_not_its_own():
    frame = labelled_frame()
    original = frame.index[frame.known == ""][5]
    frame.loc[400] = frame.loc[original]
    frame.loc[400, "name"] = "copy"
    assert Lookalikes(ranked(dataset_of(frame))[0].ranking).of(400, confirmed=[400, original])[0].row == original
