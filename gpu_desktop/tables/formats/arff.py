"""Weka's ARFF files, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.layout.assembly import Assembly
from gpu_desktop.tables.layout.header import Layout
from gpu_desktop.tables.layout.rows import Row
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.source import Source
from gpu_desktop.tables.table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\b", re.I)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_VALUE = re.compile(rf"(?:^|[,\t]) *((?:\d+ +)?(?:{_QUOTED})|[^,\t]*) *")
_SPECIAL = re.compile(r"""[ \t'"{?]""")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(head: str) -> bool:
    return bool(_START.match(head))


def read_arff(source: Source, lines: Lines) -> Iterator[Table]:
    name, statements = source.name, _statements(lines)
    names, omitted, categories = [], [], []
    for number, line in statements:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@relation"):
            continue
        match = _ATTRIBUTE.fullmatch(line)
        if not match or match[2].lower().startswith("relational"):
            raise InputError(
                f"{name}, line {number}, is not a plain ARFF attribute. Mend it, or save the table as CSV."
            )
        names.append(_unquoted(match[1]))
        if match[2].startswith("{"):
            categories.append(names[-1])
            omitted.append(_unquoted(_VALUE.findall(match[2][1:].rpartition("}")[0].strip())[0]))
        else:
            omitted.append("" if match[2].lower().startswith(("string", "date")) else "0")
    if not names:
        raise InputError(f"{name} declares no attributes. Choose a file that holds a table.")
    options = ReadOptions(encoding=lines.reading.options.encoding, date_order=source.options.date_order, decimal=".")
    reading = replace(lines.reading, format="arff", options=options, categories=tuple(categories))
    assembly = Assembly(source, reading, Layout(len(names), Row(0, names), lines.number))
    rows = (Row(number, _cells(name, number, line, omitted)) for number, line in statements)
    return assembly.tables(assembly.batches(rows))


def _statements(lines: Lines) -> Iterator[tuple[int, str]]:
    while line := lines.take():
        if (line := line.strip()) and not line.startswith("%"):
            yield lines.number - 1, line


def _cells(name: str, number: int, line: str, omitted: list[str]) -> list[str]:
    """Split a row. A sparse one lists only the cells that differ from `omitted`."""
    if not _SPECIAL.search(line):
        return line.split(",")
    if line.endswith("}"):
        line = _WEIGHT.sub("", line)
    if not line.startswith("{"):
        return [_unquoted(value) for value in _VALUE.findall(line.replace(",\t", ","))]
    cells = omitted.copy()
    for entry in filter(None, _VALUE.findall(line.strip("{} "))):
        index, _, value = entry.partition(" ")
        if not index.isdecimal() or int(index) >= len(cells):
            raise InputError(f"{name}, line {number}, names an attribute that is not declared. Mend the line.")
        cells[int(index)] = _unquoted(value)
    return cells


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
    return "" if value == "?" else value
