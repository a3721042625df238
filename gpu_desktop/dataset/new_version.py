"""Keeping what the user has said about a table when it is read again, or a new version of it comes."""

from dataclasses import replace

from gpu_desktop.base.errors import InputError, listed
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.dataset.additions.apply import add
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.following import followed
from gpu_desktop.dataset.sources import IdList
from gpu_desktop.tables.columns.guess import guess_columns, with_kind
from gpu_desktop.tables.columns.spec import MEASURED_ROLES, ColumnSpec, Kind, Role
from gpu_desktop.tables.table import Table

_SHARED_COLUMNS = 0.7


def looks_like_new_version(old: Table, new: Table) -> bool:
    return len(set(old.names) & set(new.names)) >= _SHARED_COLUMNS * max(len(old.names), len(new.names))


def for_new_version(old: Dataset, new: Dataset, progress: Progress = UNWATCHED) -> tuple[Dataset, list[str]]:
    """Return the freshly guessed dataset `new` with the choices of `old`, and notes on any that could not be kept."""
    dataset, notes = _carried(old, new, {}, progress)
    before, after = set(old.own_table.names), set(new.table.names)
    if gone := [name for name in old.own_table.names if name not in after]:
        notes.append(f"Columns that are no longer there: {listed(gone)}.")
    if added := [name for name in new.table.names if name not in before]:
        notes.append(f"New columns: {listed(added)}.")
    return dataset, notes


def for_new_reading(old: Dataset, new: Dataset, progress: Progress = UNWATCHED) -> tuple[Dataset, list[str]]:
    """The same for one file read in another way, where only the user's own choices last, not the old guesses."""
    guessed = guess_columns(old.own_table, old.table.reading.options, progress.part(0, 0.8))
    return _carried(old, new, {spec.name: spec for spec in guessed}, progress.part(0.8, 1))


def _carried(
    old: Dataset, new: Dataset, guesses: dict[str, ColumnSpec], progress: Progress
) -> tuple[Dataset, list[str]]:
    """Carry over whatever in the old specs differs from `guesses`."""
    notes: list[str] = []
    earlier = {spec.name: spec for spec in old.columns}
    columns, roles = [], {}
    for spec in progress.part(0, 0.3).over(new.columns):
        if (chosen := earlier.get(spec.name)) is not None:
            guess = guesses.get(spec.name)
            if guess is None or guess.role is not chosen.role:
                roles[spec.name] = chosen.role
            if guess is None or replace(guess, role=chosen.role, learned=chosen.learned) != chosen:
                spec = _understood_as(chosen, spec, new.table, notes)
        columns.append(replace(spec, learned=chosen.learned) if chosen else spec)
    taken = set(roles.values()) - {Role.FEATURE, Role.CARRIED}  # the roles that only one column can have
    columns = [
        replace(spec, role=roles.get(spec.name, Role.CARRIED if spec.role in taken else spec.role)) for spec in columns
    ]
    dataset = replace(
        new, columns=tuple(map(fitting, columns)), crs=None if new.table.reading.georeference else old.crs
    )
    dataset = _with_additions_of(old, dataset, notes, progress.part(0.3, 0.6))
    dataset = replace(dataset, traits=tuple(name for name in old.traits if name in dataset.table.names))
    if old.searched is not None:
        dataset = replace(dataset, searched=followed(old.searched, old, dataset, progress.quiet())[0])
    if old.positives is None:
        return dataset, notes
    positives, news = followed(old.positives, old, dataset, progress.part(0.6, 1))
    needed = positives.column if isinstance(positives, IdList) else old.label_column
    if needed is not None and needed not in dataset.table.names:
        return dataset, [*notes, f"The known positives relied on the column {listed([needed])}, so choose them again."]
    dataset = replace(dataset, label_is_truth=old.label_is_truth, duplicates_are_known=old.duplicates_are_known)
    return replace(dataset, positives=positives), [*filter(None, [news]), *notes]


def fitting(spec: ColumnSpec) -> ColumnSpec:
    """A column that is no longer read as numbers or dates loses a role that needs those."""
    if spec.role in MEASURED_ROLES and spec.kind in (Kind.NUMBER, Kind.DATE):
        return spec
    return replace(spec, role=Role.CARRIED if spec.role in MEASURED_ROLES else spec.role, learned=False)


def _with_additions_of(old: Dataset, dataset: Dataset, notes: list[str], progress: Progress) -> Dataset:
    said = {name: old.spec(name) for name in old.added_names}
    for addition in progress.over([each for each in old.additions if not set(each.names) <= set(dataset.added_names)]):
        try:
            dataset = add(dataset, addition, progress.quiet())
        except InputError as error:
            notes.append(f"{listed(addition.names)} could not be added again. {error}")
        else:
            specs = (said[spec.name] if spec.name in addition.names else spec for spec in dataset.columns)
            dataset = replace(dataset, columns=tuple(specs))
    return dataset


def _understood_as(chosen: ColumnSpec, spec: ColumnSpec, table: Table, notes: list[str]) -> ColumnSpec:
    """Keep the kind and the missing markers. The number or date format is the new cells' own, if they show one."""
    try:
        if spec.kind is not chosen.kind:
            spec = with_kind(table.column(spec.name), replace(spec, missing=chosen.missing), chosen.kind)
    except InputError as error:
        notes.append(str(error))
        return spec
    if spec.question is not None and (answer := chosen.decimal or chosen.date_order):
        spec = spec.answered(answer)
    return replace(spec, missing=chosen.missing, separator=chosen.separator)
