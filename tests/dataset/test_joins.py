import pandas as pd
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.dataset.additions import Join
from gpu_desktop.dataset.additions.apply import add, frame_of
from gpu_desktop.dataset.opening import dataset_of as opened
from gpu_desktop.tables.read import read_pasted
from tests.studies import dataset_of, labelled_frame

FRAME = labelled_frame(rows=60)


def table(frame):
    return read_pasted(pd.DataFrame(frame).to_csv(index=False))


def joined(other, dataset=None, **choices):
    dataset = dataset or dataset_of(FRAME)
    return add(dataset, Join.plan(frame_of(dataset), frame_of(opened([table(other)])), **choices))


@pytest.mark.parametrize(
    ("summary", "right"), [(None, "2.5"), ("sum", "5"), ("max", "3.5"), ("first", "1.5"), ("count", "2")]
)
def test_a_repeated_key_is_summed_up_and_no_row_is_added_or_dropped(summary, right):
    made = joined({"name": ["R0002", "r0005", "R0002", "X"], "weight": [1.5, 7, 3.5, 9]}, summary=summary)
    assert (len(made.table), made.table.columns[-1].cell(2)) == (60, right)
    notes = {note.code: note.message for note in made.added_notes}
    assert ("join-repeats" in notes) == (summary is None) and notes["join-unmatched"].startswith("58 of 60")


def test_a_category_can_be_the_key():
    made = joined({"Colour": ["RED", "green", "blue"], "nm": [700, 530, 470]}, on="colour")
    assert (
        made.table.column("nm").cells().tolist()
        == FRAME.colour.map({"red": "700", "green": "530", "blue": "470"}).tolist()
    )


def test_a_key_that_matches_nothing_shows_one_from_each_side():
    with pytest.raises(InputError, match=r'"Q1".*"R0000"'):
        joined({"name": ["Q1", "Q2", "Q3"], "weight": [1.5, 2.5, 4]})


def test_a_row_counter_is_checked_against_the_other_cells():
    ours = FRAME.assign(name=range(1, 61))
    theirs = ours[["name", "size", "noise"]].assign(tag=FRAME.name).sample(frac=1, random_state=0)
    made = joined(theirs.assign(name=range(1, 61)), dataset_of(ours))
    assert made.table.column("tag").cells().tolist() == FRAME.name.tolist()


def test_stacked_tables_line_up_by_name_and_only_true_repeats_merge():
    title = "A synthetic paper about nothing at all, "
    first = {"title": [title + "one", title + "two", title + "three"], "DOI": ["10.5/a", "", "10.5/c"]}
    second = {
        "doi": ["https://doi.org/10.5/A", "10.5/b", "10.5/d"],
        "Title": ["Named otherwise", title.upper() + "two.", title + "three"],
    }
    assert len(opened([table(first), table(second)]).table) == 6
    merged = opened([table(first), table(second)], merge=True).table
    assert merged.column("DOI").cells().tolist() == ["10.5/a", "10.5/b", "10.5/c", "10.5/d"]
    with pytest.raises(InputError, match="join it"):
        opened([table(first), table(FRAME)])
