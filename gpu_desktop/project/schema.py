"""A study as JSON values and back.

The stored fields are those of `Study` and the dataclasses inside it, checked against their annotations on the way in.
So renaming or removing such a field changes the format: raise `file.FORMAT` and translate the old JSON before it gets
here. A new field needs only a default.
"""

import operator
from functools import partial
from pathlib import Path
from typing import Any, get_origin

import numpy as np
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
from cattrs.strategies import configure_tagged_union, configure_union_passthrough
from numpy.typing import NDArray

from gpu_desktop.analysis.study import Study
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.project.archive import Archive
from gpu_desktop.tables.labels import ColumnValues, IdList, LabelSource, WholeRows
from gpu_desktop.tables.table import Table

_SOURCE_TAGS = {ColumnValues: "column-values", IdList: "id-list", WholeRows: "whole-rows"}


def study_to_plain(study: Study, archive: Archive) -> dict[str, Any]:
    """Tables are listed once and named by their position, as a task and its results share them."""
    converter = Converter()
    tables: list[Table] = []

    def table_number(table: Table) -> int:
        if table not in tables:
            tables.append(table)
        return tables.index(table)

    converter.register_unstructure_hook_func(_is_array, archive.store)
    converter.register_unstructure_hook(Path, Path.as_posix)
    for plain_type in (bool, int, float):  # numpy's scalars pass for these, but JSON refuses them
        converter.register_unstructure_hook_func(partial(operator.is_, plain_type), plain_type)
    converter.register_unstructure_hook(Table, table_number)
    _add_unions(converter)
    plain = converter.unstructure(study)
    table_to_plain = make_dict_unstructure_fn(Table, converter)
    return {"study": plain, "tables": [table_to_plain(table) for table in tables]}


def study_from_plain(plain: dict[str, Any], archive: Archive) -> Study:
    # Without detailed validation, a cancel passes through as itself.
    converter = Converter(detailed_validation=False)
    converter.register_structure_hook_func(_is_array, lambda name, _: archive.fetch(name))
    table_from_plain = make_dict_structure_fn(Table, converter)
    tables = [table_from_plain(table, Table) for table in plain["tables"]]
    converter.register_structure_hook(Table, lambda number, _: tables[number])
    _add_unions(converter)
    return converter.structure(plain["study"], Study)


def _add_unions(converter: Converter) -> None:
    configure_union_passthrough(SettingValue, converter)
    configure_tagged_union(LabelSource, converter, tag_generator=_SOURCE_TAGS.__getitem__, tag_name="source")
    converter.register_unstructure_hook(
        LabelSource | None, lambda source: source and converter.unstructure(source, LabelSource)
    )
    converter.register_structure_hook(
        LabelSource | None,
        lambda plain, _: plain and converter.structure(plain, LabelSource),  # type: ignore[arg-type]
    )


def _is_array(hint: Any) -> bool:
    return (get_origin(hint) or hint) in (np.ndarray, NDArray)
