"""The flags that say which rows are known, and where people looked."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.reading import second_file_options
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.flags import split_assignment, split_sheet
from gpu_desktop.dataset.positives_file import positives_in, read_second_table, searched_in
from gpu_desktop.dataset.sources import ColumnValues, IdList, LabelSource, PickedRows
from gpu_desktop.tables.columns.values import value_mask
from gpu_desktop.tables.table import Table


def add_positives_flags(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("known positives (give --label with --positive, or --positives)").add_argument
    flag("--label", metavar="COL", help="the column that marks them")
    flag("--positive", action="extend", nargs="+", metavar="VALUE", help="its values that mean positive")
    flag("--positives", type=Path, metavar="FILE", help="their IDs, whole rows or places; FILE::SHEET names a sheet")
    flag("--where", action="append", default=[], metavar="COL=VALUE", help="only these rows of that file")
    flag("--lookup", metavar="COL", help="the table's column that has those IDs (default: guessed)")
    flag("--positive-rows", metavar="N,N,...", help="or their rows in the table, from 1")
    flag(
        "--negative",
        action="append",
        default=[],
        metavar="VALUE",
        help="a value of the label column (with a file of IDs: an ID) that means confirmed negative",
    )
    flag("--repeats-are-known", action="store_true", help="a row that repeats a known positive is known too")
    flag("--searched", type=Path, metavar="FILE", help="rows that the same search turned up: where people looked")


def check_positives_flags(flags: Namespace) -> None:
    ways = [flags.positives is not None, bool(flags.label or flags.positive), flags.positive_rows is not None]
    if sum(ways) > 1:
        raise InputError("Give either --label with --positive, or --positives, but not both.")
    if not (ways[0] or ways[2] or (flags.label and flags.positive)):
        raise InputError("Say which rows are known positives: --label COLUMN --positive VALUE, or --positives FILE.")
    if not ways[0] and (flags.where or flags.lookup):
        raise InputError("--where and --lookup are about a file of known positives. Give that too (--positives).")


def with_positives(dataset: Dataset, flags: Namespace, progress: Progress) -> Dataset:
    dataset = replace(
        dataset, positives=_source(dataset, flags, progress), duplicates_are_known=flags.repeats_are_known
    )
    if flags.searched is None:
        return dataset
    return replace(dataset, searched=searched_in(_read(flags.searched, flags, progress), dataset, progress.quiet()))


def _source(dataset: Dataset, flags: Namespace, progress: Progress) -> LabelSource:
    if flags.positive_rows is not None:
        return PickedRows(_rows(flags.positive_rows.split(",")), _rows(flags.negative))
    if flags.positives is not None:
        second = _read(flags.positives, flags, progress)
        where = tuple(split_assignment(entry, second.names, "--where takes COL=VALUE") for entry in flags.where)
        source = positives_in(
            second, dataset, where, flags.lookup and dataset.spec(flags.lookup).name, progress.quiet()
        )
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


def _read(given: Path, flags: Namespace, progress: Progress) -> Table:
    path, sheet = split_sheet(given)
    return read_second_table(path, second_file_options(flags, sheet), progress.quiet())


def _rows(texts: list[str]) -> tuple[int, ...]:
    if bad := [text for text in texts if not text.strip().isdecimal() or not int(text)]:
        raise InputError(f"{listed(bad)} is no row number. With --positive-rows, count the table's rows from 1.")
    return tuple(sorted({int(text) - 1 for text in texts}))
