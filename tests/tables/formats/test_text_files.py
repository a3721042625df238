import bz2
import csv
import gzip
import lzma
import re

import pytest

from gpu_desktop.base.errors import Cancelled, InputError
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.formats import delimited as reader
from gpu_desktop.tables.formats import text_file
from gpu_desktop.tables.layout import rows as growing
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.read import read_chunks, read_pasted, read_table
from tests.tables.files import HEADER, delimited, notes_of, records, rows_of, saved, zipped

ROWS = records()
CLEAN = delimited([HEADER, *ROWS])
TABS = delimited([HEADER, *ROWS], "\t")

SAME_TABLE = {
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": TABS.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzipped": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zipped": zipped({"0012-34.csv": TABS}),
    "zipped on a Mac": zipped({"a/t.csv": CLEAN, "__MACOSX/a/._t.csv": "x", "a/": "", "a/README.txt": "Hello"}),
    "darwin core": zipped({"meta.xml": "<a/>", "verbatim.txt": "a\n1", "occurrence.txt": TABS}),
    "rows in quotes": delimited([[line] for line in CLEAN.splitlines()], quoting=csv.QUOTE_ALL),
    "some rows in quotes": delimited([[line] for line in CLEAN.splitlines()], ";"),
    "ids as formulas": re.sub(r"(S\d+)", r'="\1"', CLEAN),
    "ids as quoted formulas": re.sub(r"(S\d+)", r'"=""\1"""', CLEAN),
    "tabs": TABS,
    "semicolons": delimited([HEADER, *ROWS], ";"),
    "bars": delimited([HEADER, *ROWS], "|"),
    "spaces": delimited([HEADER, *ROWS], " "),
    "aligned": "".join("".join(cell.ljust(12) for cell in row) + "\n" for row in [HEADER, *ROWS]),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 9),
    "no last line end": CLEAN.rstrip(),
    "all quoted": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "a comma after every row": CLEAN.replace("\n", ",\n"),
    "a comma after every record": delimited([HEADER, *([*row, ""] for row in ROWS)]),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, content):
    table = read_table(saved(tmp_path, content))
    assert (table.names, rows_of(table), table.reading.warnings) == (HEADER, ROWS, ())


def test_a_pasted_table():
    assert rows_of(read_pasted(TABS.replace("\n", "\r\n"))) == ROWS
    with pytest.raises(InputError, match="no table to paste"):
        read_pasted(" \n")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1251", ["Москва", "Красноярский край", "Новосибирск"]), ("cp932", ["東京都の鉱山", "ひらがな", "カタカナ"])],
)
def test_another_alphabet_is_guessed_and_shown(tmp_path, encoding, words):
    rows = [[row[0], words[index % 3]] for index, row in enumerate(ROWS)]
    table = read_table(saved(tmp_path, delimited([["id", "site"], *rows]).encode(encoding)))
    assert rows_of(table) == rows
    assert any(word in table.reading.warnings[0].message for word in words)


def test_an_accent_far_down_still_decides_the_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(text_file, "BLOCK_BYTES", 64)
    table = read_table(saved(tmp_path, ("id,site\n" + "a1,Oslo\n" * 99 + "a2,Zürich\n").encode("cp1252")))
    assert table.column("site").cell(99) == "Zürich"


def test_a_wrong_encoding_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 3, is not utf-8"):
        read_table(saved(tmp_path, "id,site\n1,Oslo\n2,Zürich\n".encode("cp1252")), ReadOptions(encoding="utf8"))


@pytest.mark.parametrize("entries", [["P12345", "Q99999", "A0A024"], ["Homo sapiens", "Mus musculus", "Danio rerio"]])
def test_a_list_is_one_column(tmp_path, entries):
    table = read_table(saved(tmp_path, "\n".join(["Entry", *entries])))
    assert (table.names, rows_of(table)) == (["Entry"], [[entry] for entry in entries])


def test_stray_quotes_join_no_rows(tmp_path):
    rows = [row.copy() for row in ROWS]
    rows[3][1], rows[20][1] = '"open', 'core 6"'
    table = read_table(saved(tmp_path, "".join("\t".join(row) + "\n" for row in [HEADER, *rows])))
    assert rows_of(table) == rows
    assert "line 5 " in notes_of(table)["stray-quote"]


def test_quotes_can_be_read_as_plain_text(tmp_path):
    path = saved(tmp_path, 'id\tname\na1\t"x"\na2\t"y"\n')
    assert read_table(path, ReadOptions(quotes=False)).column("name").cell(0) == '"x"'


def test_quotes_escaped_as_r_does(tmp_path):
    path = saved(tmp_path, 'id,note,n\na1,"say \\"hi\\", twice",1\na2,"C:\\",2\n')
    assert read_table(path).column("note").cells().tolist() == ['say "hi", twice', "C:\\"]


def test_rows_of_the_wrong_length_are_kept_and_their_lines_given(tmp_path):
    rows = [*ROWS[:5], ["S900", "Oslo"], ["S901", "Oslo", "1", "2", "more"], *ROWS[5:]]
    table = read_table(saved(tmp_path, delimited([HEADER, *rows])))
    assert rows_of(table) == [*ROWS[:5], ["S900", "Oslo", "", ""], ["S901", "Oslo", "1", "2,more"], *ROWS[5:]]
    assert "line 7." in notes_of(table)["short-rows"]
    assert "line 8." in notes_of(table)["long-rows"]


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_chunks_are_bounded_and_add_up_to_the_table(tmp_path, monkeypatch):
    monkeypatch.setattr(text_file, "BLOCK_BYTES", 2000)
    monkeypatch.setattr(reader, "SMALLEST_FAST_BLOCK", 0)
    monkeypatch.setattr(growing, "CHUNK_CELLS", 400)
    rows = records(3000)
    chunks = list(read_chunks(saved(tmp_path, delimited([HEADER, *rows, ["Total", "", "1", "2"]]))))
    assert max(map(len, chunks)) < 500
    assert [row for chunk in chunks for row in rows_of(chunk)] == rows
    assert chunks[-1].reading.skipped[0].line == 3002


def test_reading_can_be_cancelled(tmp_path):
    with pytest.raises(Cancelled):
        read_table(saved(tmp_path, CLEAN), progress=Progress(should_stop=lambda: True))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
def test_a_header_that_starts_like_a_picture_is_text(tmp_path, encoding):
    table = read_table(saved(tmp_path, CLEAN.replace("sample", "BMI").encode(encoding)))
    assert (table.names[0], rows_of(table)) == ("BMI", ROWS)


def test_a_blank_may_stand_before_a_quoted_cell(tmp_path):
    path = saved(tmp_path, 'id, note, n\n"a1", "x, y", 1\na2, "two\nlines", 2\na3,"z" ,3\n')
    assert read_table(path).column("note").cells().tolist() == ["x, y", "two\nlines", "z"]
