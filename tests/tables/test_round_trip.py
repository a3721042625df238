"""Whatever is written is read back, with Python's csv module as the outside witness."""

import csv
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpu_desktop.export.output import CsvOptions, TextOutput
from gpu_desktop.export.ranked import write_table
from gpu_desktop.tables.formats import delimited as reader
from gpu_desktop.tables.formats import text_file
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import TextColumn
from tests.tables.files import delimited, rows_of, saved

HEADER = ["id", "first", "size", "last"]
PIECES = [*"\"',;\t| \\#=+-@é€<&", "\n", "\r\n", "NA", "007", "1,5", "word", "a long stretch of words " * 2]
CELLS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
ROWS = st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=12).map(
    lambda pairs: [[f"R{index}", first, f"{index}.5", last] for index, (first, last) in enumerate(pairs)]
)
SEPARATORS = st.sampled_from(",;\t")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trip")


@settings(max_examples=80)
@given(
    rows=ROWS,
    separator=SEPARATORS,
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
    block=st.sampled_from([61, 1 << 20]),
    fast_from=st.sampled_from([0, 1 << 20]),
)
def test_awkward_cells_are_read_as_written(folder, rows, separator, encoding, quoting, end, block, fast_from):
    path = saved(folder, delimited([HEADER, *rows], separator, end, quoting=quoting).encode(encoding))
    with patch.object(text_file, "BLOCK_BYTES", block), patch.object(reader, "SMALLEST_FAST_BLOCK", fast_from):
        table = read_table(path)
    assert (table.names, rows_of(table)) == (HEADER, rows)


@given(rows=ROWS, separator=SEPARATORS)
def test_an_export_is_read_back_with_at_most_an_apostrophe_more(folder, rows, separator):
    path = folder / "out.csv"
    columns = [TextOutput(name, TextColumn.from_cells(name, cells)) for name, *cells in zip(HEADER, *rows, strict=True)]
    write_table(path, columns, CsvOptions(separator))
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *written = csv.reader(file, delimiter=separator)
    assert (header, rows_of(read_table(path))) == (HEADER, written)
    for row, back in zip(rows, written, strict=True):
        assert all(new in (old, f"'{old}") for old, new in zip(row, back, strict=True))
