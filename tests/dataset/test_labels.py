import numpy as np
import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.dataset.id_lists import split_ids
from gpu_desktop.dataset.labels import match_labels
from gpu_desktop.dataset.opening import dataset_of
from gpu_desktop.dataset.positives_file import read_positives
from gpu_desktop.dataset.sources import ColumnValues, IdList, WholeRows
from tests.tables.files import HEADER, delimited, read_rows, records, rows_of, saved, table_of

ROWS = records()


def matched(table, source):
    labels = match_labels(dataset_of([table]), source)
    return labels, np.flatnonzero(labels.known).tolist()


def from_file(tmp_path, rows, content):
    table = read_rows(tmp_path, rows)
    source = read_positives(saved(tmp_path, content, "known.txt"), dataset_of([table]))
    return source, *matched(table, source)


def test_values_of_a_column_match_in_any_case_and_padding():
    table = table_of(status=["Yes", " yes ", "YES", "no", "", "1.0", "yes?"])
    labels, known = matched(table, ColumnValues("Status", ("yes", "1", "maybe"), ("NO",)))
    assert (known, np.flatnonzero(labels.negative).tolist()) == ([0, 1, 2, 5], [3])
    assert labels.unmatched == ("maybe",)


def test_a_value_that_differs_by_a_full_stop_is_pointed_out():
    labels, known = matched(table_of(state=["yes", "Yes.", "no", ""]), ColumnValues("state", ("yes",)))
    assert known == [0]
    assert [note.code for note in labels.notes if '"Yes."' in note.message] == ["similar-labels"]


def test_a_row_cannot_be_both_positive_and_negative():
    with pytest.raises(InputError, match=r"Row 2 .* both"):
        matched(table_of(id=["a", "b"]), IdList(("b",), negative=("b",)))


def test_ids_match_exactly_and_those_that_do_not_or_repeat_are_listed():
    table = table_of(id=["007", "7", "123456789012345678", "123456789012345679", "x", "x", "y"])
    labels, known = matched(table, IdList(("7", "123456789012345679", "07", "x", "y", "y")))
    assert known == [1, 3, 4, 5, 6]
    assert (labels.unmatched, labels.repeated) == (("07",), ("x", "y"))


def test_another_case_matches_only_where_the_exact_id_is_absent():
    labels, known = matched(table_of(id=["Trp53", "TRP53", "BRCA1"]), IdList(("Trp53", "brca1")))
    assert (known, labels.notes[0].code) == ([0, 2], "loose-match")


@pytest.mark.parametrize("text", ["P1\r\nP3\nP9\n", "P1, P3, P9", "p1 p3 P9", "P1\tP3;P9", "['P1', 'P3', 'P9']"])
def test_pasted_ids_may_be_separated_in_any_way(text):
    labels, known = matched(table_of(id=["P1", "P2", "P3"]), IdList(split_ids(text)))
    assert (known, labels.unmatched) == ([0, 2], ("P9",))


def test_an_id_with_a_space_is_not_taken_for_two():
    labels, known = matched(table_of(id=["7", "hole 1", "1"]), IdList(("hole 1", "hole 7")))
    assert (known, labels.unmatched) == ([1], ("hole 7",))


@pytest.mark.parametrize(
    "content",
    [
        "S007\nS021\nS999\n",
        "Entry\nS007\nS021\nS999\n",
        "\ufeffsample\r\nS007\r\n\r\n S021 \r\nS999",
        "# confirmed\nS007\nS021\nS999\n",
        "S007,S021,S999\n",
        "source,sample\nreport,S007\nreport,S021\nvisit,S999\n",
        "Known deposits\n\nsample,source\nS007,report\nS021,report\nS999,visit\n",
    ],
)
def test_a_file_of_ids(tmp_path, content):
    source, labels, known = from_file(tmp_path, [HEADER, *ROWS], content)
    assert (source.path.name, known, labels.unmatched) == ("known.txt", [1, 3], ("S999",))


def test_a_file_of_one_id(tmp_path):
    assert from_file(tmp_path, [HEADER, *ROWS], "S007")[2] == [1]


def test_a_first_name_that_matches_nothing_is_reported_and_not_taken_for_a_header(tmp_path):
    rows = [["id", "x"], ["oak", "1.5"], ["ash", "2.5"], ["elm", "0.5"]]
    _, labels, known = from_file(tmp_path, rows, "yew\nash\nelm\n")
    assert (known, labels.unmatched) == ([1, 2], ("yew",))


def test_whole_rows_with_their_columns_in_any_order(tmp_path):
    new = ["S007 B", "Oslo", "5", "1.5"]
    content = delimited(row[::-1] for row in [[name.upper() for name in HEADER], ROWS[4], new, ROWS[2]])
    source, labels, known = from_file(tmp_path, [HEADER, *ROWS], content)
    assert isinstance(source, WholeRows)
    assert (known, rows_of(labels.new_rows)) == ([2, 4], [new])


def test_whole_rows_without_ids_match_by_their_values(tmp_path):
    rows = [["rock", "grade"], ["shale", "0.50"], ["granite", "1.5"], ["shale", "0.50"], ["shale", "2.5"]]
    _, labels, known = from_file(tmp_path, rows, "grade;rock\n0,5;shale\n2,5;shale\n")
    assert (known, labels.new_rows) == ([0, 3], None)


def test_whole_rows_that_disagree_with_the_table_get_a_warning(tmp_path):
    _, labels, known = from_file(tmp_path, [HEADER, *ROWS], delimited([HEADER, ROWS[0], [*ROWS[1][:3], "99.5"]]))
    assert (known, [note.code for note in labels.notes]) == ([0, 1], ["rows-differ"])


def test_a_file_that_has_nothing_to_do_with_the_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="neither a list of IDs"):
        from_file(tmp_path, [HEADER, *ROWS], "a,b\nx,1\ny,2\n")
