import pytest

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.read import read_table
from tests.tables.files import notes_of, rows_of, saved

HEAD = "% synthetic\n@RELATION r\n@attribute 'a b' {x 'y, z'} % two\n@attribute n REAL\n@attribute s string\n@data\n\n"


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("x,007,?", ["x", "007", ""]),
        ("x, 1.234, 'it\\'s'", ["x", "1.234", "it's"]),
        ("x,2,b % note, with a comma", ["x", "2", "b"]),
        ("x,2,'5 %'%note", ["x", "2", "5 %"]),
        ("'y, z'  2\t'?'", ["y, z", "2", "?"]),
        ("x,2,b, {0.5}", ["x", "2", "b"]),
        ("{1 5, 2 'c d'}", ["x", "5", "c d"]),
        ("{0 'y, z'}, {2} % note", ["y, z", "0", ""]),
        ("x,,two words", ["x", "", "two words"]),
    ],
)
def test_rows_are_split_as_weka_splits_them(tmp_path, line, cells):
    table = read_table(saved(tmp_path, f"{HEAD}{line}\n"))
    assert (table.names, rows_of(table), table.reading.warnings) == (["a b", "n", "s"], [cells], ())


def test_declared_types_hold(tmp_path):
    specs = guess_columns(read_table(saved(tmp_path, HEAD + "x,007,1\nx,1.234,2\nx,010,2\n")))
    assert [spec.kind for spec in specs] == [Kind.CATEGORY, Kind.NUMBER, Kind.CATEGORY]
    assert specs[1].decimal == "."


def dated(folder, pattern, cell):
    return read_table(saved(folder, f"@relation r\n@attribute d date {pattern}\n@data\n{cell}\n?\n"))


@pytest.mark.parametrize(
    ("pattern", "cell", "meant"),
    [
        ('"MM/dd/yyyy"', "01/02/2024", "2024-01-02"),
        ("dd/MM/yy", "01/02/24", "2024-02-01"),
        ("ddMMyyyy", "01022024", "2024-02-01"),
        ("\"yyyy.dd.MM 'at' HH:mm\"", "'2024.01.02 at 13:05'", "2024-02-01 13:05:00"),
        ("", "2024-02-01T13:05:00", "2024-02-01T13:05:00"),
    ],
)
def test_dates_follow_their_pattern(tmp_path, pattern, cell, meant):
    table = dated(tmp_path, pattern, cell)
    assert (table.columns[0].cell(0), guess_columns(table)[0].kind) == (meant, Kind.DATE)
    assert ("date-pattern" in notes_of(table)) == bool(pattern)


def test_a_date_against_its_pattern_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r'line 4: "31/01/2024" cannot be read by the pattern "MM/dd/yyyy"'):
        dated(tmp_path, "MM/dd/yyyy", "31/01/2024")
