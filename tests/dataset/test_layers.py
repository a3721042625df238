"""Layers read at each row's place, and known positives given by theirs."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.progress import UNWATCHED
from gpu_desktop.dataset.additions import Layer
from gpu_desktop.dataset.additions.apply import add, frame_of
from gpu_desktop.dataset.additions.layer import UnknownSystemError
from gpu_desktop.dataset.labels import match_labels
from gpu_desktop.dataset.opening import dataset_of
from gpu_desktop.dataset.positives_file import read_positives
from gpu_desktop.features.prepare import prepare
from gpu_desktop.geo.places import DEGREES, parse_crs
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.read import read_table
from tests.gis_files import FINLAND, TOP, raster, vector

MERIDIAN = 500_000  # in FINLAND, exactly 27 degrees east
WEST = MERIDIAN - 200


@pytest.fixture
def grid(tmp_path):
    """Two rows of four cells of 100 m, with the meridian down the middle."""
    path = raster(tmp_path / "grid.tif", np.arange(8, dtype="f4").reshape(2, 4), corner=(WEST, TOP))
    return dataset_of([read_table(path)])


def table(folder, text, name="table.csv"):
    (folder / name).write_text(text)
    return dataset_of([read_table(folder / name)])


def layered(dataset, path):
    return add(dataset, Layer.plan(path, None, frame_of(dataset), UNWATCHED))


def cells(dataset, name):
    return dataset.table.column(name).cells().tolist()


def codes(notes):
    return {note.code for note in notes}


def zones(folder):
    return raster(folder / "zone.tif", np.array([[1, 2]], "u1"), crs=DEGREES, corner=(26, 68), cell=1)


def test_a_raster_in_another_projection_is_read_at_each_place(grid, tmp_path):
    dataset = layered(grid, zones(tmp_path))
    assert cells(dataset, "zone") == ["1", "1", "2", "2"] * 2 and codes(dataset.added_notes) == {"projected"}


def test_a_coarser_raster_that_covers_a_part_leaves_no_data_and_the_rest_empty(grid, tmp_path):
    path = raster(tmp_path / "part.tif", np.array([[-9, 5]], "i2"), corner=(WEST - 100, TOP), cell=200, nodata=-9)
    dataset = layered(grid, path)
    assert cells(dataset, "part") == ["", "5", "5", ""] * 2
    assert codes(dataset.added_notes) == {"resampled", "layer-outside"}


def test_lines_give_their_distance_in_metres_in_any_system(grid, tmp_path):
    path = vector(tmp_path / "fault.geojson", [shapely.LineString([(27, 67.5), (27, 67.7)])], DEGREES)
    distances = cells(layered(grid, path), "distance to fault (m)")
    assert np.allclose(np.array(distances, float), [150, 50, 50, 150] * 2, rtol=0.01)


def test_polygons_give_their_classes_but_not_the_codes_of_those(grid, tmp_path):
    boxes = [shapely.box(WEST + 50 * at - 5, TOP - 100, WEST + 50 * at + 45, TOP) for at in range(8)]
    fields = {"ROCK": [21, 21, 34, 34] * 2, "ROCK_": ["tuff", "tuff", "marl", "marl"] * 2, "dip": [5.5, 7.5] * 4}
    dataset = layered(grid, vector(tmp_path / "rocks.gpkg", boxes, **fields))
    assert dataset.added_names == ("ROCK_", "dip")
    assert cells(dataset, "ROCK_") == ["tuff", "marl"] * 2 + [""] * 4 and "4 rows lie" in dataset.added_notes[0].message


def test_a_survey_gives_its_measurements_but_neither_its_coordinates_nor_its_dates(grid, tmp_path):
    random = np.random.default_rng(0)
    x, y = random.uniform(WEST, WEST + 400, 200), random.uniform(TOP - 200, TOP, 200)
    fields = {
        "Cu": (x > MERIDIAN) * 10 + random.random(200),
        "Ost_kkj": x + 3e6,
        "Year": random.integers(1980, 1990, 200),
    }
    dataset = layered(grid, vector(tmp_path / "till.gpkg", shapely.points(x, y), **fields))
    assert [spec.name for spec in dataset.features] == ["grid", "Cu"] and dataset.spec("Year").role is Role.CARRIED
    assert [float(text) > 10 for text in cells(dataset, "Cu")] == [False, False, True, True] * 2


def test_the_system_is_asked_for_only_when_a_layer_needs_it(tmp_path):
    dataset = table(tmp_path, f"easting,northing,a\n{WEST},{TOP},1\n{WEST + 400},{TOP - 9},2\n")
    with pytest.raises(UnknownSystemError, match="--crs"):
        layered(dataset, zones(tmp_path))
    assert cells(layered(replace(dataset, crs=FINLAND), zones(tmp_path)), "zone") == ["1", "2"]


def test_a_layer_of_another_area_is_refused(grid, tmp_path):
    with pytest.raises(InputError, match=r"far\.tif does not overlap grid\.tif"):
        layered(grid, raster(tmp_path / "far.tif", np.ones((2, 2), "f4")))


def test_swapped_axes_and_points_at_the_origin_are_warned_of(tmp_path):
    swapped = table(tmp_path, "longitude,latitude,a\n-16.5,145.2,1\n-16.7,145.4,2\n-17.1,145.9,3\n")
    assert "swapped-axes" in codes(swapped.notes())
    dataset = table(tmp_path, "longitude,latitude,a\n145.2,-16.5,1\n145.4,-16.7,2\n0,0,3\n")
    assert codes(dataset.notes()) == {"coordinates", "at-origin"} and [spec.name for spec in dataset.features] == ["a"]


def test_places_find_their_cells_and_those_outside_or_sharing_one_are_reported(grid, tmp_path):
    points = shapely.points([WEST + 10, WEST + 20, WEST + 350, WEST - 999], [TOP - 10, TOP - 20, TOP - 150, TOP])
    path = vector(tmp_path / "finds.shp", points, name=["a", "b", "c", "far"])
    labels = match_labels(grid, read_positives(path, grid))
    assert (np.flatnonzero(labels.known).tolist(), labels.unmatched) == ([0, 7], ("far",))
    assert codes(labels.notes) == {"shared-cells", "outside-area"}


def test_longitudes_and_latitudes_find_the_cells_of_a_projected_raster(grid, tmp_path):
    (path := tmp_path / "finds.csv").write_text("name,longitude,latitude\na,26.999,67.6147\nb,27.001,67.6147\n")
    labels = match_labels(grid, read_positives(path, grid))
    assert (np.flatnonzero(labels.known) % 4).tolist() == [1, 2] and "projected" in codes(labels.notes)


def test_where_layers_describe_the_rows_each_place_becomes_a_row_of_its_own(tmp_path):
    background = table(tmp_path, "longitude,latitude\n26.1,67.1\n26.2,67.5\n27.9,67.9\n")
    dataset = layered(background, zones(tmp_path))
    (path := tmp_path / "finds.csv").write_text("longitude,latitude\n27.5,67.2\n26.6,67.3\n")
    prepared = prepare(replace(dataset, positives=read_positives(path, dataset)))
    assert prepared.table.column("zone").cells(np.flatnonzero(prepared.training.known)).tolist() == ["2", "1"]


def test_a_shapefiles_spelling_of_the_same_system_is_no_other_projection(grid, tmp_path):
    esri = parse_crs(FINLAND).to_wkt(version="WKT1_ESRI").replace("ETRS_1989", "EUREF_FIN")
    path = vector(tmp_path / "lake.shp", [shapely.box(WEST, TOP - 200, MERIDIAN, TOP)], name=["a"])
    path.with_suffix(".prj").write_text(esri)
    dataset = layered(grid, path)
    assert cells(dataset, "in lake") == ["1", "1", "0", "0"] * 2 and not dataset.added_notes
