"""`gpu-desktop compare`"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from gpu_desktop.analysis.compare.job import compare
from gpu_desktop.analysis.compare.result import DEFAULT_METHODS, CompareSettings, Comparison
from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.study import Study
from gpu_desktop.base.errors import InputError, listed, quoted
from gpu_desktop.cli.inputs import add_dataset_flags, dataset_from_flags, input_paths, share, whole_number
from gpu_desktop.cli.review import review_from_files
from gpu_desktop.cli.terminal import tell, terminal_progress, warn
from gpu_desktop.engines.registry import ENGINES, engine_class
from gpu_desktop.engines.settings import SettingValue
from gpu_desktop.export.comparison import comparison_tables, write_comparison
from gpu_desktop.export.ranked import check_table_target


def add_arguments(parser: ArgumentParser) -> None:
    add_dataset_flags(parser)
    group = parser.add_argument_group("the comparison")
    group.add_argument(
        "--method",
        action="append",
        metavar="NAME",
        help=f"repeat it for each of {', '.join(ENGINES)} (default: {', '.join(DEFAULT_METHODS)})",
    )
    group.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting in each method that has it"
    )
    group.add_argument("--seed", type=partial(whole_number, 0), default=0, metavar="N", help="(default: 0)")
    group.add_argument(
        "--hidden-share", type=share, metavar="X", help="your own figure for the share of positives among the unlabeled"
    )
    group.add_argument(
        "--decisions", type=Path, action="append", default=[], metavar="FILE", help="marks that bear on that share"
    )
    group.add_argument(
        "--f-class",
        choices=("positive", "negative"),
        default="positive",
        help="the class whose F-score is shown and ranked; the GPU paper's is negative (default: positive)",
    )
    group.add_argument("--out", type=Path, metavar="FILE", help="also save the figures as a .csv, .tsv or .xlsx file")


def run(flags: Namespace) -> None:
    methods, negative = tuple(flags.method or DEFAULT_METHODS), flags.f_class == "negative"
    options = _options(methods, flags.set)
    inputs = [*input_paths(flags), *flags.decisions]
    if flags.out is not None:
        check_table_target(flags.out, inputs)
    # A column that merely looks like true classes must not change the protocol unasked.
    settings = CompareSettings(
        methods, flags.seed, flags.hidden_share, use_truth=flags.truth is not None, options=options
    )
    for flag, given in (("--hidden-share", flags.hidden_share is not None), ("--decisions", flags.decisions)):
        if settings.use_truth and given:
            warn(f"{flag} is not used: with --truth nothing needs to be estimated.")

    def tell_finished(so_far: Comparison) -> None:
        if so_far.pending and so_far.methods and so_far.methods[-1].name not in told:
            method = so_far.methods[-1]
            told.add(method.name)
            tell(f"{method.title}: F-score {method.figures.f_score(negative).value:.3f}")

    told: set[str] = set()
    with terminal_progress() as progress:
        dataset = dataset_from_flags(flags, progress.part(0, 0.05))
        stages, review = Stages(), review_from_files(flags.decisions, dataset, progress)
        study = Study(dataset, RunSettings(seed=flags.seed), review=review)
        comparison = compare(dataset, settings, progress.part(0.05, 1), tell_finished, study, stages)
    failures = [f"{failure.title} failed. {failure.message}" for failure in comparison.failures]
    if not comparison.methods:
        raise InputError(f"No method finished. {failures[0]}")
    for message in failures:
        warn(message)
    tables = [table.plain_text() for table in comparison_tables(comparison, negative)]
    print("\n\n".join([*tables, comparison.leaderboard(negative).verdict, "\n".join(comparison.notes)]))
    if flags.out is not None:
        write_comparison(comparison, flags.out, negative, inputs)


def _options(methods: tuple[str, ...], assignments: list[str]) -> dict[str, dict[str, SettingValue]]:
    offered = [(method, setting) for method in methods for setting in engine_class(method).settings]
    options: dict[str, dict[str, SettingValue]] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(assignment)}.")
        takers = [(method, setting) for method, setting in offered if setting.name == name]
        if not takers:
            names = dict.fromkeys(setting.name for _, setting in offered)
            theirs = f"Theirs are {listed(names, 20)}." if names else "They have none."
            raise InputError(f"None of the chosen methods has a setting {quoted(name)}. {theirs}")
        for method, setting in takers:
            options.setdefault(method, {})[name] = setting.parse(value)
    return options
