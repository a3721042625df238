"""Small synthetic files, and what a table's cells and values are."""

import csv
import io
import random
import zipfile

import xlsxwriter

from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.profile import column_notes
from gpu_desktop.tables.read import read_table
from gpu_desktop.tables.table import Table, TextColumn

HEADER = ["sample", "site", "depth", "grade"]


def records(count=40):
    draw = random.Random(0)
    sites = ["Zürich", "São Paulo", "Perth, WA"]
    return [
        [f"S{index * 7:03}", draw.choice(sites), str(draw.randint(5, 900)), f"{draw.uniform(0, 9):.2f}"]
        for index in range(count)
    ]


def delimited(rows, separator=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def saved(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def read_rows(folder, rows, **options):
    return read_table(saved(folder, delimited(rows)), **options)


def workbook(folder, sheets, merges=()):
    """Merges, each as top, left, bottom and right, go on the last sheet."""
    path = folder / "table.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for merge in merges if name == list(sheets)[-1] else ():
                sheet.merge_range(*merge, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def table_of(**columns):
    return Table("table.csv", tuple(TextColumn.from_cells(name, cells) for name, cells in columns.items()))


def rows_of(table):
    return [list(row) for row in zip(*(column.cells() for column in table.columns), strict=True)]


def notes_of(table):
    """Return the messages on a table and its guessed columns, by their codes."""
    return {note.code: note.message for note in (*table.reading.notes, *column_notes(table, guess_columns(table)))}
