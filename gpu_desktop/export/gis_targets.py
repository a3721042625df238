"""The list of targets, as a table or as shapes for a GIS."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.mapping.scene import Scene
from gpu_desktop.analysis.mapping.target_facts import target_facts
from gpu_desktop.base.errors import InputError
from gpu_desktop.export.gis import is_gis, write_shapes
from gpu_desktop.export.output import NumberOutput, Output, TextOutput
from gpu_desktop.export.ranked import write_table
from gpu_desktop.tables.table import TextColumn

TARGET_FORMATS = {".gpkg": "GeoPackage", ".geojson": "GeoJSON", ".xlsx": "Excel workbook", ".csv": "CSV file"}


def check_targets_file(target: Path, has_places: bool) -> None:
    if not has_places:
        raise InputError("Targets are rows near each other, and these have no places. Name them with --x and --y.")
    if target.suffix.lower() not in TARGET_FORMATS:
        raise InputError(f"Cannot write targets as {target.name}. End the name in {', '.join(TARGET_FORMATS)}.")


def write_targets(target: Path, scene: Scene | None, inputs: Iterable[Path | None] = ()) -> None:
    check_targets_file(target, scene is not None)
    assert scene is not None
    facts = {name: values.round(6) for name, values in target_facts(scene).items()}
    names = np.array([scene.name(row) for row in scene.targets.best.tolist()], dtype=object)
    if is_gis(target):
        write_shapes(target, _outlines(scene), {**facts, "best_row": names}, scene.places, inputs)
    else:
        columns: list[Output] = [NumberOutput(name, values) for name, values in facts.items()]
        columns.append(TextOutput("best_row", TextColumn.from_cells("", names)))
        write_table(target, columns, inputs=inputs, title="Targets")


def _outlines(scene: Scene) -> np.ndarray:
    """A target's cells merged into polygons, or off a grid its points."""
    import shapely

    places, grid, members = scene.places, scene.places.grid, scene.targets.members()
    if grid is None:
        return np.array([shapely.multipoints(np.column_stack([places.x[rows], places.y[rows]])) for rows in members])
    outlines = []
    for rows in members:
        down, across = np.divmod(np.unique(grid.cells(places.x[rows], places.y[rows])), grid.width)
        merged = shapely.union_all(shapely.box(across, down, across + 1, down + 1))  # whole numbers meet exactly
        outlines.append(shapely.multipolygons(shapely.get_parts(merged.simplify(0))))
    return shapely.transform(np.array(outlines), lambda corners: np.column_stack(grid.points(*corners.T)))
