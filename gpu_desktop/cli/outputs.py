"""The flags that say where a list goes and how it is written."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import check_target
from gpu_desktop.cli.inputs import whole_number
from gpu_desktop.export.output import CsvOptions
from gpu_desktop.export.ranked import check_table_target

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t"}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


def add_list_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the ranked list")
    group.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .csv, .tsv or .xlsx file")
    group.add_argument("--top", type=partial(whole_number, 1), metavar="K", help="write only the K best rows")
    group.add_argument("--out-separator", choices=_SEPARATORS, help="between the cells of a CSV file (default: comma)")
    group.add_argument("--out-decimal", choices=_DECIMAL_MARKS, help="the decimal mark of its numbers")


def csv_options(flags: Namespace) -> CsvOptions:
    return CsvOptions(_SEPARATORS.get(flags.out_separator), _DECIMAL_MARKS.get(flags.out_decimal))


def check_targets(table: Path, others: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """Refuse every unwritable target before the work, so that a run never ends half written for a typing error."""
    check_table_target(table, inputs)
    wanted = [table, *(target for target in others if target is not None)]
    for target in wanted[1:]:
        check_target(target, inputs)
    if len({target.resolve() for target in wanted}) < len(wanted):
        raise InputError("Two outputs name the same file. Give each a name of its own.")
