"""Which fields of a vector layer describe the ground, and which only the survey or the file."""

import re
from dataclasses import replace

import numpy as np

from gpu_desktop.geo.vectors import Features
from gpu_desktop.tables.cells import name_key
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.formats.gis_columns import field_column
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.table import Table, TextColumn

_FEWEST_SAMPLES = 100  # so many points with measurements are a survey, and not a list of places
_OF_THE_SHAPE = ("shapearea", "shapeleng", "shapelength", "shapelen", "area", "perimeter")
_OF_THE_SURVEY = re.compile(r"(?<![a-z])(year|date|sheet|batch|sample|lab)(?![a-z])", re.I)
_FOLLOWS_AN_AXIS = 0.995  # a correlation that only a coordinate reaches, in whatever projection
_FEWEST_SPELLED = 3


def fields_table(features: Features) -> Table:
    return Table("", tuple(field_column(name, values) for name, values in features.fields.items()))


def field_specs(features: Features, table: Table) -> dict[str, ColumnSpec]:
    """When and on which map sheet a sample was taken is carried along, but not learned from."""
    specs = guess_columns(table, ReadOptions(decimal=".")) if table.columns else ()
    carried = [spec.name for spec in specs if features.dimension == 0 and _OF_THE_SURVEY.search(spec.name)]
    return {spec.name: replace(spec, role=Role.CARRIED) if spec.name in carried else spec for spec in specs}


def useful_fields(features: Features) -> list[str]:
    """Polygons give all that describes them, and the points of a survey their measurements."""
    if features.dimension < 2 and not _is_sampled(features):
        return []
    table = fields_table(features)
    guessed = guess_columns(table, ReadOptions(decimal=".")) if table.columns else ()
    specs = [spec for spec in guessed if spec.role is Role.FEATURE and name_key(spec.name) not in _OF_THE_SHAPE]
    numbers = [spec.name for spec in specs if spec.kind is Kind.NUMBER]
    if features.dimension == 0:
        return [name for name in numbers if not _is_coordinate(features, name)]
    words = [table.column(spec.name) for spec in specs if spec.kind is not Kind.NUMBER]
    codes = [name for name in numbers if any(_is_code_of(table.column(name), each) for each in words)]
    return [spec.name for spec in specs if spec.name not in codes]


def _is_sampled(features: Features) -> bool:
    return features.dimension == 0 and len(features.shapes) >= _FEWEST_SAMPLES


def _is_coordinate(features: Features, name: str) -> bool:
    values, places = features.fields[name], features.places()
    if values.dtype.kind not in "iuf" or (given := places.is_placed & np.isfinite(values)).sum() < 3:
        return False
    with np.errstate(invalid="ignore", divide="ignore"):
        agreement = np.corrcoef([values[given], places.x[given], places.y[given]])[0, 1:]
    return bool((np.abs(agreement) > _FOLLOWS_AN_AXIS).any())


def _is_code_of(numbers: TextColumn, words: TextColumn) -> bool:
    """Geological maps hold a class twice: ROCK_NAME 21342 is ROCK_NAME_ "Quartzite", and no amount."""
    is_namesake = numbers.name[:_FEWEST_SPELLED].casefold() == words.name[:_FEWEST_SPELLED].casefold()
    if not is_namesake or not all(text.lstrip("-").isdecimal() for text in numbers.texts if text):
        return False
    pairs = len(np.unique(numbers.codes.astype(np.int64) * len(words.texts) + words.codes))
    return pairs <= 1.1 * max(len(numbers.texts), len(words.texts)) and len(numbers.texts) < len(numbers) / 2
