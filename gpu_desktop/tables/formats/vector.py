"""A GeoPackage, shapefile or GeoJSON file as a table, with a row for each feature."""

from collections.abc import Iterator
from pathlib import Path

from gpu_desktop.base.errors import listed, quoted
from gpu_desktop.geo.georeference import Georeference
from gpu_desktop.geo.vectors import Features, vector_driver
from gpu_desktop.tables.cells import distinct_names
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.formats.gis_columns import field_column, number_column
from gpu_desktop.tables.limits import check_shape
from gpu_desktop.tables.options import Note, Reading, ReadOptions
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table


def _read(path: Path, source: Source) -> Iterator[Table]:
    features = Features.open(path, source.options.sheet)
    check_shape(path.name, len(features.shapes), len(features.fields) + 2)
    *names, x, y, shape = distinct_names([*features.fields, "x", "y", "geometry"])
    fields = source.progress.over(list(features.fields.values()))
    places, is_points = features.places(), features.dimension == 0
    columns = [*map(field_column, names, fields), number_column(x, places.x), number_column(y, places.y)]
    declared = [ColumnSpec(name, Kind.NUMBER, Role.CARRIED, decimal=".") for name in (x, y)]
    if not is_points:
        columns.append(field_column(shape, features.as_text()))
        declared.append(ColumnSpec(shape, Kind.CATEGORY, Role.CARRIED))
    options = ReadOptions(sheet=features.layer if features.layers else None, decimal=".")
    where = Georeference(x, y, features.crs, shape=None if is_points else shape)
    notes = tuple(feature_notes(path, features, source.options.sheet))
    reading = Reading("vector", options, features.layers, notes=notes, declared=tuple(declared), georeference=where)
    yield Table(source.name, tuple(columns), path, reading)


def feature_notes(path: Path, features: Features, chosen: str | None) -> Iterator[Note]:
    if features.crs is None:
        remedy = f"Put {path.stem}.prj beside it" if path.suffix.lower() == ".shp" else "Set it in a GIS"
        message = f"{path.name} does not name its coordinate system, so it is taken to be that of your other files."
        yield Note("no-crs", f"{message} {remedy} if it is not.", warning=True)
    if len(features.layers) > 1 and chosen is None:
        message = f"{path.name} has the layers {listed(features.layers)}, of which {quoted(features.layer)} was read."
        yield Note("layers", message, warning=True)


FORMAT = Format[Path]((".gpkg", ".shp", ".geojson"), lambda path: vector_driver(path) is not None, _read)
