"""Finding a model's columns in another table, and reading them as they were learned."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.base.errors import InputError, listed
from gpu_desktop.features.parsing import parse_column
from gpu_desktop.tables.columns.guess import guess_columns, with_kind
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.table import Table, TextColumn

# The user's corrections to how the model's columns are read in the new table.
Adjust = Callable[[Table, Sequence[ColumnSpec]], Sequence[ColumnSpec]]


def matching_specs(ranking: Ranking, table: Table, options: ReadOptions, adjust: Adjust | None) -> list[ColumnSpec]:
    found = {name: table.find(name) for name in ranking.features}
    if absent := [name for name, match in found.items() if match is None]:
        raise InputError(
            f"{table.name} lacks columns that the model needs: {listed(absent, 20)}. Add or rename them; "
            "their order does not matter."
        )
    learned = [replace(ranking.dataset.spec(name), name=table.column(name).name) for name in found]
    specs = learned if adjust is None else adjust(table, learned)
    if changed := [spec.name for spec, before in zip(specs, learned, strict=True) if spec.kind is not before.kind]:
        raise InputError(f"The model was fitted with another kind for {listed(changed)}. Leave its kind as it is.")
    return [_spec_for(table.column(spec.name), spec, options) for spec in specs]


def _spec_for(cells: TextColumn, spec: ColumnSpec, options: ReadOptions) -> ColumnSpec:
    """Read a column as the project's table was read, unless its cells plainly spell numbers or dates another way."""
    if spec.kind not in (Kind.NUMBER, Kind.DATE):
        return spec
    try:
        parse_column(cells, spec)
    except InputError:
        guessed = with_kind(cells, spec, spec.kind, options)
        if guessed.unit != spec.unit:
            raise
        return replace(guessed, missing=tuple(dict.fromkeys((*spec.missing, *guessed.missing))))
    return spec


def all_specs(
    ranking: Ranking, table: Table, features: list[ColumnSpec], options: ReadOptions
) -> tuple[ColumnSpec, ...]:
    """Describe every column for the export; those that the model does not use are only carried along."""
    settled = {spec.name: spec for spec in features}
    ids = ranking.dataset.id_column and table.find(ranking.dataset.id_column)
    id_column = ids.name if ids else None
    return tuple(
        settled.get(spec.name) or replace(spec, role=Role.ID if spec.name == id_column else Role.CARRIED)
        for spec in guess_columns(table, options)
    )
