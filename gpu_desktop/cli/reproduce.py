"""`gpu-desktop reproduce`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gpu_desktop.cli.terminal import terminal_progress, warn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="FOLDS_DIR",
        help="the authors' folds, packed or not, and table2.csv with the published F-scores",
    )
    parser.add_argument(
        "--method",
        action="append",
        metavar="NAME",
        help="run this method; may be repeated (default: the paper's seven)",
    )
    parser.add_argument(
        "--dataset", action="append", metavar="NAME", help="run this data set; may be repeated (default: all)"
    )


def run(flags: Namespace) -> None:
    from gpu_desktop.analysis.reproduce.job import PAPER_METHODS, PUBLISHED_FILE, reproduce
    from gpu_desktop.export.reproduction import reproduction_tables

    with terminal_progress() as progress:
        result = reproduce(flags.folder, flags.method or PAPER_METHODS, flags.dataset, progress=progress)
    if not (flags.folder / PUBLISHED_FILE).is_file():
        warn(f"{flags.folder} has no {PUBLISHED_FILE}, so the published figures are not shown.")
    print("\n\n".join(table.plain_text() for table in reproduction_tables(result)))
