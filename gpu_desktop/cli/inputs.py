"""The flags that say what a table's rows and columns are, shared by `rank` and `compare`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.reading import add_reading_flags, apply_column_flags, read_options
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import ColumnValues, IdList, LabelSource, read_positives
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import Role
from gpu_desktop.tables.columns.values import value_mask
from gpu_desktop.tables.options import ReadOptions
from gpu_desktop.tables.read import read_table

_ROLE_FLAGS = {"id": Role.ID, "label": Role.LABEL, "group": Role.GROUP, "truth": Role.TRUTH}


def add_dataset_flags(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a CSV, TSV, text, workbook or ARFF file")
    known = parser.add_argument_group("known positives (give --label with --positive, or --positives)")
    known.add_argument("--label", metavar="COL", help="the column that marks them")
    known.add_argument("--positive", action="extend", nargs="+", metavar="VALUE", help="its values that mean positive")
    known.add_argument("--positives", type=Path, metavar="FILE", help="a file of their IDs, or of their whole rows")
    known.add_argument(
        "--negative",
        action="append",
        default=[],
        metavar="VALUE",
        help="a value of the label column (with a file of IDs: an ID) that means confirmed negative",
    )
    roles = parser.add_argument_group("columns")
    roles.add_argument("--id", metavar="COL", help="the column that names each record (default: guessed)")
    roles.add_argument("--ignore", action="append", default=[], metavar="COL", help="do not learn from it")
    roles.add_argument("--truth", metavar="COL", help="true classes, to measure against; never learned from")
    roles.add_argument("--group", metavar="COL", help="related rows, which are held out together")
    add_reading_flags(parser)


def dataset_from_flags(flags: Namespace, progress: Progress) -> Dataset:
    _check_label_flags(flags)
    options = read_options(flags)
    table = read_table(flags.table, options, progress.stage("Reading the table", 0, 0.8))
    specs = apply_column_flags(table, guess_columns(table, options, progress.part(0.8, 0.95)), flags)
    dataset = _with_roles(Dataset(table, tuple(specs)), flags)
    return replace(dataset, positives=_label_source(dataset, flags, options, progress.part(0.95, 1)))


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


def _check_label_flags(flags: Namespace) -> None:
    if flags.positives is not None and (flags.label or flags.positive):
        raise InputError("Give either --label with --positive, or --positives, but not both.")
    if flags.positives is None and not (flags.label and flags.positive):
        raise InputError("Say which rows are known positives: --label COLUMN --positive VALUE, or --positives FILE.")


def _with_roles(dataset: Dataset, flags: Namespace) -> Dataset:
    named = {flag: dataset.spec(name).name for flag in _ROLE_FLAGS if (name := getattr(flags, flag)) is not None}
    if "truth" in named and named["truth"] == named.get("label"):
        dataset = replace(dataset, label_is_truth=True)
        del named["truth"]
    if len(set(named.values())) < len(named):
        given = ", ".join(f"--{flag} {quoted(name)}" for flag, name in named.items())
        raise InputError(f"A column can have only one role, but the flags say {given}.")
    for name in flags.ignore:
        dataset = dataset.with_role(name, Role.CARRIED)
    for flag, name in named.items():
        dataset = dataset.with_role(name, _ROLE_FLAGS[flag])
    return dataset


def _label_source(dataset: Dataset, flags: Namespace, options: ReadOptions, progress: Progress) -> LabelSource:
    if flags.positives is not None:
        # The second file has a layout of its own; only the spelling of numbers and dates carries over.
        shared = ReadOptions(decimal=options.decimal, date_order=options.date_order)
        source = read_positives(flags.positives, dataset.table, dataset.columns, shared, progress)
        if flags.negative and not isinstance(source, IdList):
            raise InputError("--negative needs --label, or a --positives file that lists IDs.")
        return replace(source, negative=tuple(flags.negative)) if isinstance(source, IdList) else source
    column = dataset.table.column(flags.label)
    if not value_mask(column, flags.positive).any():
        commonest = column.texts[(-column.counts()).argsort(kind="stable")]
        raise InputError(
            f"No row has {listed(flags.positive)} in the column {quoted(column.name)}, so there are no known "
            f"positives. Give --positive one of its values: {listed(commonest, 8)}."
        )
    return ColumnValues(column.name, tuple(flags.positive), tuple(flags.negative))
