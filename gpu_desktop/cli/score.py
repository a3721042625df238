"""`gpu-desktop score`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gpu_desktop.analysis.rank.stages import Stages
from gpu_desktop.analysis.score.job import Scorer
from gpu_desktop.analysis.score.truth import measure, true_answers
from gpu_desktop.base.errors import InputError, counted
from gpu_desktop.cli.outputs import add_list_flags, check_targets, csv_options
from gpu_desktop.cli.reading import add_reading_flags, apply_column_flags, read_options
from gpu_desktop.cli.terminal import tell, terminal_progress, warn
from gpu_desktop.export.gis import check_gis_target, is_gis
from gpu_desktop.export.scores import score_file
from gpu_desktop.export.summary import write_score_summary
from gpu_desktop.project.file import load_project
from gpu_desktop.tables.columns.spec import ColumnSpec
from gpu_desktop.tables.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .gpuproj file with a ranked list")
    parser.add_argument("table", type=Path, metavar="TABLE", help="new rows, with the columns that the project used")
    parser.add_argument("layers", type=Path, nargs="*", metavar="MORE", help="further rasters, named as those columns")
    add_list_flags(parser)
    flag = parser.add_argument_group("measuring").add_argument
    flag("--truth", metavar="COL", help="a column of true answers, such as 1 and 0")
    flag("--summary", type=Path, metavar="FILE.json", help="warnings, and with --truth the measures, for programs")
    add_reading_flags(parser)


def run(flags: Namespace) -> None:
    check_targets(flags.out, [flags.summary], [flags.project, flags.table, *flags.layers])
    with terminal_progress() as progress:
        study = load_project(flags.project, progress.part(0, 0.05))
        if study.ranking is None:
            raise InputError(f"{flags.project.name} holds no ranked list. Open it, run a method and save it again.")
        stages = Stages()
        if warning := stages.fitted(study.ranking, progress.part(0.05, 0.3)).warning:
            warn(warning)
        listing, adjust = stages.listing(study, progress.quiet()), partial(_adjusted, flags)
        scorer = Scorer(listing, stages, read_options(flags), adjust, progress, flags.layers)
        whole = flags.truth is not None
        scored = score_file(flags.out, scorer, flags.table, flags.top, csv_options(flags), progress.part(0.3, 1), whole)
    for note in scorer.warnings:
        warn(note.message)
    if scored is not None and is_gis(flags.out) and (warning := check_gis_target(flags.out, scored.places, 0)):
        warn(warning)
    tell(f"Scored {counted(scorer.row_count, 'row')}.")
    measures = None
    if scored is not None and whole:
        answers = true_answers(scored.table.column(flags.truth), listing.ranking.dataset)
        measures = measure(answers, scored.scores, scored.probabilities)
        tell(measures.text)
    if flags.summary is not None:
        write_score_summary(flags.summary, scorer.row_count, scorer.warnings, measures)


def _adjusted(flags: Namespace, table: Table, specs: Sequence[ColumnSpec]) -> Sequence[ColumnSpec]:
    if flags.truth is not None:
        table.column(flags.truth)  # a wrong name is refused before anything is written
    return apply_column_flags(table, specs, flags)
