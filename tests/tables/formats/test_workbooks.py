from datetime import date, datetime

import openpyxl
import pytest

from gpu_desktop.base.about import bundled
from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.read import read_table
from tests.tables.files import HEADER, notes_of, records, rows_of, saved, workbook, zipped


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbook_formats_hold_the_same_table(suffix):
    def values(table):
        return [[float(cell) if cell.replace(".", "").isdecimal() else cell for cell in row] for row in rows_of(table)]

    book, text = (read_table(bundled("resources") / "self_test" / f"synthetic.{end}") for end in (suffix, "csv"))
    assert (book.names, values(book)) == (text.names, values(text))


def test_cells_keep_their_exact_values(tmp_path):
    rows = [
        ["007", 0.1, date(2024, 2, 1), True],
        ["7", 12, datetime(2024, 2, 1, 9, 30), False],
        ["123456789012345678", -1.5e-7, "NA", "=1+1"],
        [123456789012345678, 1234567.891, "", ""],
    ]
    table = read_table(workbook(tmp_path, {"Data": [["id", "x", "day", "flag"], *rows]}))
    assert rows_of(table) == [
        ["007", "0.1", "2024-02-01", "TRUE"],
        ["7", "12", "2024-02-01 09:30:00", "FALSE"],
        ["123456789012345678", "-1.5e-07", "NA", "=1+1"],
        ["1.23456789012346E+17", "1234567.891", "", ""],
    ]
    assert "1.23456789012346E+17" in notes_of(table)["damaged-ids"]


def test_the_sheet_is_guessed_or_chosen(tmp_path):
    path = workbook(tmp_path, {"Cover": [["Certificate"]], "Assays": [HEADER, *records()], "Known": [["id"], ["S007"]]})
    table = read_table(path)
    assert (table.reading.options.sheet, rows_of(table)) == ("Assays", records())
    assert '"Cover", "Known"' in notes_of(table)["sheet"]
    assert rows_of(read_table(path, ReadOptions(sheet="known"))) == [["S007"]]
    with pytest.raises(InputError, match=r'no sheet "Other". Its sheets are "Cover"'):
        read_table(path, ReadOptions(sheet="Other"))


def test_a_lab_workbook_with_merged_cells_away_from_the_corner(tmp_path):
    data = [[f"DH{index // 10}" * (index % 10 == 0), *row[::2], row[3]] for index, row in enumerate(records(20))]
    rows = [[], ["Certificate 12"], [], ["Hole", "Sample", "Gold", ""], ["", "", "ppb", "error"], *data]
    merges = [(1, 1, 1, 4), (3, 1, 4, 1), (3, 2, 4, 2), (3, 3, 3, 4), (5, 1, 14, 1), (15, 1, 24, 1)]
    table = read_table(workbook(tmp_path, {"Assays": [["", *row] for row in rows]}, merges))
    assert table.names == ["Hole", "Sample", "Gold ppb", "Gold error"]
    assert table.column("Hole").cells().tolist() == ["DH0"] * 10 + ["DH1"] * 10
    assert table.reading.options.header_row == 4


def test_a_damaged_workbook_is_refused(tmp_path):
    data = workbook(tmp_path, {"Data": [HEADER]}).read_bytes()
    with pytest.raises(InputError, match="damaged"):
        read_table(saved(tmp_path, data[:2000], "cut.xlsx"))


def test_error_cells_are_missing_with_a_note_on_their_own_sheet(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Ratios & more")):
        for row in [HEADER, *records()]:
            sheet.append(row)
    sheet["D3"], sheet["C9"], sheet["B5"] = "#DIV/0!", "#N/A", 'say t="e" here'
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ReadOptions(sheet="Ratios & more"))
    assert table.column("grade").cell(1) == ""
    assert '("#DIV/0!", "#N/A") in 2 cells, first in D3' in notes_of(table)["error-cells"]
    assert "error-cells" not in notes_of(read_table(tmp_path / "t.xlsx"))


def test_a_zipped_workbook(tmp_path):
    data = workbook(tmp_path, {"Data": [HEADER, *records()]}).read_bytes()
    assert rows_of(read_table(saved(tmp_path, zipped({"t.xlsx": data}), "t.zip"))) == records()


def test_a_carriage_return_in_a_cell(tmp_path):
    assert read_table(workbook(tmp_path, {"Data": [["id", "note"], ["a1", "x\r\ny"]]})).columns[1].cell(0) == "x\r\ny"
