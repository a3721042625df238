"""The flags that say what a table's rows and columns are, shared by `rank` and `compare`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.additions import add_addition_flags, planned_additions
from gpu_desktop.cli.positives import add_positives_flags, check_positives_flags, with_positives
from gpu_desktop.cli.reading import add_reading_flags, apply_column_flags, flagged_columns, read_options
from gpu_desktop.dataset.additions.apply import add
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.flags import split_sheet
from gpu_desktop.dataset.opening import dataset_of, split_off_layers
from gpu_desktop.geo.places import parse_crs
from gpu_desktop.tables.columns.spec import MEASURED_ROLES, Role
from gpu_desktop.tables.read import read_table

_ROLE_FLAGS = (Role.ID, Role.LABEL, Role.GROUP, Role.TRUTH, *MEASURED_ROLES)


def add_dataset_flags(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a table, reference export, raster or vector file")
    parser.add_argument("more_tables", type=Path, nargs="*", metavar="MORE", help="further exports, or further rasters")
    add_positives_flags(parser)
    flag = parser.add_argument_group("columns").add_argument
    flag("--id", metavar="COL", help="the column that names each record (default: guessed)")
    flag("--ignore", action="append", default=[], metavar="COL", help="do not learn from it")
    flag("--truth", metavar="COL", help="true classes, to measure against; never learned from")
    flag("--group", metavar="COL", help="related rows, which are held out together")
    flag("--time", metavar="COL", help="test on later rows than those learned from")
    flag("--amount", metavar="COL", help="what a row is worth")
    flag("--x", metavar="COL", help="longitude or easting (default: guessed)")
    flag("--y", metavar="COL", help="latitude or northing (default: guessed)")
    flag("--crs", metavar="EPSG:CODE", help="the system of these coordinates")
    flag("--trait", action="append", default=[], metavar="COL", help="a real trait of the positives; never played down")
    flag("--merge-repeats", action="store_true", help="merge records with the same DOI, PMID or title")
    add_addition_flags(parser)
    add_reading_flags(parser)


def input_paths(flags: Namespace) -> list[Path]:
    others = filter(None, [flags.positives, flags.searched, *flags.join, *flags.layer])
    return [flags.table, *flags.more_tables, *(split_sheet(each)[0] for each in others)]


def dataset_from_flags(flags: Namespace, progress: Progress) -> Dataset:
    check_positives_flags(flags)
    options, reading = read_options(flags), progress.stage("Reading the table", 0, 0.6)
    paths, layers = split_off_layers([flags.table, *flags.more_tables])
    tables = [
        read_table(path, options, reading.part(at / len(paths), (at + 1) / len(paths))) for at, path in enumerate(paths)
    ]
    dataset = dataset_of(tables, flags.merge_repeats, options, progress.part(0.6, 0.7))
    if flags.crs is not None:
        parse_crs(flags.crs)
        dataset = replace(dataset, crs=flags.crs)
    dataset = _as_flagged(dataset, flags, dataset.table.names, is_own=True)
    for plan in progress.stage("Adding columns", 0.7, 0.9).over(planned_additions(flags, layers)):
        addition = plan(dataset, progress.quiet())
        dataset = _as_flagged(add(dataset, addition, progress.quiet()), flags, addition.names)
    for name in (*flagged_columns(flags), *flags.ignore, *_roles(flags).values()):
        dataset.spec(name)  # refuses a name that no table or addition has brought
    dataset = replace(dataset, traits=tuple(dataset.spec(name).name for name in flags.trait))
    dataset = with_positives(dataset, flags, progress.part(0.9, 0.95))
    if "auto" in flags.derive:
        from gpu_desktop.analysis.derive.suggestions import with_suggestions

        dataset = with_suggestions(dataset, progress.stage("Trying derived columns", 0.95, 1))
    return dataset


def whole_number(least: int, text: str) -> int:
    if not text.isdecimal() or not least <= int(text) < 2**31:
        raise ArgumentTypeError(f"{quoted(text)} is not a whole number from {least} to {2**31 - 1}")
    return int(text)


def share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass  # refused below, in the same words
    raise ArgumentTypeError(f"{quoted(text)} is not a share from 0 to 1, such as 0.1 for a tenth")


def _roles(flags: Namespace) -> dict[Role, str]:
    return {role: name for role in _ROLE_FLAGS if (name := getattr(flags, role)) is not None}


def _as_flagged(dataset: Dataset, flags: Namespace, names: Collection[str], is_own: bool = False) -> Dataset:
    """Apply what the flags say of these columns. Flags without a column's name are about the table's own file."""

    def ours(name: str) -> str | None:
        column = dataset.table.find(name)
        return column.name if column is not None and column.name in names else None

    def applies(entry: str) -> bool:
        return bool(ours(entry.rpartition("=")[0])) if "=" in entry else is_own

    entries = {
        flag: list(filter(applies, getattr(flags, flag))) for flag in ("kind", "decimal", "date_order", "missing")
    }
    specs = apply_column_flags(dataset.table, dataset.columns, Namespace(**vars(flags) | entries))
    dataset = replace(dataset, columns=specs)
    named = {role: name for role, given in _roles(flags).items() if (name := ours(given))}
    if Role.TRUTH in named and named[Role.TRUTH] == named.get(Role.LABEL):
        dataset = replace(dataset, label_is_truth=True)
        del named[Role.TRUTH]
    if len(set(named.values())) < len(named):
        given = ", ".join(f"--{role} {quoted(name)}" for role, name in named.items())
        raise InputError(f"A column can have only one role, but the flags say {given}.")
    for name in filter(None, map(ours, flags.ignore)):
        dataset = dataset.with_role(name, Role.CARRIED)
    for role, name in named.items():
        dataset = dataset.with_role(name, role)
    asked = {ours(entry.rpartition("=")[0]) for entry in entries["kind"]} - set(map(ours, flags.ignore))
    learned = (
        replace(spec, learned=True) if spec.name in asked and spec.role in MEASURED_ROLES else spec
        for spec in dataset.columns
    )
    return replace(dataset, columns=tuple(learned))
