"""`gpu-desktop export`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.cli.outputs import add_result_flags, check_list_flags, check_result_targets, tell_result, write_results
from gpu_desktop.cli.terminal import terminal_progress, warn
from gpu_desktop.project.file import load_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .gpuproj file with a ranked list")
    add_result_flags(parser)


def run(flags: Namespace) -> None:
    check_result_targets(flags, [flags.project])
    with terminal_progress() as progress:
        study = load_project(flags.project, progress.part(0, 0.3))
        check_list_flags(flags, (study.ranking or study).dataset)
        study = replace(study, budget=flags.top or study.budget, order=flags.order or study.order)
        listing = Stages().listing(study, progress.part(0.3, 0.5))
        write_results(listing, flags, progress.stage("Writing the results", 0.5, 1))
    if study.ranking_is_stale:
        warn("This list is out of date: the table, the known positives or the settings changed after it was made.")
    tell_result(listing)
