from dataclasses import replace

import numpy as np
import pytest

from gpu_desktop.analysis.rank.verdict import verdict
from gpu_desktop.diagnostics.checks import apply_remedy
from gpu_desktop.tables.columns.spec import Role
from tests.studies import dataset_of, labelled_frame, listed, ranked


def checks_of(dataset):
    return {check.code: check for check in ranked(dataset)[0].ranking.checks}


def with_extra(frame, cells):
    return dataset_of(frame.assign(extra=cells)).with_role("extra", Role.FEATURE)


@pytest.mark.parametrize("seed", range(5))
def test_a_sound_table_raises_nothing(seed):
    assert checks_of(dataset_of(labelled_frame(seed=seed))) == {}


def test_a_column_that_marks_all_real_positives_is_no_leak():
    frame = labelled_frame()
    assert "leak" not in checks_of(with_extra(frame, np.where(frame.truth == "yes", "present", "absent")))


@pytest.mark.parametrize(
    "leak",
    [
        lambda known, random: np.where(known, "curated", "automatic"),
        lambda known, random: np.where(known, random.integers(1990, 2020, len(known)).astype(str), ""),
        lambda known, random: np.where(known, "", random.choice(["a", "b"], len(known))),
        lambda known, random: (random.random(len(known)) + 2 * known).round(4),
        lambda known, random: [
            f"a long note on item {row} of batch {row % 7}" + " see TCDB" * int(mark) for row, mark in enumerate(known)
        ],
    ],
    ids=["category", "filled", "empty", "number", "word"],
)
def test_a_leak_is_named_withholds_the_promise_and_has_a_remedy(leak):
    frame = labelled_frame()
    dataset = with_extra(frame, leak((frame.known == "yes").to_numpy(), np.random.default_rng(0)))
    listing = listed(ranked(dataset)[0])
    ranking = listing.ranking
    (check,) = (check for check in ranking.checks if check.code == "leak")
    assert check.column == "extra"
    assert verdict(listing).hits is None
    assert checks_of(apply_remedy(dataset, check)) == {}


@pytest.mark.parametrize("cells", [np.arange(400), np.random.default_rng(0).permutation(400) + 1000])
def test_a_row_number_used_as_a_feature_is_named(cells):
    assert checks_of(with_extra(labelled_frame(), cells))["id-feature"].column == "extra"


def test_no_signal_withholds_the_promise():
    listing = listed(ranked(dataset_of(labelled_frame().drop(columns=["colour", "size"])))[0])
    assert listing.ranking.has_check("no-signal")
    assert verdict(listing).hits is None
    assert np.ptp(listing.estimate.probabilities) == 0


@pytest.mark.parametrize(("known", "warned"), [(14, True), (15, False)])
def test_few_positives_means_under_fifteen(known, warned):
    frame = labelled_frame()
    frame.loc[frame.index[frame.known == "yes"][known:], "known"] = ""
    assert ("few-positives" in checks_of(dataset_of(frame))) == warned


@pytest.mark.parametrize("dropped", [[], ["name"]], ids=["by ID", "by values"])
def test_a_record_both_known_and_unlabeled_can_be_counted_as_known(dropped):
    frame = labelled_frame().drop(columns=dropped)
    frame.loc[400] = frame[frame.known == "yes"].iloc[0]
    frame.loc[400, "known"] = ""
    dataset = dataset_of(frame)
    ranking = ranked(apply_remedy(dataset, checks_of(dataset)["duplicate-records"]))[0].ranking
    assert 400 in ranking.known_rows
    assert ranking.checks == ()


def test_known_positives_from_one_corner_widen_the_range():
    frame = labelled_frame(rows=1500)
    frame["known"] = np.where((frame.truth == "yes") & (frame.noise < -0.4), "yes", "")
    dataset = dataset_of(frame)
    listing = listed(ranked(dataset)[0])
    ranking = listing.ranking
    (check,) = (check for check in ranking.checks if check.code == "biased-labels")
    view = listing.estimate
    assert check.column == "noise"
    assert "takes it for a real trait" in check.message
    assert any("40% of the blend plays it down" in each.message for each in ranked(dataset, "auto")[0].ranking.checks)
    assert "biased-labels" not in checks_of(replace(dataset, traits=("noise",)))
    assert view.hidden.low <= ranking.truth[ranking.rows].sum() <= view.hidden.high
    assert "not look typical" in verdict(listing).caution
    mended = ranked(apply_remedy(dataset, check))[0].ranking
    assert mended.truth[mended.rows[:200]].mean() > 0.9
