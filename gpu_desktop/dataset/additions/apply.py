"""Putting additions into a dataset, taking them out, and making their columns for another table."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions import Addition, Derived
from gpu_desktop.dataset.additions.frame import Frame
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table

_homes: WeakKeyDictionary[Table, Frame] = WeakKeyDictionary()  # so that chunks share the figures of groups


def frame_of(dataset: Dataset) -> Frame:
    return Frame(dataset.table, dataset.columns, dataset.crs)


def add(dataset: Dataset, addition: Addition, progress: Progress = UNWATCHED) -> Dataset:
    if taken := [name for name in addition.names if name in dataset.table.names or not name.strip()]:
        raise InputError(f"{dataset.table.name} cannot get a column {quoted(taken[0])}. Give it a name of its own.")
    home = frame_of(dataset)
    added = addition.columns_for(home, home, progress)
    frame = home.with_columns(added)
    additions, notes = (*dataset.additions, addition), (*dataset.added_notes, *added.notes)
    return replace(
        dataset, table=frame.table, columns=frame.specs, crs=frame.crs, additions=additions, added_notes=notes
    )


def redo(dataset: Dataset, additions: Sequence[Addition], progress: Progress = UNWATCHED) -> Dataset:
    """Make these additions afresh, in place of the present ones. What the user has said of their columns lasts."""
    said = {spec.name: spec for spec in dataset.columns}
    own = dataset.own_table
    dataset = replace(dataset, table=own, columns=dataset.columns[: len(own.columns)], additions=(), added_notes=())
    for addition in progress.over(additions):
        dataset = add(dataset, addition, progress.quiet())
        dataset = replace(dataset, columns=tuple(said.get(spec.name, spec) for spec in dataset.columns))
    return dataset


def remove(dataset: Dataset, addition: Addition, progress: Progress = UNWATCHED) -> Dataset:
    others, gone = [each for each in dataset.additions if each is not addition], set(addition.names)
    needed = [name for each in others if gone & set(each.needs) for name in each.names]
    if needed:
        raise InputError(f"{listed(needed)} cannot do without {listed(addition.names)}. Remove that first.")
    source = dataset.positives
    if {dataset.label_column, source.column if isinstance(source, IdList) else None} & gone:
        raise InputError(f"The known positives rely on {listed(addition.names)}. Choose them in another way first.")
    return replace(redo(dataset, others, progress), traits=tuple(name for name in dataset.traits if name not in gone))


def with_additions(
    dataset: Dataset, table: Table, progress: Progress = UNWATCHED, notes: list[Note] | None = None
) -> Table:
    """Return another table, or a chunk of it, with the added columns. It keeps joined or layer columns that it has."""
    if not dataset.additions:
        return table
    home = _homes.get(dataset.table)
    if home is None or home.specs != dataset.columns:
        home = _homes[dataset.table] = Frame(replace(dataset.table), dataset.columns, dataset.crs)
    frame = Frame(table, *dataset.specs_for(table), is_whole=False)
    for addition in progress.over(dataset.additions):
        if isinstance(addition, Derived) or any(table.find(name) is None for name in addition.names):
            added = addition.columns_for(frame, home, progress.quiet())
            frame = frame.with_columns(replace(added, specs=tuple(map(dataset.spec, addition.names))))
            if notes is not None:
                notes += [note for note in added.notes if note.warning]
    return frame.table
