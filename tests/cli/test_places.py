"""From GIS files and records to a map's files, through the command line."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely

from gpu_desktop.project.file import load_project
from tests.cli.running import read, run
from tests.gis_files import CELL, FINLAND, LEFT, TOP, raster, vector

SHAPE = 30, 40
DOWN, ACROSS = np.indices(SHAPE)
HEIGHT = (np.sin(ACROSS / 2) + np.sin(DOWN / 2)).round(2).astype("f4")
X, Y = LEFT + CELL * (ACROSS + 0.5), TOP - CELL * (DOWN + 0.5)
RANK = "rank height.tif rain.tif --positives finds.shp --method pnb --summary s.json"


@pytest.fixture(autouse=True)
def found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    raster("height.tif", HEIGHT)
    raster("rain.tif", random.integers(9, size=SHAPE).astype("f4"))
    found = (HEIGHT > 1) & (random.random(SHAPE) < 0.2)
    vector("finds.shp", shapely.points(X[found], Y[found]), dip=np.resize([0, 0, 225, 270], found.sum()))
    return found


def summary():
    return json.loads(Path("s.json").read_text(encoding="utf-8"))


def test_rasters_and_points_give_a_geotiff_on_their_grid_and_targets(found):
    assert run(f"{RANK} --out map.tif --targets targets.csv") == 0
    with rasterio.open("map.tif") as ours, rasterio.open("height.tif") as theirs:
        assert (ours.crs, ours.transform, ours.shape) == (theirs.crs, theirs.transform, theirs.shape)
        scores, chances = ours.read(1), ours.read(2)
    assert scores[HEIGHT > 1].mean() > np.quantile(scores, 0.75) and ((chances == 1) == found).all()
    assert (summary()["held_out"]["scheme"], list(summary()["features"])) == ("space", ["height", "rain"])
    assert any(" km wide" in note for note in summary()["notes"])
    assert "mixed-positives" not in [each["code"] for each in summary()["warnings"]]
    targets = pd.read_csv("targets.csv")
    assert 3 < len(targets) < 30 and targets.rows.sum() == 100


def test_a_stack_of_other_rasters_is_scored_in_place_of_the_first(tmp_path):
    assert run(f"{RANK} --kind rain=category --out out.csv --save p.gpuproj") == 0
    assert summary()["features"]["rain"] == "category"
    (later := tmp_path / "later").mkdir()
    raster(later / "height.tif", HEIGHT[::-1])
    raster(later / "rain.tif", np.full(SHAPE, 77, "f4"))
    assert run("score p.gpuproj later/height.tif later/rain.tif --out later.tif") == 0
    with rasterio.open("later.tif") as file:
        assert file.read(1)[HEIGHT[::-1] > 1].mean() > np.quantile(file.read(1), 0.75)
        assert file.read(3).all()  # that much rain was never seen


def test_targets_need_places(frame, capsys):
    assert run("rank t.csv --label known --positive yes --out out.csv --targets t.gpkg") == 2
    assert "--x and --y" in capsys.readouterr().err


def write_species():
    """Whole numbers, as climate grids have them, so that records share some cells with unrelated places."""
    random = np.random.default_rng(0)

    def places(count):
        cells = {f"c{at}": random.integers(size, size=count) for at, size in enumerate((3, 40, 90, 300, 2500))}
        return pd.DataFrame({"x": random.uniform(3e5, 4e5, count), "y": random.uniform(7e6, 7.1e6, count), **cells})

    places(3000).round().to_csv("background.csv", index=False)
    places(600).round().assign(species=np.resize([f"sp{at}" for at in range(15)], 600)).to_csv("po.csv", index=False)


def test_records_that_share_a_few_cells_with_the_background_stay_their_own():
    write_species()
    assert run("rank background.csv --positives po.csv --method pnb --out out.csv --summary s.json") == 0
    assert (summary()["known"], summary()["unlabeled"], len(read())) == (600, 3000, 3000)
    warnings = {each["code"]: each["message"] for each in summary()["warnings"]}
    assert '"species" has 15 different values' in warnings["mixed-positives"] and "unsure-rows" not in warnings


def test_one_species_of_several_brings_the_offer_of_where_people_looked():
    write_species()
    rank = "rank background.csv --positives po.csv --where species=sp3 --method pnb --out out.csv --summary s.json"
    assert run(rank) == 0
    assert any("560 other rows" in note for note in summary()["notes"])
    assert run(f"{rank} --searched po.csv --crs {FINLAND} --save p.gpuproj") == 0
    assert not any("other rows" in note for note in summary()["notes"])
    assert len(load_project(Path("p.gpuproj")).dataset.searched.table) == 600
