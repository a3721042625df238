"""`gpu-desktop score`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.cli.outputs import add_list_flags, check_targets, csv_options
from gpu_desktop.cli.reading import add_reading_flags, apply_column_flags, read_options
from gpu_desktop.cli.terminal import tell, terminal_progress, warn
from gpu_desktop.export.candidates import write_scores
from gpu_desktop.project.file import load_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .gpuproj file with a ranked list")
    parser.add_argument("table", type=Path, metavar="TABLE", help="new rows, with the columns that the project used")
    add_list_flags(parser)
    add_reading_flags(parser)


def run(flags: Namespace) -> None:
    check_targets(flags.out, [], [flags.project, flags.table])
    with terminal_progress() as progress:
        study = load_project(flags.project, progress.part(0, 0.05))
        if study.ranking is None:
            raise InputError(f"{flags.project.name} holds no ranked list. Open it, run a method and save it again.")
        stages = Stages()
        if warning := stages.fitted(study.ranking, progress.part(0.05, 0.3)).warning:
            warn(warning)
        count, warnings = write_scores(
            flags.out,
            stages.listing(study, progress.quiet()),
            stages,
            flags.table,
            read_options(flags),
            flags.top,
            csv_options(flags),
            progress.part(0.3, 1),
            adjust=lambda table, specs: apply_column_flags(table, specs, flags),
        )
    for note in warnings:
        warn(note.message)
    tell(f"Scored {counted(count, 'row')}.")
