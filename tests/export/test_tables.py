import codecs
import csv
import errno
import os
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.export import spreadsheet
from gpu_desktop.export.output import CsvOptions, NumberOutput, TextOutput
from gpu_desktop.export.ranked import write_chunks, write_table
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.read import read_table
from tests.tables.files import rows_of, table_of

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =A1", "+49 30 1234"]
IDS = ["007", "7", "123456789012345678", "1E5"]


def outputs(**columns):
    table = table_of(**columns)
    specs = guess_columns(table)
    return [TextOutput(column.name, column, spec=spec) for column, spec in zip(table.columns, specs, strict=True)]


def csv_rows(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def sheet_rows(path, name="Candidates"):
    return [list(row) for row in openpyxl.load_workbook(path)[name].values]


def test_formulas_stay_text_and_negative_numbers_stay_numbers_in_csv(tmp_path):
    numbers = ["-5", "-1.5e-3", "+2", "-1,200.50", "-12%", "-"]
    write_table(tmp_path / "out.csv", outputs(**{"=note": FORMULAS, "x": numbers}))
    expected = [[f"'{text}", number] for text, number in zip(["=note", *FORMULAS], ["x", *numbers], strict=True)]
    assert csv_rows(tmp_path / "out.csv") == expected


def test_csv_keeps_ids_raw(tmp_path):
    write_table(tmp_path / "out.csv", outputs(id=IDS))
    assert (tmp_path / "out.csv").read_text().split() == ["id", *IDS]


def test_one_accent_far_down_gives_the_mark_that_excel_needs(tmp_path):
    cells = ["Oslo"] * 5000 + ["Zürich"]
    write_table(tmp_path / "out.csv", outputs(site=cells))
    assert (tmp_path / "out.csv").read_bytes() == codecs.BOM_UTF8 + "\r\n".join(["site", *cells, ""]).encode()


def test_decimal_commas_change_numbers_only(tmp_path):
    columns = [NumberOutput("score", np.array([-0.5, np.nan]), 2), *outputs(id=["1.5", "2.5"], x=["1,234.5", "<0.5"])]
    write_table(tmp_path / "out.csv", columns, CsvOptions(decimal=","))
    assert csv_rows(tmp_path / "out.csv", ";")[1:] == [["-0,50", "1.5", "1.234,5"], ["", "2.5", "<0,5"]]


def test_the_separator_follows_the_choice_or_else_the_suffix(tmp_path):
    write_table(tmp_path / "out.tsv", outputs(a=["x"], b=["y"]))
    write_table(tmp_path / "out.csv", outputs(a=["x"], b=["y"]), CsvOptions(";"))
    assert csv_rows(tmp_path / "out.tsv", "\t") == csv_rows(tmp_path / "out.csv", ";") == [["a", "b"], ["x", "y"]]


def test_the_users_columns_yield_their_names_to_ours(tmp_path):
    ours = [NumberOutput(name, np.arange(1)) for name in ("rank", "score")]
    write_table(tmp_path / "out.csv", [ours[0], *outputs(score=["a"]), ours[1], *outputs(rank=["b"])])
    assert csv_rows(tmp_path / "out.csv")[0] == ["rank", "score (2)", "score", "rank (2)"]


@given(st.lists(st.integers(-(10**14), 10**14), max_size=9))
def test_computed_numbers_are_spelled_as_python_does(wholes):
    values = np.array(wholes, dtype=np.int64)
    assert NumberOutput("", values).texts(slice(None)) == list(map(str, wholes))
    assert NumberOutput("", values / 1e6, 6).texts(slice(None)) == [f"{whole / 1e6:.6f}" for whole in wholes]


def test_a_workbook_has_text_ids_real_numbers_and_dates_and_the_settings(tmp_path):
    columns = outputs(
        id=IDS, x=["-1,5", "2", "<0,5", ""], day=["31/01/2024", "01/02/2024 06:00", "", "NA"], note=FORMULAS[:4]
    )
    write_table(tmp_path / "out.xlsx", [NumberOutput("rank", np.arange(1, 5)), *columns], settings=[("Seed", 7)])
    assert sheet_rows(tmp_path / "out.xlsx") == [
        ["rank", "id", "x", "day", "note"],
        [1, "007", -1.5, datetime(2024, 1, 31), "=1+1"],
        [2, "7", 2, datetime(2024, 2, 1, 6), "+SUM(A1)"],
        [3, "123456789012345678", "<0,5", None, "-2+3"],
        [4, "1E5", None, "NA", "@cmd"],
    ]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {(cell.data_type, cell.number_format) for cell in sheet["B"]} == {("s", "@")}
    assert {(cell.data_type, cell.quotePrefix) for cell in sheet["E"][1:]} == {("s", True)}
    assert sheet_rows(tmp_path / "out.xlsx", "Settings")[1] == ["Seed", "7"]


def test_awkward_cells_come_back_from_a_workbook(tmp_path):
    pieces = [*"<&>\"' \t\n\x01é😀=", "\r\n", "_x000A_", "]]>", "<b>", "007"]
    draw = np.random.default_rng(0)
    cells = ["".join(draw.choice(pieces, 3)) for _ in range(300)]
    write_table(tmp_path / "out.xlsx", outputs(id=[f"R{index}" for index in range(300)], cell=cells))
    assert [unescape(row[1]) for row in sheet_rows(tmp_path / "out.xlsx")[1:]] == cells
    assert [row[1] for row in rows_of(read_table(tmp_path / "out.xlsx"))] == cells


def test_chunks_make_one_table(tmp_path):
    for name, read in (("out.csv", csv_rows), ("out.xlsx", sheet_rows)):
        write_chunks(tmp_path / name, (outputs(id=part) for part in (IDS[:3], IDS[3:])))
        assert read(tmp_path / name) == [[text] for text in ("id", *IDS)]


@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_ROWS", "1 rows"), ("MOST_COLUMNS", "1 columns"), ("LONGEST_CELL", "long")]
)
def test_what_a_workbook_cannot_hold_is_refused_and_not_cut(tmp_path, monkeypatch, limit, words):
    monkeypatch.setattr(spreadsheet, limit, 1)
    with pytest.raises(InputError, match=f"{words}.* CSV"):
        write_table(tmp_path / "out.xlsx", outputs(a=IDS, b=IDS))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(
    ("owner", "step", "code", "words"),
    [(os, "fsync", errno.ENOSPC, "disk is full"), (Path, "replace", errno.EACCES, "open in another program")],
)
def test_a_failed_export_loses_nothing(tmp_path, monkeypatch, name, owner, step, code, words):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(owner, step, fail)
    with pytest.raises(InputError, match=words):
        write_table(tmp_path / name, outputs(id=IDS))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_cancelled_export_loses_nothing(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(Cancelled):
        write_table(tmp_path / name, outputs(id=IDS), progress=Progress(should_stop=lambda: True))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_input_is_never_written_over(tmp_path):
    (tmp_path / "in.csv").write_text("old")
    os.link(tmp_path / "in.csv", tmp_path / "same.csv")
    with pytest.raises(InputError, match="input files"):
        write_table(tmp_path / "same.csv", outputs(id=IDS), inputs=[tmp_path / "in.csv"])


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"End the name in \.csv"):
        write_table(tmp_path / "out.xls", outputs(id=IDS))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_awkward_cells_come_back_through_pythons_csv(tmp_path, separator):
    draw = np.random.default_rng(0)
    pieces = [*'a,;"\t\n éÿ😀%', "\r\n", "%s", "%%"]
    distinct = ["x" + "".join(draw.choice(pieces, 4)) for _ in range(400)]
    cells = {"few": distinct[:8] * 50, "all": distinct, "long": [text * 30 for text in distinct[:4]] * 100}
    numbers = np.where(np.arange(400) == 300, np.nan, draw.normal(size=400).round(2) * 100 + 0.5)
    write_table(tmp_path / "out.csv", [*outputs(**cells), NumberOutput("n", numbers, 1)], CsvOptions(separator))
    cells["n"] = ["" if np.isnan(number) else f"{number:.1f}" for number in numbers]
    assert csv_rows(tmp_path / "out.csv", separator)[1:] == list(map(list, zip(*cells.values(), strict=True)))
