"""The flags that say where a list goes and how it is written."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gpu_desktop.analysis.mapping.scene import listing_scene
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.verdict import stopping_text, verdict
from gpu_desktop.analysis.study import Order
from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import check_target
from gpu_desktop.base.progress import Progress
from gpu_desktop.cli.inputs import whole_number
from gpu_desktop.cli.terminal import tell, warn
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.export.candidates import write_candidates
from gpu_desktop.export.gis import check_gis_target, is_gis
from gpu_desktop.export.gis_targets import check_targets_file, write_targets
from gpu_desktop.export.output import CsvOptions
from gpu_desktop.export.ranked import check_table_target
from gpu_desktop.export.summary import spot_check_names, write_summary
from gpu_desktop.review.log import Action

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t"}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


def add_list_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the ranked list")
    group.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx, .ris, .gpkg, .geojson or .tif"
    )
    group.add_argument("--top", type=partial(whole_number, 1), metavar="K", help="write only the K best rows")
    group.add_argument("--out-separator", choices=_SEPARATORS, help="between the cells of a CSV file (default: comma)")
    group.add_argument("--out-decimal", choices=_DECIMAL_MARKS, help="the decimal mark of its numbers")


def add_result_flags(parser: ArgumentParser) -> None:
    """The outputs that `rank` and `export` share."""
    add_list_flags(parser)
    flag = parser.add_argument_group("other outputs").add_argument
    flag("--order", type=Order, choices=list(Order), help="by chance (the default), or by chance times --amount")
    flag("--all-rows", action="store_true", help="list known and decided rows too, with a status column")
    flag(
        "--spot-checks", type=partial(whole_number, 1), metavar="N", help="name N rows that would best settle the total"
    )
    flag("--targets", type=Path, metavar="FILE", help="groups of neighbouring top rows: .gpkg, .geojson, .csv or .xlsx")
    flag("--summary", type=Path, metavar="FILE.json", help="counts and warnings, for programs")
    flag("--save", type=Path, metavar="PROJECT", help="a .gpuproj file, for the window or for score")
    flag("--report", type=Path, metavar="FILE", help="a self-contained HTML report")


def check_result_targets(flags: Namespace, inputs: Sequence[Path | None]) -> None:
    check_targets(flags.out, [flags.summary, flags.save, flags.report, flags.targets], inputs)
    if flags.report is not None and flags.report.suffix.lower() == ".pdf":
        raise InputError("--report writes HTML, so end its name in .html. The window can save the report as a PDF.")


def check_list_flags(flags: Namespace, dataset: Dataset) -> None:
    if flags.order is Order.VALUE and dataset.amount_column is None:
        raise InputError("--order value needs a column that says what a row is worth. Name it with --amount.")
    if flags.targets is not None:
        check_targets_file(flags.targets, dataset.has_places)
    if is_gis(flags.out):
        rows = min(len(dataset.table), flags.top or len(dataset.table))
        if warning := check_gis_target(flags.out, dataset.places(dataset.table), rows):
            warn(warning)


def write_results(listing: Listing, flags: Namespace, progress: Progress, decision_files: Sequence[Path] = ()) -> None:
    if flags.spot_checks is not None:
        drawn = listing.spot_checks(flags.spot_checks)
        listing = replace(
            listing, study=replace(listing.study, review=listing.study.review.after(Action(spot_checks=drawn)))
        )
        if flags.summary is None:
            tell(f"Spot checks: {', '.join(spot_check_names(listing))}")
    rows = (listing.all_rows() if flags.all_rows else listing.rows)[: flags.top]
    write_candidates(flags.out, listing, rows, csv_options(flags), progress.part(0, 0.6), flags.all_rows)
    if flags.summary is not None:
        write_summary(flags.summary, listing, flags.spot_checks is not None)
    if flags.targets is not None:
        write_targets(flags.targets, listing_scene(listing), listing.study.dataset.input_paths)
    # Most runs want neither of these, and their libraries take a second to load.
    if flags.save is not None:
        from gpu_desktop.project.saving import save_work

        if news := save_work(flags.save, listing.study, progress.part(0.6, 0.8)).message(flags.save):
            warn(news)
    if flags.report is not None:
        from gpu_desktop.export.report import write_report

        write_report(flags.report, listing, progress.part(0.8, 1), decision_files)


def tell_result(listing: Listing) -> None:
    for sentence in (*listing.ranking.notes, *listing.ranking.description):
        tell(sentence)
    for check in listing.ranking.checks:
        warn(check.message)
    answer = verdict(listing)
    tell("\n".join(filter(None, (answer.headline, answer.hidden, answer.assumption, answer.caution, answer.actual))))
    if listing.revision.marked:
        tell(stopping_text(listing.stopping))


def csv_options(flags: Namespace) -> CsvOptions:
    return CsvOptions(_SEPARATORS.get(flags.out_separator), _DECIMAL_MARKS.get(flags.out_decimal))


def check_targets(table: Path, others: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """Refuse every unwritable target before the work, so that a run never ends half written for a typing error."""
    (check_target if is_gis(table) else check_table_target)(table, inputs)
    wanted = [table, *(target for target in others if target is not None)]
    for target in wanted[1:]:
        check_target(target, inputs)
    if len({target.resolve() for target in wanted}) < len(wanted):
        raise InputError("Two outputs name the same file. Give each a name of its own.")
