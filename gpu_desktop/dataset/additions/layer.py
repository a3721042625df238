"""Columns read from a raster or a vector file, at each row's place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpu_desktop.base.arrays import Mask
from gpu_desktop.base.errors import InputError, counted, listed
from gpu_desktop.base.progress import Progress
from gpu_desktop.dataset.additions.frame import Added, Frame, spread
from gpu_desktop.dataset.additions.layer_fields import field_specs, fields_table, useful_fields
from gpu_desktop.dataset.axes import coordinate_specs, in_system_of
from gpu_desktop.geo.georeference import Bounds
from gpu_desktop.geo.places import Places, bounds_text, crs_name, same_crs
from gpu_desktop.geo.rasters import Raster, raster_driver
from gpu_desktop.geo.vectors import Features, vector_driver
from gpu_desktop.tables.cells import distinct_names, name_key
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.formats.gis_columns import band_columns, band_spec, number_column
from gpu_desktop.tables.formats.packed import check_is_file
from gpu_desktop.tables.formats.vector import feature_notes
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.read import checksum
from gpu_desktop.tables.table import Table


class UnknownSystemError(InputError):
    """The table's coordinate system has to be asked for."""


@dataclass(frozen=True)
class Layer:
    """The file is read again for a new version of the table, and for a table that is scored."""

    path: Path
    sheet: str | None  # the layer of a GeoPackage
    taken: tuple[tuple[str, str], ...]  # bands or fields, each with its name in the table; "" is the distance
    sha256: str

    @classmethod
    def plan(cls, path: Path, sheet: str | None, home: Frame, progress: Progress) -> Layer:
        source = _open(path, sheet)
        if isinstance(source, Raster):
            wanted = {str(band.index): band.name for band in source.bands}
        else:
            stem = sheet or path.stem
            unit = " (m)" if source.crs or (home.places is not None and home.places.crs) else ""
            wanted = {"": f"distance to {stem}{unit}"} if source.dimension < 2 else {}
            wanted |= {name: name for name in useful_fields(source)}
            wanted = wanted or {"": f"in {stem}"}
        ours = set(map(name_key, home.table.names))
        names = [
            f"{name} ({path.stem})" if name_key(name) in ours and name != path.stem else name
            for name in wanted.values()
        ]
        names = distinct_names([*home.table.names, *names])[len(home.specs) :]
        return cls(path.absolute(), sheet, tuple(zip(wanted, names, strict=True)), checksum(path, progress))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for _, name in self.taken)

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    @property
    def description(self) -> str:
        return f"{listed(self.names, 12)} read from {self.path.name} at each row's place."

    def columns_for(self, frame: Frame, home: Frame, progress: Progress) -> Added:
        if (places := frame.places) is None:
            raise InputError(
                f"{frame.table.name} has no coordinates at which to read {self.path.name}. Choose its columns of x and "
                "y (--x, --y)."
            )
        source = _open(self.path, self.sheet)
        bounds = source.grid.bounds if isinstance(source, Raster) else source.bounds
        there = in_system_of(places, Places(places.x[:0], places.y[:0], source.crs), progress.part(0, 0.4))
        is_distance = isinstance(source, Features) and source.dimension < 2
        inside = there.within(_widened(bounds, there) if is_distance else bounds)
        if not inside.any() and frame.is_whole:
            raise _no_overlap(self.path.name, bounds, source.crs, frame, there)
        notes = list(self._alignment_notes(source, places, there))
        if isinstance(source, Raster):
            added = self._from_raster(source, there, notes, progress.part(0.4, 1))
        else:
            notes += [note for note in feature_notes(self.path, source, self.sheet) if note.code != "no-crs"]
            added, inside = self._from_features(source, there, progress.part(0.4, 1))
        if outside := int((~inside & places.is_placed).sum()):
            message = f"{counted(outside, 'row lies', 'rows lie')} outside {self.path.name}; those cells are empty."
            notes.append(Note("layer-outside", message, warning=True))
        crs = None if places.crs else source.crs if there is places else "EPSG:4326"
        return replace(added, notes=tuple(notes), crs=crs)

    def _from_raster(self, raster: Raster, places: Places, notes: list[Note], progress: Progress) -> Added:
        if [str(band.index) for band in raster.bands] != [index for index, _ in self.taken]:
            raise InputError(f"{self.path.name} no longer has the same bands. Remove the layer, and add it again.")
        columns = band_columns(raster, self.names, raster.grid.cells(places.x, places.y), notes, progress)
        return Added(tuple(columns), tuple(map(band_spec, self.names, raster.bands)))

    def _from_features(self, features: Features, places: Places, progress: Progress) -> tuple[Added, Mask]:
        """Return also the rows that got a value."""
        if gone := [field for field, _ in self.taken if field and field not in features.fields]:
            raise InputError(f"{self.path.name} no longer has {listed(gone)}. Remove the layer, and add it again.")
        if features.dimension == 2:
            found = features.holding(places, progress)
            measure = np.where(places.is_placed, found >= 0, np.nan)
        else:
            found, measure = features.nearest(places, progress)
            digits = 4 - np.floor(np.log10(np.fmax(measure, 1e-9)))  # few distinct numbers take little memory
            measure = (measure * 10**digits).round() / 10**digits
        fields = fields_table(features)
        specs = field_specs(features, fields)
        # How far it is to a survey's nearest sample tells of the survey, not of the ground.
        specs[""] = ColumnSpec("", Kind.NUMBER, Role.CARRIED if len(self.taken) > 1 else Role.FEATURE, decimal=".")
        columns = [
            spread(fields.column(field), found) if field else number_column("", measure) for field, _ in self.taken
        ]
        added = Added(
            tuple(replace(column, name=name) for column, name in zip(columns, self.names, strict=True)),
            tuple(replace(specs[field], name=name) for field, name in self.taken),
        )
        return added, found >= 0 if self.taken[-1][0] else np.isfinite(measure)

    def _alignment_notes(self, source: Raster | Features, places: Places, there: Places) -> list[Note]:
        name, notes = self.path.name, []
        if source.crs is None:
            remedy = (
                f"put {self.path.stem}.prj beside it"
                if self.path.suffix.lower() in (".shp", ".asc")
                else "set it in a GIS"
            )
            message = (
                f"{name} does not name its coordinate system, so it is taken to be the table's. If it is not, {remedy}."
            )
            notes.append(Note("no-crs", message, warning=True))
        elif places.crs is None:
            system = crs_name(source.crs) if there is places else "longitudes and latitudes"
            notes.append(Note("assumed-crs", f"To read {name}, the coordinates are taken to be {system} (--crs)."))
        elif not same_crs(places.crs, source.crs):
            message = f"{name} is in another projection, {crs_name(source.crs)}. The places were converted to read it."
            notes.append(Note("projected", message))
        if isinstance(source, Raster) and places.declared_grid is not None and there is places:
            ours, theirs = places.declared_grid.cell_size[0], source.grid.cell_size[0]
            if not np.isclose(ours, theirs, rtol=0.01):
                message = f"{name} has another resolution ({theirs:g}, not {ours:g}). It is read at each cell's centre."
                notes.append(Note("resampled", message))
        if isinstance(source, Features) and source.dimension == 0 and len(self.taken) > 1:
            message = f"Each row has the measurements of the nearest point of {name}. Its distance is not learned from."
            notes.append(Note("nearest-point", message))
        return notes


def with_layers(table: Table, paths: Sequence[Path], notes: list[Note], progress: Progress) -> Table:
    """Read layers for a table that is no dataset's, such as the first of a stack of rasters to score."""
    frame = Frame(table, guess_columns(table)) if paths else Frame(table, ())
    for path in progress.over(paths):
        added = Layer.plan(path, None, frame, progress.quiet()).columns_for(frame, frame, progress.quiet())
        frame = frame.with_columns(added)
        notes += added.notes
    return frame.table


def _open(path: Path, sheet: str | None) -> Raster | Features:
    check_is_file(path)
    if raster_driver(path):
        return Raster.open(path)
    if vector_driver(path):
        return Features.open(path, sheet)
    raise InputError(
        f"{path.name} is no GeoTIFF, ASCII grid, GeoPackage, shapefile or GeoJSON, so it cannot be a layer. To add the "
        "columns of a table, join it (--join)."
    )


def _widened(bounds: Bounds, places: Places) -> Bounds:
    """Distances can be had from outside a layer, but not from the other side of the world."""
    left, bottom, right, top = places.bounds if places.is_placed.any() else bounds
    margin = 3 * max(right - left, top - bottom, bounds[2] - bounds[0], bounds[3] - bounds[1])
    return bounds[0] - margin, bounds[1] - margin, bounds[2] + margin, bounds[3] + margin


def _no_overlap(name: str, bounds: Bounds, crs: str | None, frame: Frame, there: Places) -> InputError:
    assert frame.places is not None
    ours = there if there.is_placed.any() else frame.places
    start = (
        f"{name} does not overlap {frame.table.name}: it covers {bounds_text(bounds)}, and the table "
        f"{bounds_text(ours.bounds)}."
    )
    swapped = in_system_of(
        Places(frame.places.y, frame.places.x, frame.places.crs), Places(ours.x[:0], ours.y[:0], crs)
    )
    if frame.table.reading.georeference is None and coordinate_specs(frame.specs) and swapped.within(bounds).any():
        return InputError(f"{start} It would, with the table's x and y swapped (--x, --y).")
    if frame.places.crs is None:
        return UnknownSystemError(f"{start} Say which coordinate system the table is in (--crs EPSG:CODE).")
    if crs is None:
        return InputError(f"{start} It does not name its coordinate system. Put its .prj file beside it.")
    return InputError(f"{start} Choose a layer of the same area.")
