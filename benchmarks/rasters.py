"""Ten synthetic raster layers and a file of finds, to a GeoTIFF: time and peak memory, at two sizes.

python -m benchmarks.rasters [--cells N] [--method NAME] [--folder DIR]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from scipy.ndimage import gaussian_filter, zoom
from scipy.special import expit

from gpu_desktop.validation.measures import auc

LAYERS, FINDS, WIDTH = 10, 300, 100_000  # the area is so many metres wide at any resolution


def make(folder, cells):
    """Write smooth fields with noise, so that nearly every value differs. Return the cells where the thing occurs."""
    random, side = np.random.default_rng(0), round(cells**0.5)
    coarse = [gaussian_filter(random.normal(size=(200, 200)), 2 + at) for at in range(LAYERS)]
    transform = rasterio.Affine(WIDTH / side, 0, 400_000, 0, -WIDTH / side, 7_500_000)
    profile = {"width": side, "height": side, "count": 1, "dtype": "float32", "crs": "EPSG:3067"}
    fields = []
    for at, field in enumerate(coarse):
        field = zoom(field / field.std(), side / 200, order=1) + random.normal(0, 0.1, (side, side))
        with rasterio.open(folder / f"layer{at}.tif", "w", transform=transform, **profile) as file:
            file.write(field.astype(np.float32), 1)
        fields += [field.ravel()] * (at < 3)
    occurs = random.random(side * side) < expit(2 * fields[0] - 2 * fields[1] ** 2 + fields[2] - 3)
    rows, columns = np.divmod(random.choice(np.flatnonzero(occurs), FINDS, replace=False), side)
    places = np.column_stack(transform * (columns + 0.5, rows + 0.5))
    np.savetxt(folder / "finds.csv", places, "%.1f", ",", header="easting,northing", comments="")
    return occurs


def measure(folder, cells, method):
    folder.mkdir(parents=True, exist_ok=True)
    occurs = make(folder, cells)
    files = [*sorted(folder.glob("layer*.tif")), "--positives", folder / "finds.csv", "--out", folder / "scores.tif"]
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "gpu_desktop", "rank", *files, "--method", method],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    if status:
        sys.exit(f"This failed: {' '.join(map(str, process.args))}")
    with rasterio.open(folder / "scores.tif") as file:
        scores = file.read(1).ravel()
    figures = f"{wall:.0f} s, {cpu:.0f} s of CPU, peak {usage.ru_maxrss * 1024 / 1e9:.2f} GB"
    print(f"{len(occurs):>10,} cells: {figures}, AUC {auc(scores[occurs], scores[~occurs]):.3f}", flush=True)
    return wall, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=5_000_000)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--folder", type=Path, help="keep the files here")
    flags = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = flags.folder or Path(scratch)
        small, large = (measure(folder / str(cells), cells, flags.method) for cells in (flags.cells // 10, flags.cells))
    print(f"Ten times the cells take {large[0] / small[0]:.1f} times as long, {large[1] / small[1]:.1f} in CPU time.")


if __name__ == "__main__":
    main()
