"""The sizes past which a table is refused, before it can fill the memory."""

from gpu_desktop.base.errors import InputError

GIGABYTE = 1_000_000_000

TEXT_BYTES = 4 * GIGABYTE  # packed or unpacked
WORKBOOK_BYTES = 1 * GIGABYTE  # likewise
WORKBOOK_MEMORY = 6 * GIGABYTE
ROWS = 20_000_000
REFERENCES = 1_000_000
COLUMNS = 20_000
CELLS = 500_000_000
WORKBOOK_CELLS = 50_000_000
CELL_LENGTH = 1_000_000
LINE_BYTES = 20_000_000


def check_bytes(name: str, size: int, most: int) -> None:
    if size > most:
        raise InputError(f"{name} holds more than {most / GIGABYTE:g} GB, the limit. Save a part of the table as CSV.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, most, what in ((rows, ROWS, "rows"), (columns, COLUMNS, "columns"), (rows * columns, CELLS, "cells")):
        if count > most:
            raise InputError(f"{name} has more than {most:,} {what}, which is the limit. Use a part of the table.")


def long_cell(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line:,}: a cell has more than {CELL_LENGTH:,} characters, which is the limit. Shorten it."
    )
