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
    "signatures": ([HEADER, *ROWS, ["Checked"], ["", "by", "the team", ""], ["", "", "in", "May"]], [42, 43, 44]),
    "sign-off": ([HEADER, *ROWS, [], ["Approved:", "A. N. Other", "Date:", "1.5.24"]], [42, 43]),
    "methods": ([["", "M-1", "M-2", "M-2"], HEADER, *ROWS], [1]),
    "methods with a caption": ([["Method", "M-1", "M-2", "M-2"], HEADER, UNITS, *ROWS], [1, 3]),
    "headings of one word": ([HEADER, ["North"], *TOP, ["South"], *REST], [2, 23]),
    "far down": ([["Assays"], *[["", "", "", ""]] * 320, HEADER, *ROWS], [*range(1, 322)]),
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


NUMBERS = [[row[0], *row[2:]] for row in ROWS]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ([["", "x", "x"], ["", "mean", "max"], ["id", "", ""]], ["id", "x mean", "x max"]),
        ([["", "x", "y"], ["", "mean", "sum"], ["plot", "", ""]], ["plot", "x mean", "y sum"]),
        ([["", "x", ""], ["year", "2021", "2022"], ["id", "", ""]], ["id", "x 2021", "x 2022"]),
        ([["", "x", "x"], ["", "a", "a"], ["", "p", "q"], ["id", "", ""]], ["id", "x a p", "x a q"]),
        ([["Sum of x", "Column Labels", ""], ["Row Labels", "2021", "2022"]], ["Row Labels", "2021", "2022"]),
        ([["Sum of x", "year", ""], ["plot", "2021", "Grand Total"]], ["plot", "2021", "Grand Total"]),
    ],
    ids=["agg", "agg of two columns", "merged", "three levels", "pivot", "pivot with a total"],
)
def test_headers_that_pandas_and_pivot_tables_write(tmp_path, header, names):
    table = read_rows(tmp_path, [*header, *NUMBERS])
    assert (table.names, rows_of(table)) == (names, NUMBERS)
    assert read_rows(tmp_path, [*header, *NUMBERS], options=table.reading.options).names == names


def test_a_record_with_only_a_name_is_no_header_level(tmp_path):
    rows = [["Albania", "1", "2"], ["Andorra", "", ""], *([f"Land {'x' * n}", str(n), "5"] for n in range(1, 20))]
    assert rows_of(read_rows(tmp_path, [["", "a", "b"], *rows])) == rows


def test_row_names_have_no_header_however_sparse_the_last_column(tmp_path):
    rows = [[*row, "check" * (index == 30)] for index, row in enumerate(ROWS)]
    assert read_rows(tmp_path, [[*HEADER[1:], "note"], *rows]).names == ["column 1", *HEADER[1:], "note"]


@pytest.mark.parametrize("heading", [["Travel"], ["4000"], ["4000", "Sales"]])
def test_headings_in_columns_of_their_own(tmp_path, heading):
    rows = [["", "", *row] for row in ROWS]
    assert rows_of(read_rows(tmp_path, [["", "", *HEADER], heading, *rows[:9], heading, *rows[9:]])) == ROWS


@pytest.mark.parametrize("every", [1, 9])
def test_second_lines_are_joined_to_their_records(tmp_path, every):
    more = [["", "north of"], ["", "the bridge", "", ""]]
    rows = [line for index, row in enumerate(ROWS) for line in [row, *more * (index % every == 0)]]
    table = read_rows(tmp_path, [HEADER, *rows])
    assert table.column("sample").cells().tolist() == [row[0] for row in ROWS]
    assert table.column("site").cell(9) == f"{ROWS[9][1]} north of the bridge"
    assert "lines 3, 4" in notes_of(table)["continued-rows"]
    assert len(read_rows(tmp_path, [HEADER, *rows], options=ReadOptions(keep_rows=True, footer_rows=0))) == len(rows)
