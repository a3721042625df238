"""The values of rasters and vector files as columns of cells."""

from collections.abc import Sequence

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.geo.rasters import Band, Raster
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import TextColumn, code_type

# A table holds each distinct number once, as text. Millions of them would fill the memory and add nothing.
_MOST_DISTINCT = 200_000
_LEVELS = 50_000


def number_column(name: str, values: np.ndarray, notes: list[Note] | None = None) -> TextColumn:
    """Spell numbers as briefly as their type allows. Given `notes`, a vast column may be rounded, and says so there."""
    import pandas as pd

    if (
        notes is not None
        and len(values) > _MOST_DISTINCT
        and len(pd.unique(values[: 5 * _MOST_DISTINCT])) > _MOST_DISTINCT
    ):
        values = _rounded(values)
        message = f"The values of a very large raster are rounded, by at most 1/{_LEVELS:,} of their spread or size."
        notes.append(Note("rounded", message))
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    texts = ["" if text == "nan" else text.removesuffix(".0") for text in (distinct + 0).astype(str).tolist()]
    return TextColumn(name, codes.astype(code_type(len(texts))), np.array(texts, dtype=object))


def _rounded(values: np.ndarray) -> np.ndarray:
    """Round in steps that are fine near the median, and grow with the distance from it."""
    low, middle, high = np.nanquantile(values[:: len(values) // 50_000], [0.05, 0.5, 0.95])
    reach = np.maximum(np.abs(values - middle), (high - low) or 1e-30, dtype=np.float64)
    steps = 10.0 ** np.floor(np.log10(2 * reach / _LEVELS))
    return (np.round(values / steps) * steps).astype(
        np.float32 if np.abs(middle) < 100 * (high - low) else values.dtype
    )


def field_column(name: str, values: np.ndarray) -> TextColumn:
    if values.dtype.kind in "iuf":
        return number_column(name, values)
    return TextColumn.from_cells(name, ("" if value is None else str(value) for value in values))


def band_columns(
    raster: Raster, names: Sequence[str], cells: Ints, notes: list[Note], progress: Progress
) -> list[TextColumn]:
    bands = progress.over(list(zip(names, raster.bands, strict=True)))
    return [number_column(name, raster.read(band, progress.quiet(), cells), notes) for name, band in bands]


def band_spec(name: str, band: Band) -> ColumnSpec:
    return ColumnSpec(name, Kind.CATEGORY) if band.is_classes else ColumnSpec(name, Kind.NUMBER, decimal=".")
