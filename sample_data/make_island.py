"""Writes synthetic_island.csv. The island, its conditions and its orchid are all made up."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import distance_transform_edt, gaussian_filter
from scipy.special import expit

SHAPE, CELL = (96, 128), 0.005  # degrees
random = np.random.default_rng(4)
down, across = np.indices(SHAPE)


def field(smoothness):
    values = gaussian_filter(random.normal(size=SHAPE), smoothness)
    return (values - values.mean()) / values.std()


def bump(row, column, width):
    return np.exp(-((down - row) ** 2 + (across - column) ** 2) / (2 * width**2))


dome = 1 - ((down - 48) / 41) ** 2 - ((across - 64) / 57) ** 2
elevation = 700 * dome + 150 * field(7) + 45 * field(2.5) + 900 * bump(30, 88, 3.5)
land = (elevation > 0) & (dome > -0.3)
rainfall = 1500 - 6 * (across - 64) + 0.3 * elevation + 260 * field(6)
slope = np.degrees(np.arctan(np.hypot(*np.gradient(elevation)) / 280))
to_stream = 0.55 * distance_transform_edt(np.abs(field(7)) > 0.07)
soil = np.array(["sand", "loam", "limestone"])[np.digitize(field(5), (-0.6, 0.5))]

suits = 1.6 * (soil == "limestone") + (rainfall - 1600) / 260 - ((elevation - 480) / 190) ** 2 - 0.8 * to_stream
grows = land & (random.random(SHAPE) < expit(1.5 * suits - 2.2))
surveyed = gaussian_filter(random.normal(size=SHAPE), 4) > 0
seen = grows & surveyed & (random.random(SHAPE) < 0.45)

columns = {
    "longitude": (-25.32 + CELL * (across + 0.5)).round(4),  # open sea
    "latitude": (-20 - CELL * (down + 0.5)).round(4),
    "elevation (m)": elevation.round().astype(int),
    "rainfall (mm)": rainfall.round().astype(int),
    "slope (degrees)": slope.round(1),
    "to a stream (km)": to_stream.round(1),
    "soil": soil,
    "known find": np.where(seen, "orchid", ""),
    "true find": np.where(grows, "orchid", "none"),
}
table = pd.DataFrame({name: values[land] for name, values in columns.items()})
table.insert(0, "cell", [f"C{number:04}" for number in range(1, len(table) + 1)])
table.to_csv(Path(__file__).with_name("synthetic_island.csv"), index=False, lineterminator="\n")
print(f"{len(table):,} cells, {seen.sum()} known, {(grows & ~seen).sum()} hidden")
