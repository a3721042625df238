"""`gpu-desktop rank`"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.rank.job import rank
from gpu_desktop.analysis.rank.outlook import outlook
from gpu_desktop.analysis.rank.result import Ranking, RunSettings
from gpu_desktop.analysis.rank.verdict import verdict
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.inputs import add_dataset_flags, dataset_from_flags, share, whole_number
from gpu_desktop.cli.outputs import add_list_flags, check_targets, csv_options
from gpu_desktop.cli.terminal import tell, terminal_progress, warn
from gpu_desktop.engines.registry import DEFAULT_ENGINE, ENGINES, engine_class, find_setting
from gpu_desktop.export.candidates import write_candidates
from gpu_desktop.export.summary import write_summary


def add_arguments(parser: ArgumentParser) -> None:
    add_dataset_flags(parser)
    method = parser.add_argument_group("the method")
    method.add_argument(
        "--method", default=DEFAULT_ENGINE, metavar="NAME", help=f"{', '.join(ENGINES)} (default: {DEFAULT_ENGINE})"
    )
    method.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change one of its settings")
    method.add_argument("--seed", type=partial(whole_number, 0), default=0, metavar="N", help="(default: 0)")
    method.add_argument(
        "--hidden-share", type=share, metavar="X", help="your own figure for the share of positives among the unlabeled"
    )
    add_list_flags(parser)
    others = parser.add_argument_group("other outputs")
    others.add_argument("--summary", type=Path, metavar="FILE.json", help="counts and warnings, for programs")
    others.add_argument("--save", type=Path, metavar="PROJECT", help="a .gpuproj file, for the window or for score")
    others.add_argument("--report", type=Path, metavar="FILE", help="a self-contained HTML report")


def run(flags: Namespace) -> None:
    settings = _settings(flags)
    check_targets(flags.out, [flags.summary, flags.save, flags.report], [flags.table, flags.positives])
    if flags.report is not None and flags.report.suffix.lower() == ".pdf":
        raise InputError("--report writes HTML, so end its name in .html. The window can save the report as a PDF.")
    with terminal_progress() as progress:
        dataset = dataset_from_flags(flags, progress.part(0, 0.15))
        ranking, _ = rank(dataset, settings, progress=progress.part(0.15, 0.85))
        study = Study(dataset, settings, ranking, own_share=flags.hidden_share, budget=flags.top)
        _write(study, ranking, flags, progress.stage("Writing the results", 0.85, 1))
    for sentence in (*ranking.notes, *ranking.description):
        tell(sentence)
    for check in ranking.checks:
        warn(check.message)
    answer = verdict(ranking, outlook(ranking, study.own_share), study.budget)
    tell("\n".join(filter(None, (answer.headline, answer.hidden, answer.assumption, answer.caution, answer.actual))))


def _settings(flags: Namespace) -> RunSettings:
    engine_class(flags.method)
    options = {}
    for assignment in flags.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(assignment)}.")
        options[name] = find_setting(flags.method, name).parse(value)
    return RunSettings(flags.method, options, flags.seed)


def _write(study: Study, ranking: Ranking, flags: Namespace, progress: Progress) -> None:
    positions = np.arange(len(ranking.rows))[: flags.top]
    write_candidates(flags.out, study, positions, csv_options(flags), progress.part(0, 0.6))
    if flags.summary is not None:
        write_summary(flags.summary, ranking, study.own_share)
    # Most runs want neither of these, and their libraries take a second to load.
    if flags.save is not None:
        from gpu_desktop.project.file import save_project

        save_project(flags.save, study, progress.part(0.6, 0.8))
    if flags.report is not None:
        from gpu_desktop.export.report import write_report

        write_report(flags.report, study, progress.part(0.8, 1))
