import gzip
import sys

import pytest
import xlsxwriter

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables import limits
from gpu_desktop.tables.layout.rows import GrowingColumns
from gpu_desktop.tables.read import read_chunks, read_table
from tests.tables.files import HEADER, delimited, records, saved, workbook

TEXT = delimited([HEADER, *records(400)])


@pytest.mark.parametrize(
    ("limit", "value", "content", "words"),
    [
        ("TEXT_BYTES", 8000, TEXT, "holds more than"),
        ("TEXT_BYTES", 8000, gzip.compress(TEXT.encode()), "holds more than"),
        ("ROWS", 399, TEXT, "more than 399 rows"),
        ("COLUMNS", 3, TEXT, "more than 3 columns"),
        ("CELLS", 1000, TEXT, "more than 1,000 cells"),
        ("CELL_LENGTH", 50, TEXT + f"S9,{'x' * 51},1,2\n", "line 402: a cell has more than 50 characters"),
        ("LINE_BYTES", 50, "x" * 51, "line 1, is longer than 50"),
    ],
    ids=["size", "unpacked size", "rows", "columns", "cells", "cell", "line"],
)
def test_past_a_limit_a_file_is_refused_before_it_is_held(tmp_path, monkeypatch, limit, value, content, words):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(GrowingColumns, "add", lambda *_: pytest.fail("rows were held"))
    with pytest.raises(InputError, match=words):
        read_table(saved(tmp_path, content))


def test_a_table_at_the_limits_is_read(tmp_path, monkeypatch):
    for limit, value in {"ROWS": 400, "COLUMNS": 4, "CELLS": 1600, "TEXT_BYTES": len(TEXT.encode())}.items():
        monkeypatch.setattr(limits, limit, value)
    assert len(read_table(saved(tmp_path, TEXT))) == 400


def test_a_streamed_file_may_be_of_any_length(tmp_path, monkeypatch):
    for limit in ("ROWS", "CELLS", "TEXT_BYTES"):
        monkeypatch.setattr(limits, limit, 10)
    assert sum(map(len, read_chunks(saved(tmp_path, TEXT)))) == 400


def test_a_workbook_is_judged_by_its_unpacked_size(tmp_path, monkeypatch):
    path = workbook(tmp_path, {"Data": [HEADER, *records(400)]})
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", path.stat().st_size + 1)
    with pytest.raises(InputError, match="holds more than"):
        read_table(path)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the reading process's memory capped")
def test_a_stray_cell_in_the_far_corner_does_not_end_the_program(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match=r"Save (it|the sheet) as CSV"):
        read_table(tmp_path / "far.xlsx")
