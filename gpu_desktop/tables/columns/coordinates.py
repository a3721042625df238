"""Which two columns say where the rows are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.arrays import Floats
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import distinct_numbers
from gpu_desktop.tables.table import Table

_EXTRA = r"(decimal|dd|deg|degrees?|wgs ?84|utm|point|centroid|coord(inate)?s?|m)"
_LONGITUDE, _LATITUDE = r"(.* )?(longitude|lon|lng)( .*)?|long( dd)?", r"(.* )?(latitude|lat)( .*)?"
_EASTING, _NORTHING = r"(.* )?easting( .*)?|east|utm ?e", r"(.* )?(northing)( .*)?|north|utm ?n"
_X, _Y = (rf"({_EXTRA} ?)*{axis}( ?{_EXTRA})*" for axis in "xy")


def with_coordinates(table: Table, specs: Sequence[ColumnSpec]) -> tuple[ColumnSpec, ...]:
    """Give the likeliest pair its roles. Any other pair tells the same, so it is not learned from either."""
    where = table.reading.georeference
    pairs = [*([(where.x, where.y)] if where else []), *_named_pairs(table, specs)]
    roles = {name: Role.CARRIED for pair in pairs for name in pair}
    roles |= dict(zip(pairs[0], (Role.X, Role.Y), strict=True)) if pairs else {}
    return tuple(replace(spec, role=roles[spec.name]) if spec.name in roles else spec for spec in specs)


def is_longitude(name: str) -> bool:
    return bool(re.fullmatch(_LONGITUDE, _words(name)))


def is_latitude(name: str) -> bool:
    return bool(re.fullmatch(_LATITUDE, _words(name)))


def could_be_degrees(x: Floats, y: Floats) -> bool:
    """Allow for a few typing errors."""
    return bool(((np.abs(x) > 360).sum() <= 0.02 * len(x)) and ((np.abs(y) > 90).sum() <= 0.02 * len(y)))


def _named_pairs(table: Table, specs: Sequence[ColumnSpec]) -> Iterator[tuple[str, str]]:
    numbers = {_words(spec.name): spec for spec in specs if spec.kind is Kind.NUMBER and spec.role is not Role.ID}
    for patterns in ((_LONGITUDE, _LATITUDE), (_EASTING, _NORTHING), (_X, _Y)):
        across, up = ([spec for words, spec in numbers.items() if re.fullmatch(each, words)] for each in patterns)
        if not across or not up or across[0] is up[0]:
            continue
        x, y = (distinct_numbers(table.column(spec.name), spec)[0] for spec in (across[0], up[0]))
        x, y = x[np.isfinite(x)], y[np.isfinite(y)]
        if len(x) and len(y) and _values_agree(patterns[0], x, y):
            yield across[0].name, up[0].name


def _values_agree(pattern: str, x: Floats, y: Floats) -> bool:
    is_degrees = could_be_degrees(x, y) or could_be_degrees(y, x)
    if pattern == _LONGITUDE:
        return is_degrees
    least, most = sorted(float(np.median(np.abs(values))) for values in (x, y))
    if pattern == _EASTING:
        return most > 100
    # "x" and "y" are also sizes, pixels and the columns of any made-up table. Those do not have such values.
    has_decimals = all((values != values.round(1)).mean() > 0.5 for values in (x, y))
    return (least > 1000 and most > 30_000) or (is_degrees and has_decimals and most > max(15, 2 * x.std()))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
