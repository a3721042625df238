"""Synthetic references and GIS files, written for the self-test to read."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpu_desktop.geo.georeference import Grid
from gpu_desktop.geo.places import DEGREES
from gpu_desktop.geo.rasters import write_raster
from gpu_desktop.geo.vectors import write_features

_PAPERS, _ON_TOPIC = 90, 24
KNOWN_DOIS = [f"10.5555/synthetic.{number}" for number in range(12)]

SYSTEM = "EPSG:3067"
MERIDIAN = 500_000  # in that system, exactly 27 degrees east
GRID = Grid(40, 30, (100.0, 0.0, MERIDIAN - 2000.0, 0.0, -100.0, 7_500_000.0))


@dataclass(frozen=True)
class MapFiles:
    height: Path  # on GRID
    zone: Path  # in degrees: 1 west of the meridian, and 2 east of it
    others: tuple[Path, ...]  # a layer of each other format
    finds: Path


def write_references(folder: Path) -> tuple[Path, Path]:
    folder.mkdir(exist_ok=True)
    random, ris, nbib = np.random.default_rng(0), [], []
    usual = ["soil", "river", "yield", "canopy", "drought", "survey", "forest", "pasture", "carbon", "sediment"]
    for number in range(_PAPERS):
        words = usual + ["beetle", "pollen", "orchid"] * (number < _ON_TOPIC)
        title, abstract = (" ".join(random.choice(words, count)) for count in (8, 40))
        texts = f"TI  - Synthetic {title}\nAB  - {abstract}\n"
        ris.append(f"TY  - JOUR\n{texts}DO  - 10.5555/synthetic.{number}\nER  - \n")
        nbib.append(f"PMID- {number + 1}\n{texts}")
    paths = folder / "synthetic.ris", folder / "synthetic.nbib"
    for path, records in zip(paths, (ris, nbib), strict=True):
        path.write_text("\n".join(records), encoding="utf-8")
    return paths


def write_maps(folder: Path) -> MapFiles:
    import pyogrio
    import shapely

    folder.mkdir(exist_ok=True)
    height, zone, slope, rock, stream, finds = (
        folder / f"synthetic_{name}"
        for name in ("height.tif", "zone.tif", "slope.asc", "rock.gpkg", "stream.geojson", "finds.shp")
    )
    random, cells = np.random.default_rng(0), np.arange(GRID.width * GRID.height)
    x, y = GRID.points(cells % GRID.width + 0.5, cells // GRID.width + 0.5)
    heights = (np.sin(x / 200) + np.sin(y / 200)).round(2)
    write_raster(height, GRID, SYSTEM, cells, {"height": heights})
    write_raster(zone, Grid(2, 1, (1, 0, 26, 0, -2, 69)), DEGREES, cells[:2], {"zone": np.array([1.0, 2.0])})
    left, bottom, right, top = GRID.bounds
    slopes = "\n".join(" ".join(map(str, line)) for line in random.integers(30, size=(3, 4)))
    slope.write_text(f"ncols 4\nnrows 3\nxllcorner {left}\nyllcorner {bottom}\ncellsize 1000\n{slopes}\n", "ascii")
    halves = shapely.box(left, [bottom, top - 1500], right, [top - 1500, top])
    write_features(rock, "GPKG", "rock", halves, {"rock": np.array(["granite", "schist"], dtype=object)}, SYSTEM)
    write_features(stream, "GeoJSON", "stream", shapely.linestrings([[(26.9, 67.5), (27.1, 67.7)]]), {}, DEGREES)
    found = random.choice(np.flatnonzero(heights > 1), 30, replace=False)
    points = shapely.to_wkb(shapely.points(x[found], y[found]))
    pyogrio.raw.write(str(finds), points, [found], ["number"], geometry_type="Point", crs=SYSTEM)
    return MapFiles(height, zone, (slope, rock, stream), finds)
