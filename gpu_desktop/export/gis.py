"""Results for a GIS, in the input's coordinate system and on its grid."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.mapping.scene import ranking_places
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.arrays import Floats
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.export.output import NumberOutput, Output, TextOutput
from gpu_desktop.geo.places import Places, parse_crs
from gpu_desktop.geo.rasters import write_raster
from gpu_desktop.geo.vectors import write_features
from gpu_desktop.review.log import Mark
from gpu_desktop.tables.cells import distinct_names
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.columns.values import distinct_numbers
from gpu_desktop.tables.table import Table

GIS_FORMATS = {".tif": "GeoTIFF", ".gpkg": "GeoPackage", ".geojson": "GeoJSON"}
MOST_FEATURES = 1_000_000  # they are written in memory, in one step
_DRIVERS = {".gpkg": "GPKG", ".geojson": "GeoJSON"}


def is_raster(target: Path) -> bool:
    return target.suffix.lower() in (".tif", ".tiff")


def is_gis(target: Path) -> bool:
    return is_raster(target) or target.suffix.lower() in _DRIVERS


def check_gis_target(target: Path, places: Places | None, row_count: int) -> str:
    """Refuse a file that these places cannot make. Return a warning if a GIS may put it in the wrong place."""
    if places is None or not places.is_placed.any():
        raise InputError(
            f"Cannot write {target.name}: the rows have no places. Say which columns hold the coordinates "
            "(--x and --y), or write a .csv file."
        )
    if is_raster(target) and places.grid is None:
        raise InputError(
            f"Cannot write {target.name}: the rows are scattered, not the cells of a grid. Write a .gpkg file, "
            "or score a raster of the same columns."
        )
    if not is_raster(target) and row_count > MOST_FEATURES:
        raise InputError(
            f"Cannot write {row_count:,} rows to {target.name}: the limit is {MOST_FEATURES:,}. "
            "Write only the best (--top), or a .tif or .csv file."
        )
    if places.crs is None:
        return f"{target.name} will name no coordinate system. Set it in your GIS, or give it here (--crs)."
    if target.suffix.lower() == ".geojson" and parse_crs(places.crs).to_epsg() is None:
        return f"GeoJSON cannot name this coordinate system, so set it for {target.name} in your GIS, or write .gpkg."
    return ""


def write_listing_grid(target: Path, listing: Listing) -> None:
    """Write the score of every cell, known and decided ones too, so that the raster has no holes."""
    ranking, places = listing.ranking, ranking_places(listing.ranking)
    check_gis_target(target, places, 0)
    assert places is not None
    chances = np.nan_to_num(listing.chances.astype(np.float32))
    chances[ranking.known_rows] = 1
    chances[[row for row, mark in listing.revision.marked if mark is Mark.CONFIRMED]] = 1
    bands = {"score": listing.revision.scores, "probability": chances}
    if ranking.assessment is not None and ranking.assessment.outside is not None:
        bands["outside"] = np.zeros_like(chances)
        bands["outside"][ranking.assessment.outside] = 1
    write_grid(target, places, bands, listing.study.dataset.input_paths)


def write_grid(
    target: Path, places: Places | None, bands: Mapping[str, Floats], inputs: Iterable[Path | None] = ()
) -> None:
    """Write a band for each array of values by row. Of rows that share a cell, the highest in the first band counts."""
    check_gis_target(target, places, 0)
    assert places is not None and places.grid is not None
    cells = places.grid.cells(places.x, places.y)
    rows = np.flatnonzero(cells >= 0)
    if len(rows) < len(cells) or (np.diff(cells) <= 0).any():  # a raster's own rows need neither sifting nor sorting
        rows = rows[np.argsort(next(iter(bands.values()))[rows], kind="stable")]
        cells, bands = cells[rows], {name: values[rows] for name, values in bands.items()}
    with atomic_write(target, inputs) as draft:
        write_raster(draft, places.grid, places.crs, cells, bands)


def write_layer(
    target: Path,
    columns: Sequence[Output],
    places: Places | None,
    table: Table,
    inputs: Iterable[Path | None] = (),
    progress: Progress = UNWATCHED,
) -> None:
    """Write a feature for each row: its line or polygon, if `table` came with those, or else a point at its place."""
    import shapely

    check_gis_target(target, places, len(columns[0]))
    assert places is not None
    shape_column = table.reading.georeference and table.reading.georeference.shape
    fields = {column: _values(column) for column in progress.quiet().over(columns)}
    shapes = np.asarray(shapely.points(places.x, places.y))
    shapes[~places.is_placed] = None
    if drawn := next((column for column in columns if _is_users(column) and column.name == shape_column), None):
        outlines = shapely.from_wkt(fields.pop(drawn), on_invalid="ignore")
        shapes = np.where(shapely.is_missing(outlines), shapes, outlines)
    progress.update(0.3)
    write_shapes(target, shapes, dict(zip(_field_names(list(fields)), fields.values(), strict=True)), places, inputs)


def write_shapes(
    target: Path, shapes: np.ndarray, fields: Mapping[str, np.ndarray], places: Places, inputs: Iterable[Path | None]
) -> None:
    layer = target.stem if not target.stem.lower().startswith(("gpkg", "sqlite_")) else "results"  # reserved names
    with atomic_write(target, inputs) as draft:
        write_features(draft, _DRIVERS[target.suffix.lower()], layer, shapes, fields, places.crs)


def _is_users(column: Output) -> bool:
    return isinstance(column, TextOutput) and column.spec is not None


def _values(output: Output) -> np.ndarray:
    """Numbers become numbers, so that a GIS can colour by them; IDs and all else stay text."""
    if isinstance(output, NumberOutput):
        return output.values if output.decimals is None else output.values.round(output.decimals)
    codes = output.codes(slice(None))
    if output.spec is not None and output.holds(Kind.NUMBER):
        return distinct_numbers(output.column, output.spec)[0][codes]
    return np.array([text or None for text in output.column.texts], dtype=object)[codes]


def _field_names(columns: Sequence[Output]) -> list[str]:
    """A GeoPackage takes "Score" and "score" for one name. Ours come first, and so keep theirs."""
    names = [column.name for column in columns]
    folded = distinct_names(name.lower() for name in names)
    return [name + distinct[len(name.lower()) :] for name, distinct in zip(names, folded, strict=True)]
