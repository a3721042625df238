"""All tables here are synthetic. `who` says which record a row is, and is never shown to the matcher."""

import numpy as np
import pandas as pd
import pytest

from gpu_desktop.dataset.matching import counter_columns, kept_records, match_records
from gpu_desktop.tables.columns.guess import guess_columns
from tests.tables.files import table_of

IDS = {
    "none": None,
    "counter": lambda frame: np.arange(1, len(frame) + 1),
    "prefixed counter": lambda frame: [f"R{row:04}" for row in range(len(frame))],
    "real": lambda frame: [f"{'PQO'[who % 3]}{who * 7919 % 100_003:06}" for who in frame["who"]],
    "repeated": lambda frame: [f"{'PQO'[who // 2 % 3]}{who // 2 * 7919 % 100_003}" for who in frame["who"]],
}


def population(count, random, coarse=False):
    cells = {f"trait {number}": random.choice(list("abcd"), count) for number in range(5 if coarse else 2)}
    if not coarse:
        cells |= {"depth": random.uniform(0, 100, count).round(2), "ph": random.uniform(3, 9, count).round(2)}
    return pd.DataFrame({"who": np.arange(count), **cells})


def exported(frame, ids="none"):
    if IDS[ids]:
        frame = frame.assign(id=IDS[ids](frame))
    return table_of(**{name: list(map(str, cells)) for name, cells in frame.drop(columns="who").items()})


def follow(old, new, wanted=None):
    wanted = np.arange(len(old)) if wanted is None else np.array(wanted)
    return match_records(old, new, guess_columns(new), wanted=wanted)


def find(records, table, **options):
    return match_records(records, table, guess_columns(table), **options)


@pytest.fixture
def frame():
    return population(200, np.random.default_rng(0))


def next_version(everyone, old, random):
    new = old[random.random(len(old)) >= random.choice([0, 0.01, 0.3])]
    new = pd.concat([new, everyone.iloc[len(old) : len(old) + random.choice([0, 2, 60])]])
    if random.random() < 0.6:
        new = new.sample(frac=1, random_state=random)
    if random.random() < 0.3:
        new = new.drop(columns=random.choice(new.columns[1:]))
    if random.random() < 0.3:
        new = new.assign(extra=random.random(len(new)))
    return new.assign(exported=random.choice(["2024-01-31", "2024-02-29"]))


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("coarse", [False, True])
def test_a_record_is_never_taken_for_another_whatever_happens_to_the_table(ids, coarse):
    found = present = 0
    for seed in range(25):
        random = np.random.default_rng(seed)
        everyone = population(220, random, coarse)
        before = everyone.head(random.choice([30, 150])).assign(exported="2024-01-31")
        after = next_version(everyone, before, random)
        old, new, few = exported(before, ids), exported(after, ids), random.choice(len(before), 5, replace=False)
        alone = find(kept_records(old, few), new, counters=counter_columns(old))
        for wanted, matches in ((np.arange(len(old)), follow(old, new)), (few, alone)):
            placed = matches.rows >= 0
            ours, theirs = before.iloc[wanted[placed]], after.iloc[matches.rows[placed]]
            is_wrong = ours["who"].to_numpy() != theirs["who"].to_numpy()
            # Rows that agree in every cell that the first table had cannot be told apart by anyone.
            traits = [name for name in before if name not in ("who", "exported")]
            are_equal = (ours[traits].to_numpy() == theirs.reindex(columns=traits).to_numpy()).all(axis=1)
            assert not (is_wrong & ~(are_equal & coarse & (ids != "real"))).any(), seed
            found, present = found + placed.sum(), present + np.isin(wanted, after["who"]).sum()
    assert found / present > (0.5 if coarse and ids != "real" else 0.97)


@pytest.mark.parametrize("ids", ["counter", "prefixed counter"])
def test_records_are_followed_when_the_table_is_sorted_and_renumbered(frame, ids):
    resorted = frame.sort_values("depth")
    matches = follow(exported(frame, ids), exported(resorted, ids), [3, 50, 199])
    assert resorted["who"].to_numpy()[matches.rows].tolist() == [3, 50, 199]


@pytest.mark.parametrize("ids", ["counter", "prefixed counter"])
@pytest.mark.parametrize("gone", [0, 120, 197, 199])
def test_a_deleted_row_does_not_hand_its_number_on(frame, ids, gone):
    newcomer = population(1, np.random.default_rng(1))
    matches = follow(exported(frame, ids), exported(pd.concat([frame.drop(gone), newcomer]), ids))
    assert matches.rows.tolist() == [*range(gone), -1, *range(gone, 199)]


@pytest.mark.parametrize("ids", ["none", "counter", "prefixed counter"])
def test_an_unrelated_table_with_the_same_columns_has_none_of_the_records(frame, ids):
    matches = follow(exported(frame, ids), exported(population(200, np.random.default_rng(1)), ids))
    assert (matches.rows == -1).all()
    assert matches.unsure.all() == (ids != "none")


def test_a_real_identifier_holds_when_all_measurements_are_revised(frame):
    matches = follow(exported(frame, "real"), exported(population(200, np.random.default_rng(1))[::-1], "real"), [0, 9])
    assert matches.rows.tolist() == [199, 190]
    assert matches.summary().startswith("2 matched (2 with changes in ")


@pytest.mark.parametrize("ids", IDS)
def test_an_edited_cell_is_reported(frame, ids):
    edited = frame.copy()
    edited.loc[7, "ph"] = 1.23
    matches = follow(exported(frame, ids), exported(edited.drop(199), ids), [6, 7, 199])
    assert (matches.rows.tolist(), matches.changed.tolist()) == ([6, 7, -1], [False, True, False])
    assert matches.summary() == '2 matched (1 with changes in "ph"), 1 not found'


def test_a_recomputed_column_does_not_lose_the_records(frame):
    scores = np.random.default_rng(1).integers(0, 20, (2, len(frame)))
    matches = follow(exported(frame.assign(score=scores[0])), exported(frame.assign(score=scores[1])[::-1]))
    assert matches.rows.tolist() == list(range(200))[::-1]


def test_two_records_that_swapped_their_ids_are_asked_about(frame):
    swapped = frame.assign(who=[1, 0, *range(2, 200)])
    matches = follow(exported(frame, "real"), exported(swapped, "real"), [0, 1, 2])
    assert (matches.rows.tolist(), matches.unsure.tolist()) == ([-1, -1, 2], [True, True, False])


@pytest.mark.parametrize(
    ("given", "held"),
    [
        ("00007", "7"),
        ("7.0", "00007"),
        ("ENSG00000002982", "ENSG00000002982.3"),
        ("https://doi.org/10.5555/AB.1", "10.5555/ab.1"),
        ("'-x1", "-x1"),
    ],
)
def test_an_id_is_found_as_other_programs_spell_it(given, held):
    assert find(table_of(id=[given]), table_of(id=["other", held, "70"])).rows.tolist() == [1]


def test_ids_alone_are_taken_at_their_word_unless_they_were_a_counter(frame):
    table, records = exported(frame, "counter"), table_of(ID=["5", "900", "5"], decision=["yes", "no", "no"])
    assert find(records, table).rows.tolist() == [4, -1, 4]
    assert find(records, table, counters=["id"]).summary() == "0 matched, 2 unsure, 1 not found"


def test_an_id_of_several_rows_is_unsure(frame):
    table = exported(frame, "repeated")
    matches = find(table_of(id=[table.column("id").cell(4)]), table)
    assert (matches.rows.tolist(), matches.guesses.tolist()) == ([-1], [4])


def test_row_numbers_count_only_as_far_as_the_cells_bear_them_out(frame):
    rows = np.array([10, 20, 30])
    records = kept_records(exported(frame), rows)
    assert find(records, exported(frame.drop(15)), positions=rows).rows.tolist() == [10, 19, 29]
    assert find(table_of(note=["", "", ""]), exported(frame), positions=rows).rows.tolist() == [10, 20, 30]


@pytest.mark.parametrize("ids", ["none", "counter"])
def test_equal_rows_keep_their_places_when_rows_are_only_added(ids):
    frame = population(300, np.random.default_rng(0), coarse=True)[["who", "trait 0", "trait 1"]]
    assert follow(exported(frame.head(250), ids), exported(frame, ids)).rows.tolist() == list(range(250))
