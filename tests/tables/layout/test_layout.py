import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.options import NO_HEADER, ReadOptions
from gpu_desktop.tables.read import read_table
from tests.tables.files import HEADER, delimited, notes_of, read_rows, records, rows_of, saved

ROWS = records()
TOP, REST = ROWS[:20], ROWS[20:]
UNITS = ["", "", "m", "ppm"]


def depth_sum(rows):
    return str(sum(int(row[2]) for row in rows))


AROUND_THE_DATA = {
    "title": ([["Assays, batch 7"], [], HEADER, *ROWS], [1, 2]),
    "padded title": ([["Assays", "", "", ""], ["Client:", "Acme", "", ""], HEADER, *ROWS], [1, 2]),
    "comments": ([["# synthetic"], ["# a", "b"], HEADER, *TOP, ["# checked"], *REST], [1, 2, 24]),
    "group names": ([["Place", "", "Result", ""], HEADER, *ROWS], [1]),
    "units": ([HEADER, UNITS, *ROWS], [2]),
    "units with a caption": ([HEADER, ["DESCRIPTION", "", "m", "g/t"], *ROWS], [2]),
    "lab rows": ([HEADER, UNITS, ["Detection limit", "", "1", "0.01"], ["Method", "", "A", "A"], *ROWS], [2, 3, 4]),
    "questions": ([HEADER, ["Which one?", "Where?", "How deep?", "How rich?"], *ROWS], [2]),
    "empty rows": ([HEADER, *TOP, [], ["", "", "", ""], *REST, []], [22, 23, 44]),
    "repeated header": ([HEADER, *TOP, HEADER, *REST], [22]),
    "totals": ([HEADER, *ROWS, ["Total", "", "1", "2"]], [42]),
    "bare totals": ([HEADER, *ROWS, ["", "", "", "187.5"]], [42]),
    "statistics": ([HEADER, *ROWS, ["Min", "", "1", "2"], ["Max", "", "3", "4"], ["SD", "", "1", "1"]], [42, 43, 44]),
    "note": ([HEADER, *ROWS, [], ["Printed on 5 May"]], [42, 43]),
    "subtotals": ([HEADER, ["Hole one"], *TOP, ["Total for hole one", "", "9", ""], ["Hole two"], *REST], [2, 23, 24]),
    "bare subtotals": ([HEADER, *TOP, ["", "", depth_sum(TOP), ""], *REST], [22]),
}


@pytest.mark.parametrize(("rows", "skipped"), AROUND_THE_DATA.values(), ids=AROUND_THE_DATA)
def test_rows_that_are_no_records_are_skipped_shown_and_counted(tmp_path, rows, skipped):
    table = read_rows(tmp_path, rows)
    assert (table.names, rows_of(table)) == (HEADER, ROWS)
    assert [row.line for row in table.reading.skipped] == skipped
    assert notes_of(table)["skipped-rows"].startswith(f"Skipped {len(skipped)} row")
    assert "short-rows" not in notes_of(table)


@pytest.mark.parametrize(("rows", "_"), AROUND_THE_DATA.values(), ids=AROUND_THE_DATA)
def test_the_options_that_were_used_read_the_same_table(tmp_path, rows, _):
    used = read_rows(tmp_path, rows).reading.options
    assert rows_of(read_rows(tmp_path, rows, options=used)) == ROWS


@pytest.mark.parametrize("place", [0, 20, 40])
@pytest.mark.parametrize(
    "record",
    [
        ["S999", "", "", ""],
        ["S999", "Zürich", "lost", "lost"],
        ["S999", "Total", "5", "1.5"],
        ["Max", "", "5", "1.5"],
        ["Total protein", "", "5", "1.5"],
        ["", "Zürich", "5", ""],
        ["#17", "Zürich", "5", "1.5"],
    ],
    ids=str,
)
def test_odd_records_are_kept(tmp_path, record, place):
    rows = [*ROWS[:place], record, *ROWS[place:]]
    assert rows_of(read_rows(tmp_path, [HEADER, *rows])) == rows


def test_a_line_that_names_the_separator(tmp_path):
    table = read_table(saved(tmp_path, "sep=;\n" + delimited([HEADER, *ROWS], ";")))
    assert (rows_of(table), table.reading.skipped[0].text) == (ROWS, "sep=;")


def test_without_a_header_the_first_row_is_data(tmp_path):
    table = read_rows(tmp_path, ROWS)
    assert (table.names[0], rows_of(table)) == ("column 1", ROWS)
    assert "no-header" in notes_of(table)


def test_years_can_name_columns(tmp_path):
    assert read_rows(tmp_path, [["country", "2020", "2021"], *(row[:1] + row[2:] for row in ROWS)]).names[1] == "2020"


def test_every_guess_can_be_overruled(tmp_path):
    rows = [HEADER, UNITS, *TOP, ["Subtotal", "", "9", ""], *REST, ["Total", "", "1", "2"]]

    def read(**options):
        return rows_of(read_rows(tmp_path, rows, options=ReadOptions(**options)))

    assert read_rows(tmp_path, rows).reading.warnings[0].code == "subtotals"
    assert read(first_row=2, keep_rows=True, footer_rows=0) == rows[1:]
    assert read(header_row=NO_HEADER, keep_rows=True, footer_rows=0) == rows
    assert read(first_row=5, footer_rows=3) == ROWS[2:-2]
    with pytest.raises(InputError, match="cannot start on line 99"):
        read(first_row=99)


def test_repeated_and_blank_names_are_made_distinct(tmp_path):
    table = read_rows(tmp_path, [["score", "", "score", "abc #1"], *ROWS])
    assert (table.names, rows_of(table)) == (["score", "column 2", "score (2)", "abc #1"], ROWS)
    assert '"column 2", "score (2)"' in notes_of(table)["renamed-columns"]


@pytest.mark.parametrize("lower", [["", "", "", ""], ["sample", "site", "", ""]])
def test_a_header_of_two_rows(tmp_path, lower):
    upper = ["", ""] if lower[0] else HEADER[:2]
    rows = [[*upper, "Gold", "", "Zinc", ""], [*lower[:2], "ppm", "error", "ppm", "error"]]
    table = read_rows(tmp_path, rows + [row + row[2:] for row in ROWS])
    assert table.names == ["sample", "site", "Gold ppm", "Gold error", "Zinc ppm", "Zinc error"]
