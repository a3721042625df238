"""From a programmer's DataFrame or array to records."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.features.parsing import LARGEST_NUMBER, parse_column
from gpu_desktop.features.records import Column, NumberColumn, Records
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.columns.text_kinds import guess_text_spec
from gpu_desktop.tables.table import TextColumn


def as_frame(data: Any) -> pd.DataFrame:
    if sparse.issparse(data):
        raise InputError("X is a sparse matrix. Pass the raw table: text columns are encoded by the engine.")
    if not isinstance(data, pd.DataFrame):
        cells = data if isinstance(data, np.ndarray) else np.asarray(data, dtype=object)
        if cells.ndim != 2:
            raise InputError(f"X has the shape {cells.shape}. Reshape your data into rows and columns.")
        data = pd.DataFrame(cells).infer_objects()
    frame = data.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError(f"X repeats the columns {listed(frame.columns[frame.columns.duplicated()])}. Rename them.")
    if not len(frame.columns):
        raise InputError(f"X has 0 feature(s) (shape={frame.shape}) while a minimum of 1 is required.")
    return frame


def frame_specs(frame: pd.DataFrame) -> tuple[ColumnSpec, ...]:
    """Number columns are numbers; all others are categories, or text where they plainly are."""
    return tuple(_spec(name, frame[name]) for name in frame.columns)


def frame_records(frame: pd.DataFrame, specs: Sequence[ColumnSpec]) -> Records:
    if absent := [spec.name for spec in specs if spec.name not in frame.columns]:
        raise InputError(f"X lacks the columns {listed(absent)}, which the engine was fitted with.")
    return Records(tuple(_column(frame[spec.name], spec) for spec in specs))


def _spec(name: str, series: pd.Series) -> ColumnSpec:
    if types.is_datetime64_any_dtype(series):
        return ColumnSpec(name, Kind.DATE)
    if isinstance(series.dtype, pd.CategoricalDtype) or types.is_bool_dtype(series):
        return ColumnSpec(name, Kind.CATEGORY)
    if types.is_numeric_dtype(series) or types.infer_dtype(series) in ("integer", "floating", "mixed-integer-float"):
        return ColumnSpec(name, Kind.NUMBER)
    return guess_text_spec(_texts(name, series))


def _texts(name: str, series: pd.Series) -> TextColumn:
    try:
        codes, distinct = pd.factorize(series)
    except TypeError as error:
        raise InputError(
            f'Column {quoted(name)} holds lists or the like. Join each into a text, as in "a;b".'
        ) from error
    # Missing cells have code -1, which picks the "" at the end.
    merged = TextColumn.from_cells(name, [*map(_text, distinct), ""])
    return TextColumn(name, merged.codes[codes], merged.texts)


def _text(value: Any) -> str:
    """pandas turns whole numbers into floats once one is missing; they must stay the same categories."""
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def _column(series: pd.Series, spec: ColumnSpec) -> Column:
    if spec.kind in (Kind.NUMBER, Kind.DATE):
        try:
            if spec.kind is Kind.DATE:
                series = (pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
            values = series.to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"Column {quoted(spec.name)} must hold a {spec.kind} in each cell: {error}.") from error
        return NumberColumn(spec.name, spec.kind, values.clip(-LARGEST_NUMBER, LARGEST_NUMBER))
    return parse_column(_texts(spec.name, series), spec)
