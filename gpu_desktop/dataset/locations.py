"""Known positives that are given by where they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import InputError, counted, listed
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.axes import coordinate_specs, in_system_of, own_places
from gpu_desktop.dataset.matching import record_names
from gpu_desktop.geo.places import Places, bounds_text, crs_name, same_crs
from gpu_desktop.geo.vectors import Features
from gpu_desktop.tables.columns.spec import ColumnSpec
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn

_REACH = 2  # a point goes to a row that is no further than this many usual distances between rows


@dataclass(frozen=True, eq=False)
class Located:
    rows: Ints
    outside: tuple[str, ...]
    new_rows: Table | None
    notes: tuple[Note, ...]


def locate(
    second: Table, table: Table, specs: Sequence[ColumnSpec], ours: Places | None, adds_rows: bool, progress: Progress
) -> Located:
    """Find the row at each record of `second`. With `adds_rows`, layers can describe any place: each is a new row."""
    given, pair = own_places(second), coordinate_specs(specs)
    if ours is None or given is None or pair is None:
        raise InputError(f"{second.name} gives places, but {table.name} has none. Choose its coordinates (--x, --y).")
    theirs, notes = in_system_of(given, ours), []
    if theirs is not given and ours.crs:
        notes.append(Note("projected", f"The places of {second.name} were converted to {crs_name(ours.crs)}."))
    names = np.array(record_names(second), dtype=object)
    if adds_rows and ours.declared_grid is None:
        inside = theirs.within(_widened(ours))
        rows, new_rows = np.empty(0, dtype=np.intp), _coordinates_table(second.name, theirs.take(inside), pair)
    else:
        found, new_rows = _rows_at(theirs, table, ours, progress), None
        inside, rows = found >= 0, np.union1d(found[found >= 0], _rows_within(second, given, ours, progress))
        if shared := int(inside.sum()) - len(np.unique(found[inside])):
            what = "cell" if ours.grid else "row"
            message = (
                f"{counted(shared, 'place')} of {second.name} fell on the same {what} as another: each counts once."
            )
            notes.append(Note("shared-cells", message))
    if not inside.any():
        raise InputError(_no_overlap(second.name, theirs, table.name, ours))
    if not inside.all():
        lie = counted(int((~inside).sum()), "place lies", "places lie")
        message = f"Of {second.name}, {lie} outside the area of {table.name}, or where it has no data"
        notes.append(Note("outside-area", f"{message}: {listed(names[~inside])}.", warning=True))
    return Located(rows, tuple(names[~inside]), new_rows, tuple(notes))


def with_our_coordinates(rows: Table, second: Table, specs: Sequence[ColumnSpec], ours: Places | None) -> Table:
    """Return `rows`, which are those of `second`, with their places in the main table's columns and system."""
    given, pair = own_places(second), coordinate_specs(specs)
    assert given is not None and ours is not None and pair is not None
    coordinates = _coordinates_table("", in_system_of(given, ours), pair)
    others = (column for column in rows.columns if column.name not in coordinates.names)
    return replace(rows, columns=(*others, *coordinates.columns))


def _rows_at(places: Places, table: Table, ours: Places, progress: Progress) -> Ints:
    if (polygons := _polygons(table, ours.crs)) is not None:
        return polygons.holding(places, progress)
    if ours.grid is not None:
        return ours.row_of_cell[ours.grid.cells(places.x, places.y)]
    from scipy.spatial import KDTree

    placed, rows = np.flatnonzero(ours.is_placed), np.full(len(places), -1)
    points = ours.take(placed).in_space()
    distinct = np.unique(points, axis=0)
    spacing = np.quantile(KDTree(distinct).query(distinct[:: len(distinct) // 2000 + 1], k=2)[0][:, 1], 0.75)
    distances, nearest = KDTree(points).query(replace(places.take(places.is_placed), crs=ours.crs).in_space())
    rows[places.is_placed] = np.where(distances <= _REACH * spacing, placed[nearest], -1)
    return rows


def _rows_within(second: Table, given: Places, ours: Places, progress: Progress) -> Ints:
    polygons = _polygons(second, given.crs)
    return np.flatnonzero([] if polygons is None else polygons.holding(ours.to(given.crs, progress), progress) >= 0)


def _polygons(table: Table, crs: str | None) -> Features | None:
    where = table.reading.georeference
    if where is None or where.shape not in table.names:
        return None
    import shapely

    features = Features(shapely.from_wkt(table.column(where.shape).cells(), on_invalid="ignore"), {}, crs, "", ())
    return features if features.dimension == 2 else None


def _widened(places: Places) -> tuple[float, float, float, float]:
    left, bottom, right, top = places.bounds
    margin = max(right - left, top - bottom) / 20
    return left - margin, bottom - margin, right + margin, top + margin


def _coordinates_table(name: str, places: Places, pair: Sequence[ColumnSpec]) -> Table:
    columns = [
        TextColumn.from_cells(spec.name, (_written(value, spec) for value in values.tolist()))
        for spec, values in zip(pair, (places.x, places.y), strict=True)
    ]
    return Table(name, tuple(columns))


def _written(value: float, spec: ColumnSpec) -> str:
    return "" if value != value else f"{value:.15g}".replace(".", spec.decimal or ".")


def _no_overlap(name: str, theirs: Places, our_name: str, ours: Places) -> str:
    start = f"No place of {name} lies in the area of {our_name}"
    if not theirs.is_placed.any():
        return f"{start}: they cannot be brought into its coordinate system. Check whether x and y are swapped."
    advice = "Check that both cover the same area."
    if Places(theirs.y, theirs.x).within(ours.bounds).any():
        advice = f"They would, with x and y swapped. Check the columns of {name}."
    elif ours.crs is None:
        advice = f"Say which coordinate system {our_name} is in (--crs)."
    elif theirs.crs is None or not same_crs(theirs.crs, ours.crs):
        advice = f"{name} does not name its coordinate system. Save it from a GIS, with that system."
    return f"{start}: they have {bounds_text(theirs.bounds)}, and the table {bounds_text(ours.bounds)}. {advice}"
