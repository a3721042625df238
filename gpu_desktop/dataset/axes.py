"""Where the rows of a table are, and what looks wrong with that."""

from collections.abc import Iterator, Sequence

import numpy as np

from gpu_desktop.base.errors import counted, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.geo.places import DEGREES, Places
from gpu_desktop.tables.columns.coordinates import could_be_degrees, is_latitude, is_longitude, with_coordinates
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.values import parse_numbers
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table

SWAPPED = "swapped-axes"


def coordinate_specs(specs: Sequence[ColumnSpec]) -> tuple[ColumnSpec, ColumnSpec] | None:
    by_role = {spec.role: spec for spec in specs}
    return (by_role[Role.X], by_role[Role.Y]) if Role.X in by_role and Role.Y in by_role else None


def places_of(table: Table, specs: Sequence[ColumnSpec], crs: str | None = None) -> Places | None:
    """`crs` is the user's word, which overrules the file's. Longitudes and latitudes are taken to be WGS 84."""
    if (pair := coordinate_specs(specs)) is None:
        return None
    x, y = (parse_numbers(table.column(spec.name), spec) for spec in pair)
    where = table.reading.georeference
    if where is not None and (where.x, where.y) == (pair[0].name, pair[1].name):
        return Places(x, y, crs or where.crs, where.grid)
    is_degrees = (is_longitude(pair[0].name) or is_longitude(pair[1].name)) and could_be_degrees(x, y)
    return Places(x, y, crs or (DEGREES if is_degrees else None))


def own_places(table: Table) -> Places | None:
    """Return the places of a second table, of whose columns the user has said nothing."""
    if (where := table.reading.georeference) is not None and {where.x, where.y} <= set(table.names):
        specs = [ColumnSpec(name, Kind.NUMBER, decimal=".") for name in (where.x, where.y)]
        return places_of(table, with_coordinates(table, specs))
    return places_of(table, guess_columns(table))


def in_system_of(places: Places, other: Places, progress: Progress = UNWATCHED) -> Places:
    """Project `places` into the other's system. Numbers in no known system that can only be degrees are so taken."""
    if places.crs is None and other.crs and not other.in_degrees and could_be_degrees(places.x, places.y):
        return Places(places.x, places.y, DEGREES).to(other.crs, progress)
    return places.to(other.crs, progress)


def place_notes(table: Table, specs: Sequence[ColumnSpec], crs: str | None) -> Iterator[Note]:
    roles = {spec.role for spec in specs} & {Role.X, Role.Y}
    if len(roles) == 1:
        yield Note("one-coordinate", "Only one column is a coordinate. Choose the other too (--x, --y).", warning=True)
    pair = coordinate_specs(specs)
    if pair is None or any(spec.question for spec in pair) or (places := places_of(table, specs, crs)) is None:
        return
    x, y = (quoted(spec.name) for spec in pair)
    if table.reading.georeference is None:
        use = "" if pair[0].learned else " They draw the map and are not learned from (--kind)."
        yield Note("coordinates", f"{x} and {y} are taken to be coordinates.{use}")
    placed = places.take(places.is_placed)
    is_named_across = is_latitude(pair[0].name) or is_longitude(pair[1].name)
    is_degrees = is_longitude(pair[0].name) or places.in_degrees
    fits, fits_swapped = could_be_degrees(placed.x, placed.y), could_be_degrees(placed.y, placed.x)
    if fits_swapped and (is_named_across or (is_degrees and not fits)):  # values overrule names
        message = (
            f"{x} and {y} seem to be swapped: x is the longitude, and y the latitude, which ends at 90 (--x, --y)."
        )
        yield Note(SWAPPED, message, warning=True)
    at_origin = (placed.x == 0) & (placed.y == 0)
    if at_origin.any() and not _surround_origin(placed.take(~at_origin)):
        rows = counted(int(at_origin.sum()), "row lies", "rows lie")
        message = (
            f"{rows} at 0, 0, which often stands for an unknown place. If so, mark 0 as missing in {x} (--missing)."
        )
        yield Note("at-origin", message, warning=True)
    if unplaced := len(places) - len(placed):
        yield Note("unplaced", f"{counted(unplaced, 'row has', 'rows have')} no coordinates, and no place on the map.")


def _surround_origin(places: Places) -> bool:
    """Tell whether 0, 0 is a place like any other, as the corner of a local grid is."""
    if not len(places):
        return False
    distances = np.hypot(places.x, places.y)
    return bool(not places.in_degrees and distances.min() <= 2 * np.ptp(distances) / np.sqrt(len(places)))
