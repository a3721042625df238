"""Weka's ARFF files, dense or sparse, split as Weka's own reader splits them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.formats.block_splitting import split_block
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.layout.assembly import Assembly
from gpu_desktop.tables.layout.header import Layout
from gpu_desktop.tables.layout.rows import Batch, Row
from gpu_desktop.tables.options import Note, ReadOptions
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_START = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\b", re.I)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+", re.A)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)\s*")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = dict.fromkeys(("numeric", "real", "integer"), Kind.NUMBER) | {"string": Kind.TEXT, "date": Kind.DATE}
# Java's SimpleDateFormat in the terms of strptime.
_DATE_FIELDS = {"yy": "%y", "y": "%Y", "M": "%m", "d": "%d", "D": "%j", "H": "%H", "h": "%I", "m": "%M", "s": "%S"}
_DATE_FIELDS |= {"S": "%f", "a": "%p", "Z": "%z", "X": "%z"}


@dataclass(frozen=True)
class _Attribute:
    spec: ColumnSpec
    omitted: str  # its value where a sparse row leaves it out
    date_pattern: str = ""
    date_format: str = ""  # empty where the cells can stay as they are


def read_arff(lines: Lines, source: Source) -> Iterator[Table]:
    attributes = list(_attributes(source.name, lines))
    if not attributes:
        raise InputError(f"{source.name} declares no attributes. Choose a file that holds a table.")
    notes = lines.reading.notes
    if dates := [attribute.spec.name for attribute in attributes if attribute.date_format]:
        notes += (
            Note("date-pattern", f"The dates in {listed(dates)} are read by their pattern, and shown year first."),
        )
    options = ReadOptions(encoding=lines.reading.options.encoding, date_order=source.options.date_order, decimal=".")
    declared = tuple(attribute.spec for attribute in attributes)
    reading = replace(lines.reading, format="arff", options=options, notes=notes, declared=declared)
    assembly = Assembly(source, reading, Layout(len(declared), Row(0, [spec.name for spec in declared]), lines.number))
    return assembly.tables(_batches(source.name, lines, attributes, assembly))


def _attributes(name: str, lines: Lines) -> Iterator[_Attribute]:
    while line := lines.take():
        keyword, *words = _tokens(line) or ["@relation"]
        if keyword.lower() == "@data":
            return
        if keyword.lower() == "@relation":
            continue
        kind = _KINDS.get(words[1].lower(), Kind.CATEGORY if words[1] == "{" else None) if len(words) > 1 else None
        if keyword.lower() != "@attribute" or kind is None:
            raise InputError(
                f"{name}, line {lines.number - 1}, is not a plain ARFF attribute. Mend it, or save the table as CSV."
            )
        spec, rest = ColumnSpec(" ".join(_value(words[0]).split()), kind), [*map(_value, words[2:]), ""]
        if kind is Kind.DATE:
            yield _Attribute(spec, "", rest[0], _date_format(rest[0]))
        else:
            yield _Attribute(spec, {Kind.NUMBER: "0", Kind.CATEGORY: rest[0]}.get(kind, ""))


def _batches(name: str, lines: Lines, attributes: list[_Attribute], assembly: Assembly) -> Iterator[Batch]:
    has_patterns = any(attribute.date_format for attribute in attributes)
    while block := lines.take_block():
        data = block.lstrip("\r\n")
        first_line = lines.number + block.count("\n", 0, len(block) - len(data))
        is_plain = data and not has_patterns and not any(sign in data for sign in " \t'\"{%")
        batch = is_plain and len(attributes) > 1 and split_block(data, ",", len(attributes), False, first_line)
        if batch:
            lines.number = first_line + len(batch.lines)
            yield replace(batch, texts=["" if text == "?" else text for text in batch.texts])
        else:
            lines.queue(block)
            yield from assembly.batches(_rows(name, lines, attributes))


def _rows(name: str, lines: Lines, attributes: list[_Attribute]) -> Iterator[Row]:
    dated = [(place, attribute) for place, attribute in enumerate(attributes) if attribute.date_format]
    while lines.waiting:
        number, line = lines.number, lines.take()
        if not (tokens := _tokens(line)):
            continue
        cells = _sparse(name, number, tokens, attributes) if tokens[0] == "{" else _dense(line, tokens, len(attributes))
        for place, attribute in dated:
            if place < len(cells) and cells[place]:
                cells[place] = _iso_date(name, number, cells[place], attribute)
        yield Row(number, cells)


def _dense(line: str, tokens: list[str], width: int) -> list[str]:
    if tokens[-3::2] == ["{", "}"]:  # the row's weight
        del tokens[-3:]
    # Weka refuses empty values and unquoted blanks, but other programs write them.
    if len(tokens) != width or ",," in line:
        by_commas = [token.strip() for token in _BETWEEN_COMMAS.findall(line.strip())]
        if len(by_commas) == width and (len(tokens) != width or "" in by_commas):
            tokens = by_commas
    return list(map(_value, tokens))


def _sparse(name: str, number: int, tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    cells = [attribute.omitted for attribute in attributes]
    entries = tokens[1 : tokens.index("}")] if "}" in tokens else tokens[1:]
    if len(entries) % 2 or not all(index.isdecimal() and int(index) < len(cells) for index in entries[::2]):
        raise InputError(f"{name}, line {number}, names an attribute that is not declared. Mend the line.")
    for index, token in zip(entries[::2], entries[1::2], strict=True):
        cells[int(index)] = _value(token)
    return cells


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _value(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
    return "" if token == "?" else token


def _date_format(pattern: str) -> str:
    """Dates in ISO's order, or with the month's name, can be read in one way only and need no format."""
    if pattern.startswith("yyyy-MM-dd") or "MMM" in pattern:
        return ""

    def field(match: re.Match[str]) -> str:
        return match[1] or _DATE_FIELDS.get(match[0]) or _DATE_FIELDS.get(match[2], match[0])

    return re.sub(r"'([^']+)'|([A-Za-z])\2*", field, pattern.replace("%", "%%"))


def _iso_date(name: str, number: int, text: str, attribute: _Attribute) -> str:
    try:
        return datetime.strptime(text, attribute.date_format).isoformat(" ").removesuffix(" 00:00:00")
    except (ValueError, re.error) as error:
        raise InputError(
            f"{name}, line {number}: {quoted(text)} cannot be read by the pattern {quoted(attribute.date_pattern)} of "
            f"{quoted(attribute.spec.name)}. Mend the date, or declare the attribute as a string."
        ) from error


FORMAT = Format[Lines]((".arff",), lambda lines: bool(_START.match(lines.head)), read_arff)
