"""GeoPackage, shapefile and GeoJSON, through pyogrio. Shapes are shapely's."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints
from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.geo.georeference import Bounds
from gpu_desktop.geo.places import Places, parse_crs

MOST_FEATURES = 5_000_000
MOST_GEOJSON_BYTES = 300_000_000
_SIGNATURES = {
    "GPKG": re.compile(rb"SQLite format 3\0.{52}GP(KG|1[01])", re.DOTALL),
    "ESRI Shapefile": re.compile(rb"\0\0\x27\x0a"),
    "GeoJSON": re.compile(rb'(\xef\xbb\xbf)?\s*\{.*"type"\s*:\s*"Feature(Collection)?"', re.DOTALL),
}
_PIECES_ACROSS = 2000  # lines are cut so short that the piece with the nearest middle is all but the nearest piece


def vector_driver(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(4096)
    return next((driver for driver, signature in _SIGNATURES.items() if signature.match(head)), None)


@dataclass(frozen=True, eq=False)
class Features:
    shapes: np.ndarray  # None where a feature has none
    fields: dict[str, np.ndarray]
    crs: str | None
    layer: str
    layers: tuple[str, ...]  # all that the file holds

    @classmethod
    def open(cls, path: Path, layer: str | None = None) -> Features:
        import pyogrio
        import shapely
        from pyogrio.errors import DataLayerError, DataSourceError

        driver = vector_driver(path)
        for suffix in (".shx", ".dbf") if driver == "ESRI Shapefile" else ():
            if not any(path.with_suffix(spelling).exists() for spelling in (suffix, suffix.upper())):
                raise InputError(
                    f"{path.name} lacks {path.stem}{suffix}. A shapefile is several files with one name: "
                    "put them all in one folder."
                )
        try:
            source = _without_links(path) if driver == "GeoJSON" else str(path.absolute())
            layers = tuple(name for name, kind in pyogrio.list_layers(source) if kind is not None)
            if not layers or (layer is not None and layer not in layers):
                raise InputError(
                    f"{path.name} has no layer {quoted(layer or 'with shapes')}. It has {listed(layers) or 'none'}."
                )
            chosen = layer or layers[0]
            index = 0 if driver == "GeoJSON" else chosen  # read from memory, it gets another name each time
            if pyogrio.read_info(source, layer=index)["features"] > MOST_FEATURES:
                raise InputError(f"{path.name} has more than {MOST_FEATURES:,} features, the limit. Clip it in a GIS.")
            about, _, shapes, columns = pyogrio.raw.read(source, layer=index, force_2d=True, datetime_as_string=True)
            shapes = shapely.from_wkb(shapes, on_invalid="fix")
        except (DataSourceError, DataLayerError, shapely.errors.ShapelyError) as error:
            raise InputError(f"{path.name} is damaged or cut short. Copy or export it again.") from error
        shapes[shapely.is_empty(shapes)] = None
        if shapely.is_missing(shapes).all():
            raise InputError(f"{path.name} holds no points, lines or polygons. Export it again with its features.")
        fields = dict(zip(about["fields"], columns, strict=True))
        return cls(shapes, fields, about["crs"], chosen, layers if driver == "GPKG" else ())

    @property
    def dimension(self) -> int:
        """0 for points, 1 for lines, 2 for polygons."""
        import shapely

        return int(shapely.get_dimensions(self.shapes).max())

    @property
    def bounds(self) -> Bounds:
        import shapely

        return tuple(shapely.total_bounds(self.shapes).tolist())

    def as_text(self) -> np.ndarray:
        import shapely

        return shapely.to_wkt(self.shapes, rounding_precision=-1)

    def places(self) -> Places:
        """Return a point on each shape."""
        import shapely

        points = shapely.point_on_surface(self.shapes)
        return Places(shapely.get_x(points), shapely.get_y(points), self.crs)

    def holding(self, places: Places, progress: Progress) -> Ints:
        """Return the polygon that each place is in, or -1; of several, the last, which a GIS draws on top."""
        import shapely

        found, placed = np.full(len(places), -1), np.flatnonzero(places.is_placed)
        shapely.prepare(self.shapes)
        for block in progress.over(blocks(len(placed), 50_000)):
            rows = placed[block]
            points = shapely.STRtree(shapely.points(places.x[rows], places.y[rows]))
            polygons, inside = points.query(self.shapes, "intersects")
            np.maximum.at(found, rows[inside], polygons)
        return found

    def nearest(self, places: Places, progress: Progress) -> tuple[Ints, Floats]:
        """Return the point or line nearest to each place, and how far it is along the ground."""
        import shapely
        from scipy.spatial import KDTree

        left, bottom, right, top = self.bounds
        cut = shapely.segmentize(self.shapes, max(right - left, top - bottom, 1e-9) / _PIECES_ACROSS)
        parts, owners = shapely.get_parts(cut, return_index=True)
        corners, part = shapely.get_coordinates(parts, return_index=True)
        starts = Places(corners[:, 0], corners[:, 1], self.crs or places.crs).to(places.crs).in_space()
        goes_on = np.append(part[1:] == part[:-1], False)
        steps = np.where(goes_on[:, None], np.roll(starts, -1, axis=0) - starts, 0)
        usable = np.isfinite(starts + steps).all(axis=1) & (goes_on | (np.bincount(part)[part] == 1))
        starts, steps, owners = starts[usable], steps[usable], owners[part[usable]]
        tree, placed = KDTree(starts + steps / 2), np.flatnonzero(places.is_placed & usable.any())
        found, distances = np.full(len(places), -1), np.full(len(places), np.nan)
        for block in progress.over(blocks(len(placed), 100_000)):
            points = places.take(placed[block]).in_space()
            piece = tree.query(points)[1]
            offsets, step = points - starts[piece], steps[piece]
            along = ((offsets * step).sum(axis=1) / np.maximum((step**2).sum(axis=1), 1e-300)).clip(0, 1)
            found[placed[block]] = owners[piece]
            distances[placed[block]] = np.linalg.norm(offsets - along[:, None] * step, axis=1)
        return found, places.along_the_ground(distances)


def write_features(
    path: Path, driver: str, layer: str, shapes: np.ndarray, fields: Mapping[str, np.ndarray], crs: str | None
) -> None:
    import pyogrio
    import shapely

    kinds = {shape.geom_type for shape in shapes if shape is not None}
    is_mixed = len(kinds) == 2 and max(kinds, key=len) == f"Multi{min(kinds, key=len)}"
    kinds = {max(kinds, key=len)} if is_mixed else kinds  # a GIS wants one kind of shape in a layer
    taken = {name.casefold() for name in fields}  # a GeoPackage keeps two columns of its own
    own = {option: name + "_" * (name in taken) for option, name in (("FID", "fid"), ("GEOMETRY_NAME", "geom"))}
    code = crs and parse_crs(crs).to_epsg()  # GeoJSON can hold only a code, and a GIS shows a system by it
    pyogrio.raw.write(
        written := BytesIO(),
        shapely.to_wkb(shapes),
        list(fields.values()),
        list(fields),
        layer=layer,
        driver=driver,
        geometry_type=kinds.pop() if len(kinds) == 1 else "Unknown",
        promote_to_multi=is_mixed,
        crs=f"EPSG:{code}" if code else crs,
        dataset_options={"VERSION": "1.3"} if driver == "GPKG" else None,  # older GIS programs warn of 1.4
        layer_options=own if driver == "GPKG" else None,
    )
    path.write_bytes(written.getbuffer())


def _without_links(path: Path) -> bytes:
    """GDAL would fetch a coordinate system that is given as a link, and pick its driver by any XML in the text."""

    def checked(member: dict[str, Any]) -> dict[str, Any]:
        for key, kind in member.items():
            if (
                key.lower() == "type"
                and str(kind).lower().startswith(("link", "url"))
                and "properties" in map(str.lower, member)
            ):
                raise InputError(
                    f"{path.name} gives its coordinate system as a link. Save it as a GeoPackage in a GIS."
                )
        return member

    if path.stat().st_size > MOST_GEOJSON_BYTES:
        raise InputError(f"{path.name} is over {MOST_GEOJSON_BYTES / 1e6:.0f} MB, the limit. Save it as a GeoPackage.")
    try:
        return json.dumps(json.loads(path.read_bytes(), object_hook=checked)).replace("<", "\\u003c").encode()
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid GeoJSON: {error}. Export it again.") from error
