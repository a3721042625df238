import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import shapely

from gpu_desktop.base.errors import InputError
from gpu_desktop.export.gis import MOST_FEATURES, check_gis_target, write_grid, write_layer
from gpu_desktop.export.gis_targets import write_targets
from gpu_desktop.export.output import NumberOutput, TextOutput
from gpu_desktop.geo.georeference import Georeference
from gpu_desktop.geo.places import Places
from gpu_desktop.geo.vectors import write_features
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.options import Reading
from gpu_desktop.tables.table import Table, TextColumn
from tests.gis_files import CELL, FINLAND, LEFT, TOP
from tests.scenes import HEIGHT, HIGH_PEAK, LOW_PEAK, WIDTH, two_hills


def read_layer(path):
    about, _, shapes, fields = pyogrio.raw.read(path)
    return about["crs"], shapely.from_wkb(shapes), dict(zip(about["fields"], fields, strict=True))


def users(name, cells, kind=Kind.CATEGORY, role=Role.CARRIED):
    return TextOutput(name, TextColumn.from_cells(name, cells), spec=ColumnSpec(name, kind, role, decimal="."))


def test_a_raster_has_the_best_score_of_each_cell_in_any_order_of_rows(tmp_path):
    scene = two_hills()
    rows = np.append(np.random.default_rng(0).permutation(np.arange(1, WIDTH * HEIGHT)), HIGH_PEAK)
    scores = np.append(scene.scores[rows[:-1]], -99)
    write_grid(tmp_path / "map.tif", scene.places.take(rows), {"score": scores, "other": -scores})
    with rasterio.open(tmp_path / "map.tif") as file:
        assert (file.crs, file.transform) == (FINLAND, rasterio.Affine(CELL, 0, LEFT, 0, -CELL, TOP))
        assert file.descriptions == ("score", "other")
        first, second = file.read(masked=True).reshape(2, -1)
    assert first.mask.tolist() == [True] + [False] * (len(first) - 1)
    assert np.allclose(first[1:], scene.scores[1:]) and np.allclose(second[1:], -scene.scores[1:])


@pytest.mark.parametrize("suffix", [".gpkg", ".geojson"])
def test_a_layer_keeps_shapes_numbers_and_ids(tmp_path, suffix):
    square = "POLYGON ((0 0, 1 0, 1 1, 0 0))"
    cells = {"id": ["007", "8", "9"], "Score": ["1.5", "", "2"], "geometry": [square, "", ""]}
    columns = [
        NumberOutput("score", np.array([0.3, 0.2, 0.1])),
        users("id", cells["id"], Kind.NUMBER, Role.ID),
        users("Score", cells["Score"], Kind.NUMBER),
        users("geometry", cells["geometry"]),
    ]
    places = Places(np.array([0.7, LEFT, np.nan]), np.array([0.2, TOP, np.nan]), FINLAND)
    table = Table("", (), reading=Reading(georeference=Georeference("x", "y", FINLAND, shape="geometry")))
    write_layer(target := tmp_path / f"list{suffix}", columns, places, table)
    crs, shapes, fields = read_layer(target)
    assert (crs, shapes.tolist()) == (FINLAND, [shapely.from_wkt(square), shapely.Point(LEFT, TOP), None])
    assert list(fields) == ["score", "id", "Score (2)"]
    assert (fields["score"].tolist(), fields["id"].tolist()) == ([0.3, 0.2, 0.1], cells["id"])
    assert np.array_equal(fields["Score (2)"], [1.5, np.nan, 2], equal_nan=True)


def test_polygons_of_one_part_and_of_several_make_one_kind_of_layer(tmp_path):
    shapes = np.array([shapely.box(0, 0, 1, 1), shapely.multipolygons([shapely.box(2, 2, 3, 3)])])
    write_features(tmp_path / "a.gpkg", "GPKG", "a", shapes, {}, FINLAND)
    assert pyogrio.read_info(tmp_path / "a.gpkg")["geometry_type"] == "MultiPolygon"


def test_what_cannot_be_written_is_refused_and_a_missing_system_is_warned_of(tmp_path):
    scattered = two_hills(0.3).places
    for name, places, count, words in (
        ("a.gpkg", None, 1, "no places"),
        ("a.tif", scattered, 1, "scattered"),
        ("a.geojson", scattered, MOST_FEATURES + 1, "--top"),
    ):
        with pytest.raises(InputError, match=words):
            check_gis_target(tmp_path / name, places, count)
    assert not check_gis_target(tmp_path / "a.gpkg", scattered, 1)
    assert "no coordinate system" in check_gis_target(tmp_path / "a.gpkg", replace(scattered, crs=None), 1)


def test_targets_are_outlines_of_their_cells_or_else_their_points(tmp_path):
    scene = two_hills()
    write_targets(tmp_path / "targets.gpkg", scene)
    crs, shapes, fields = read_layer(tmp_path / "targets.gpkg")
    assert crs == FINLAND and shapely.is_valid(shapes).all()
    assert shapely.area(shapes) / 1e6 == pytest.approx(fields["area_km2"])
    assert shapely.contains_xy(shapes, fields["x"], fields["y"]).all()
    write_targets(tmp_path / "targets.geojson", two_hills(0.3))
    features = json.loads((tmp_path / "targets.geojson").read_text())["features"]
    assert [len(each["geometry"]["coordinates"]) for each in features] == fields["rows"].tolist()
    write_targets(tmp_path / "targets.csv", scene)
    assert pd.read_csv(tmp_path / "targets.csv").best_row.tolist() == [f"Row {HIGH_PEAK + 1}", f"Row {LOW_PEAK + 1:,}"]
