"""The command line that repeats a run."""

import shlex
from collections.abc import Iterator

from gpu_desktop.analysis.rank.result import Ranking
from gpu_desktop.analysis.study import Study
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.labels import ColumnValues, IdList
from gpu_desktop.tables.columns.guess import guess_columns
from gpu_desktop.tables.columns.spec import ColumnSpec, Role
from gpu_desktop.tables.options import NO_HEADER, SEPARATORS, ReadOptions

Flag = tuple[str, object]
_TABLE, _POSITIVES = "table.tsv", "known.txt"  # stand-ins for what was pasted


def repeat_command(study: Study) -> str:
    """Return the `rank` command, to be run in the table's folder. A closing comment names what flags cannot say."""
    ranking = study.ranking
    assert ranking is not None
    dataset, settings = ranking.dataset, ranking.settings
    flags = [
        *_label_flags(dataset),
        *_column_flags(dataset),
        *_reading_flags(dataset.table.reading.options),
        ("method", settings.method),
        *(("set", f"{name}={value}") for name, value in settings.options.items()),
        ("seed", settings.seed),
        ("hidden-share", study.own_share),
        ("out", "candidates.csv"),
    ]
    words = ["gpu-desktop", "rank", dataset.table.path.name if dataset.table.path else _TABLE]
    for name, value in flags:
        if value is not None:
            words += [f"--{name}={value}"] if str(value).startswith("-") else [f"--{name}", str(value)]
    caveats = "; ".join(_caveats(study, ranking))
    return shlex.join(words) + (f"  # {caveats}" if caveats else "")


def _label_flags(dataset: Dataset) -> Iterator[Flag]:
    source = dataset.positives
    if isinstance(source, ColumnValues):
        yield "label", source.column
        yield from (("positive", value) for value in source.positive)
    else:
        yield "positives", dataset.positives_path.name if dataset.positives_path else _POSITIVES
    if isinstance(source, ColumnValues | IdList):
        yield from (("negative", value) for value in source.negative)
    yield from (("id", dataset.id_column), ("truth", dataset.truth_column), ("group", dataset.column_for(Role.GROUP)))


def _column_flags(dataset: Dataset) -> Iterator[Flag]:
    """Name only what the user changed: the same file gives the same guesses."""
    features = {spec.name for spec in dataset.features}
    for spec, guess in zip(dataset.columns, guess_columns(dataset.table), strict=True):
        if spec.name in features:
            yield from _feature_flags(spec, guess)
        elif spec.role is Role.CARRIED and guess.role is not Role.CARRIED and spec.name != dataset.label_column:
            yield "ignore", spec.name


def _feature_flags(spec: ColumnSpec, guess: ColumnSpec) -> Iterator[Flag]:
    if (spec.kind, Role.FEATURE) != (guess.kind, guess.role):
        yield "kind", f"{spec.name}={spec.kind}"
    if spec.decimal and (spec.decimal != guess.decimal or guess.question):
        yield "decimal", f"{spec.name}={'comma' if spec.decimal == ',' else 'point'}"
    if spec.date_order and (spec.date_order != guess.date_order or guess.question):
        yield "date-order", f"{spec.name}={spec.date_order}"
    yield from (("missing", f"{spec.name}={text}") for text in spec.missing if text not in guess.missing)


def _reading_flags(options: ReadOptions) -> Iterator[Flag]:
    yield "sheet", options.sheet
    yield "encoding", options.encoding
    yield "separator", None if options.separator is None else SEPARATORS.get(options.separator, options.separator)
    yield "quotes", "no" if options.quotes is False else None
    yield "header", "none" if options.header_row == NO_HEADER else options.header_row
    yield "footer", options.footer_rows


def _caveats(study: Study, ranking: Ranking) -> Iterator[str]:
    dataset, settings = ranking.dataset, ranking.settings
    if dataset.table.path is None:
        yield f"first save the pasted table as {_TABLE}"
    if not isinstance(dataset.positives, ColumnValues) and dataset.positives_path is None:
        yield f"first save the pasted IDs as {_POSITIVES}"
    window_only = {
        "review decisions": study.review.decisions,
        "forbidden or required arcs": settings.forbidden_arcs or settings.required_arcs,
        "repeated records counted as known": dataset.duplicates_are_known,
    }
    if used := [name for name, is_used in window_only.items() if is_used]:
        yield f"the run also used {' and '.join(used)}, which only its project file holds"
