"""The flags that add columns: joins, layers and formulas."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.reading import second_file_options
from gpu_desktop.dataset.additions import Addition, Derived, Join, Layer
from gpu_desktop.dataset.additions.apply import frame_of
from gpu_desktop.dataset.additions.formula import with_brackets
from gpu_desktop.dataset.additions.join import SUMMARIES
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.flags import split_assignment, split_sheet
from gpu_desktop.dataset.opening import read_frame

Plan = Callable[[Dataset, Progress], Addition]


def add_addition_flags(parser: ArgumentParser) -> None:
    flag = partial(
        parser.add_argument_group("added columns; each may be repeated").add_argument, action="append", default=[]
    )
    flag("--join", type=Path, metavar="FILE", help="add its columns, matched by ID")
    flag("--on", metavar="COL[=THEIRS]", help="match by this column instead; once, or once for each join")
    flag("--repeats", choices=["ask", *SUMMARIES], help="how to sum up the rows of a repeated key; likewise")
    flag("--layer", type=Path, metavar="FILE", help="a raster or vector file, read at each row's place")
    flag("--derive", metavar="NAME=FORMULA", help='a column worked out from others, or "auto" for the suggested ones')


def planned_additions(flags: Namespace, rasters: Sequence[Path]) -> list[Plan]:
    joins = zip(flags.join, _for_each_join(flags, "on"), _for_each_join(flags, "repeats"), strict=True)
    return [
        *(partial(_join, flags, *each) for each in joins),
        *(partial(_layer, path) for path in (*rasters, *flags.layer)),
        *(partial(_derived, entry) for entry in flags.derive if entry != "auto"),
    ]


def _for_each_join(flags: Namespace, name: str) -> list[str | None]:
    given = getattr(flags, name)
    if len(given) not in (0, len(flags.join), min(1, len(flags.join))):
        raise InputError(f"--{name} goes with --join. Give it once for all joins, or once for each.")
    return given if len(given) > 1 else (given or [None]) * len(flags.join)


def _join(
    flags: Namespace, given: Path, on: str | None, repeats: str | None, dataset: Dataset, progress: Progress
) -> Join:
    path, sheet = split_sheet(given)
    other, key = read_frame(path, second_file_options(flags, sheet), progress), None
    if on is not None and "=" in on and dataset.table.find(on) is None:
        on, key = split_assignment(on, dataset.table.names, "--on takes COL or COL=THEIRS")
    return Join.plan(frame_of(dataset), other, on, key, None if repeats == "ask" else repeats, progress)


def _layer(given: Path, dataset: Dataset, progress: Progress) -> Layer:
    return Layer.plan(*split_sheet(given), frame_of(dataset), progress)


def _derived(entry: str, dataset: Dataset, progress: Progress) -> Derived:
    name, equals, formula = entry.partition("=")
    if not (equals and name.strip()):
        raise InputError(f'--derive takes NAME=FORMULA, as in "price=value/quantity", or auto; not {quoted(entry)}.')
    return Derived(name.strip(), with_brackets(formula.strip(), dataset.table.names))
