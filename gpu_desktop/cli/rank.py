"""`gpu-desktop rank`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.study import Order, Study
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.cli.inputs import add_dataset_flags, dataset_from_flags, input_paths, share, whole_number
from gpu_desktop.cli.outputs import add_result_flags, check_list_flags, check_result_targets, tell_result, write_results
from gpu_desktop.cli.review import review_from_files, warn_of_known_rows
from gpu_desktop.cli.terminal import terminal_progress
from gpu_desktop.engines.registry import DEFAULT_ENGINE, ENGINES, engine_class, find_setting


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
    parser.add_argument_group("the review").add_argument(
        "--decisions",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="marks to learn from, in the order made",
    )
    add_result_flags(parser)


def run(flags: Namespace) -> None:
    settings, stages = _settings(flags), Stages()
    check_result_targets(flags, [*input_paths(flags), *flags.decisions])
    with terminal_progress() as progress:
        dataset = dataset_from_flags(flags, progress.part(0, 0.15))
        check_list_flags(flags, dataset)
        review = review_from_files(flags.decisions, dataset, progress)
        ranking = stages.rank(dataset, settings, progress.part(0.15, 0.8))
        warn_of_known_rows(review, ranking)
        study = Study(dataset, settings, ranking, review=review, own_share=flags.hidden_share, budget=flags.top)
        study = replace(study, order=flags.order or Order.CHANCE)
        listing = stages.explained(stages.listing(study, progress.quiet()), progress.part(0.8, 0.85))
        write_results(listing, flags, progress.stage("Writing the results", 0.85, 1), flags.decisions)
    tell_result(listing)


def _settings(flags: Namespace) -> RunSettings:
    engine_class(flags.method)
    options = {}
    for assignment in flags.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(assignment)}.")
        options[name] = find_setting(flags.method, name).parse(value)
    return RunSettings(flags.method, options, flags.seed)
