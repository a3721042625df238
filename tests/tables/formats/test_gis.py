import json

import numpy as np
import pytest
import shapely

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.formats import raster as raster_format
from gpu_desktop.tables.formats.gis_columns import number_column
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.read import read_table
from tests.gis_files import raster, vector

CELLS = np.array([[1.125, -9999, 3.5], [4.25, 5.001, -9999]], dtype=np.float32)
POINTS = shapely.points([[400_010, 7_499_990], [400_250.5, 7_499_850]])


def cells(table):
    return {column.name: column.cells().tolist() for column in table.columns}


@pytest.mark.parametrize(("name", "driver"), [("depth.tif", "GTiff"), ("depth.asc", "AAIGrid")])
def test_a_raster_has_a_row_for_each_cell_with_data(tmp_path, name, driver):
    table = read_table(raster(tmp_path / name, CELLS, nodata=-9999, driver=driver))
    assert cells(table) == {
        "x": ["400050", "400250", "400050", "400150"],
        "y": ["7499950", "7499950", "7499850", "7499850"],
        "depth": ["1.125", "3.5", "4.25", "5.001"],
    }
    assert [(spec.kind, spec.question) for spec in guess_columns(table)] == [(Kind.NUMBER, None)] * 3
    assert "TM35FIN" in table.reading.georeference.crs


def test_bands_are_columns_and_no_data_in_one_is_a_missing_cell(tmp_path):
    second = np.array([[7, 8, -3.4e38], [np.nan, 9, -9999]], dtype=np.float32)
    table = read_table(raster(tmp_path / "stack.tif", CELLS, second, nodata=-9999, names=["copper"]))
    assert (cells(table)["copper"], cells(table)["stack 2"]) == (
        ["1.125", "", "3.5", "4.25", "5.001"],
        ["7", "8", "", "", "9"],
    )


@pytest.mark.parametrize(("middle", "spread"), [(0, 1), (52_000, 30)])
def test_millions_of_distinct_values_are_rounded_finely_and_with_a_note(middle, spread):
    values, notes = np.random.default_rng(0).normal(middle, spread, 600_000), []
    column = number_column("field", values, notes)
    assert len(column.texts) < 400_000 and "rounded" in notes[0].message
    assert np.abs(column.texts.astype(float)[column.codes] - values).max() < spread / 5000


@pytest.mark.parametrize("name", ["sites.gpkg", "sites.shp", "sites.geojson"])
def test_features_come_with_their_fields_and_places(tmp_path, name):
    table = read_table(vector(tmp_path / name, POINTS, name=["Kätkä", "007"], grade=[1.234, np.nan]))
    assert cells(table) == {
        "name": ["Kätkä", "007"],
        "grade": ["1.234", ""],
        "x": ["400010", "400250.5"],
        "y": ["7499990", "7499850"],
    }
    assert table.reading.notes == ()


def test_a_geopackage_of_several_layers_says_which_it_read(tmp_path):
    vector(tmp_path / "all.gpkg", POINTS, layer="wells", depth=[1, 2])
    path = vector(tmp_path / "all.gpkg", [shapely.box(0, 0, 2, 2)], layer="claims", owner=["A"])
    assert '"claims"' in read_table(path).reading.warnings[0].message
    claims = cells(read_table(path, ReadOptions(sheet="claims")))
    assert (claims["x"], shapely.from_wkt(claims["geometry"][0]).area) == (["1"], 4)


def test_a_shapefile_without_its_parts_is_named(tmp_path):
    path = vector(tmp_path / "sites.shp", POINTS, grade=[1, 2])
    path.with_suffix(".prj").unlink()
    assert "sites.prj" in read_table(path).reading.warnings[0].message
    path.with_suffix(".dbf").unlink()
    with pytest.raises(InputError, match=r"lacks sites\.dbf"):
        read_table(path)


def test_rasters_that_cannot_be_tables_are_refused(tmp_path, monkeypatch):
    whole = raster(tmp_path / "whole.tif", np.random.default_rng(0).random((90, 90))).read_bytes()
    (tmp_path / "cut.tif").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_table(tmp_path / "cut.tif")
    monkeypatch.setattr(raster_format, "MOST_CELLS", 1000)
    with pytest.raises(InputError, match="90 by 90 cells"):
        read_table(tmp_path / "whole.tif")


def test_a_file_that_points_elsewhere_is_not_followed(tmp_path):
    crs = {"type": "link", "properties": {"href": str(tmp_path / "other.prj")}}
    (tmp_path / "linked.geojson").write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": []}))
    with pytest.raises(InputError, match="as a link"):
        read_table(tmp_path / "linked.geojson")
    source = f"<SimpleSource><SourceFilename>{raster(tmp_path / 'real.tif', CELLS)}</SourceFilename></SimpleSource>"
    virtual = f'<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand>{source}</VRTRasterBand></VRTDataset>'
    (tmp_path / "virtual.tif").write_text(virtual)
    with pytest.raises(InputError):
        read_table(tmp_path / "virtual.tif")
