"""A study as JSON values and back, under the names of the schema and checked against its annotations."""

import operator
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_origin

import numpy as np
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.strategies import configure_tagged_union, configure_union_passthrough
from numpy.typing import NDArray

from gpu_desktop.analysis.study import Study
from gpu_desktop.dataset.additions import Addition
from gpu_desktop.dataset.sources import LabelSource
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.project.archive import Archive
from gpu_desktop.project.migration import study_from_format_1
from gpu_desktop.project.schema import FIELDS
from gpu_desktop.project.schema.dataset import ADDITION_TAGS, SOURCE_TAGS
from gpu_desktop.review.log import MissingRecord, Record
from gpu_desktop.tables.table import Table


def schema_converter() -> Converter:
    converter = Converter(detailed_validation=False)  # so that a cancel passes through as itself
    converter.register_unstructure_hook_factory(
        is_dataclass, lambda cls: make_dict_unstructure_fn(cls, converter, **_stored_names(cls))
    )
    converter.register_structure_hook_factory(
        is_dataclass, lambda cls: make_dict_structure_fn(cls, converter, **_stored_names(cls))
    )
    converter.register_unstructure_hook(Path, Path.as_posix)
    for plain_type in (bool, int, float):  # numpy's scalars pass for these, but JSON refuses them
        converter.register_unstructure_hook_func(partial(operator.is_, plain_type), plain_type)
    converter.register_structure_hook(
        Record, lambda plain, _: plain if isinstance(plain, int) else converter.structure(plain, MissingRecord)
    )
    return converter


def study_to_plain(study: Study, archive: Archive) -> dict[str, Any]:
    """Tables are listed once and named by their position, as a dataset and its results share them."""
    converter = schema_converter()
    tables: list[Table] = []

    def table_number(table: Table) -> int:
        if table not in tables:
            tables.append(table)
        return tables.index(table)

    converter.register_unstructure_hook_func(_is_array, archive.store)
    table_to_plain = converter.get_unstructure_hook(Table)
    converter.register_unstructure_hook(Table, table_number)
    _add_unions(converter)
    return {"study": converter.unstructure(study), "tables": [table_to_plain(table) for table in tables]}


def study_from_plain(plain: dict[str, Any], archive: Archive) -> Study:
    converter = schema_converter()
    converter.register_structure_hook_func(_is_array, lambda name, _: archive.fetch(name))
    tables = converter.structure(plain["tables"], list[Table])
    if plain["format"] == 1:
        study_from_format_1(plain["study"], tables, archive)
    converter.register_structure_hook(Table, lambda number, _: tables[number])
    _add_unions(converter)
    return converter.structure(plain["study"], Study)


def _stored_names(cls: type) -> dict[str, Any]:
    names = {entry.rpartition(":")[2]: entry.partition(":")[0] for entry in FIELDS.get(cls, "").split()}
    if differing := names.keys() ^ {field.name for field in fields(cls)}:
        raise AssertionError(f"{cls.__name__} and project/schema disagree on {sorted(differing)}")
    return {attribute: override(rename=name) for attribute, name in names.items()}


def _add_unions(converter: Converter) -> None:
    configure_union_passthrough(SettingValue, converter)
    configure_tagged_union(Addition, converter, tag_generator=ADDITION_TAGS.__getitem__, tag_name="addition")
    configure_tagged_union(LabelSource, converter, tag_generator=SOURCE_TAGS.__getitem__, tag_name="source")
    converter.register_unstructure_hook(
        LabelSource | None, lambda source: source and converter.unstructure(source, LabelSource)
    )
    converter.register_structure_hook(
        LabelSource | None,
        lambda plain, _: plain and converter.structure(plain, LabelSource),  # type: ignore[arg-type]
    )


def _is_array(hint: Any) -> bool:
    return (get_origin(hint) or hint) in (np.ndarray, NDArray)
