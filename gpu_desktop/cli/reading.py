"""The flags that overrule what is guessed about a file and its columns."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.options import DATE_ORDERS, NO_HEADER, SEPARATORS, ReadOptions

if TYPE_CHECKING:
    from gpu_desktop.tables.table import Table

_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def add_reading_flags(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("reading the table", "Each of these is guessed unless you give it.").add_argument
    flag("--encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    flag("--separator", type=_separator, metavar="SIGN", help=f"{', '.join(SEPARATORS.values())}, or the sign itself")
    flag("--quotes", choices=("yes", "no"), help='whether " encloses cells; with "no" it is a sign like any other')
    flag("--sheet", metavar="NAME", help="the sheet of a workbook")
    flag("--header", type=_header_line, metavar="LINE", help='the line that names the columns, from 1, or "none"')
    flag("--first-row", type=_line, metavar="LINE", help="the line on which the data starts")
    flag("--footer", type=_row_count, metavar="ROWS", help="how many rows at the end are not data")
    flag("--keep-rows", action="store_true", help="keep rows among the data that look like subtotals or headings")
    for name, values, text in (
        ("--decimal", "MARK", "point or comma, for all columns or for one"),
        ("--date-order", "ORDER", "dmy, mdy or ymd, for all columns or for one"),
        ("--missing", "TEXT", 'a text that means "no value", in all columns or in one; as in --missing=-9999'),
    ):
        flag(name, action="append", default=[], metavar=f"[COL=]{values}", help=text)
    flag(
        "--kind",
        action="append",
        default=[],
        metavar="COL=KIND",
        help=f"use a column as one of: {', '.join(Kind)}; also one that would be left out",
    )


def read_options(args: Namespace) -> ReadOptions:
    marks = [_decimal_mark(entry) for entry in args.decimal if "=" not in entry]
    orders = [_date_order(entry) for entry in args.date_order if "=" not in entry]
    return ReadOptions(
        encoding=args.encoding,
        separator=args.separator,
        quotes=None if args.quotes is None else args.quotes == "yes",
        sheet=args.sheet,
        header_row=args.header,
        first_row=args.first_row,
        footer_rows=args.footer,
        keep_rows=args.keep_rows,
        decimal=marks[-1] if marks else None,
        date_order=orders[-1] if orders else None,
    )


def second_file_options(args: Namespace, sheet: str | None) -> ReadOptions:
    """A second file has a layout of its own; only the spelling of numbers and dates carries over."""
    options = read_options(args)
    return ReadOptions(sheet=sheet, decimal=options.decimal, date_order=options.date_order)


def flagged_columns(args: Namespace) -> list[str]:
    entries = (*args.kind, *args.decimal, *args.date_order, *args.missing)
    return [entry.rpartition("=")[0] for entry in entries if "=" in entry]


def apply_column_flags(table: "Table", specs: Sequence[ColumnSpec], args: Namespace) -> tuple[ColumnSpec, ...]:
    """Return the specs, guessed or stored with a project, as the flags change them."""
    from gpu_desktop.tables.columns.guess import with_kind

    changed = {spec.name: spec for spec in specs}

    def named(name: str) -> ColumnSpec:
        column = table.column(name).name
        if column not in changed:
            raise InputError(f"Column {quoted(name)} is not used. Leave out the flag that names it.")
        return changed[column]

    for entry in args.kind:
        name, equals, kind = entry.rpartition("=")
        if not equals or kind not in list(Kind):
            raise InputError(f"--kind takes COL=KIND, with one of {', '.join(Kind)}, and not {quoted(entry)}.")
        spec = with_kind(table.column(name), named(name), Kind(kind), read_options(args))
        changed[spec.name] = spec if spec.role in (Role.LABEL, Role.GROUP, Role.TRUTH) else spec.with_role(Role.FEATURE)
    for kind, entries, parse in ((Kind.NUMBER, args.decimal, _decimal_mark), (Kind.DATE, args.date_order, _date_order)):
        for entry in sorted(entries, key=lambda entry: "=" in entry):
            name, equals, value = entry.rpartition("=")
            if equals and named(name).kind is not kind:
                raise InputError(
                    f"Column {quoted(name)} is not read as {kind}s. Add --kind {quoted(f'{name}={kind}')}."
                )
            for spec in [named(name)] if equals else [spec for spec in changed.values() if spec.kind is kind]:
                changed[spec.name] = spec.answered(parse(value))
    for entry in args.missing:
        name, equals, text = entry.rpartition("=")
        for spec in [named(name)] if equals else list(changed.values()):
            changed[spec.name] = replace(spec, missing=(*spec.missing, text))
    return tuple(changed.values())


def _separator(text: str) -> str:
    signs = {name: sign for sign, name in SEPARATORS.items()} | {"\\t": "\t"}
    if text not in signs and (len(text) != 1 or text in '"\r\n'):
        raise ArgumentTypeError(f"give one sign, or one of {', '.join(SEPARATORS.values())}")
    return signs.get(text, text)


def _header_line(text: str) -> int:
    return NO_HEADER if text == "none" else _line(text)


def _line(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 100_000:
        raise ArgumentTypeError("give a line number from 1 to 100000")
    return int(text)


def _row_count(text: str) -> int:
    if not text.isdecimal() or int(text) > 1000:
        raise ArgumentTypeError("give a number of rows from 0 to 1000")
    return int(text)


def _decimal_mark(text: str) -> str:
    if text not in _DECIMAL_MARKS:
        raise InputError(f"--decimal takes point or comma, and not {quoted(text)}.")
    return _DECIMAL_MARKS[text]


def _date_order(text: str) -> str:
    if text not in DATE_ORDERS:
        raise InputError(f"--date-order takes {', '.join(DATE_ORDERS)}, and not {quoted(text)}.")
    return text
