"""Writing a ranked list, or any other table, as CSV, TSV, XLSX or RIS."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.files import atomic_write, check_target
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.export.delimited import write_delimited
from gpu_desktop.export.gis import is_gis
from gpu_desktop.export.output import CsvOptions, Output, TextOutput
from gpu_desktop.export.ris import write_ris
from gpu_desktop.export.spreadsheet import write_spreadsheet
from gpu_desktop.tables.cells import distinct_names
from gpu_desktop.tables.columns.references import RECORD

AS_THEY_CAME = CsvOptions()
_TAB_SUFFIXES = (".tsv", ".tab", ".txt")
_OTHER_FORMATS = (".xls", ".xlsm", ".xlsb", ".ods", ".arff", ".json", ".parquet", ".gz", ".zip", ".pdf", ".html")


def check_table_target(target: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a target that cannot be written, or whose name promises a format that it would not have."""
    if is_gis(target) or target.suffix.lower() in (*_OTHER_FORMATS, ".nbib", ".bib", ".gpuproj"):
        raise InputError(f"Cannot write a table as {target.suffix}. End the name in .csv, .tsv, .xlsx or .ris.")
    check_target(target, inputs)


def write_table(
    target: Path,
    columns: Sequence[Output],
    options: CsvOptions = AS_THEY_CAME,
    inputs: Iterable[Path | None] = (),
    settings: Sequence[tuple[str, object]] = (),
    progress: Progress = UNWATCHED,
    title: str = "Candidates",
) -> None:
    """Write the columns in the format of the target's suffix. `title` and `settings` are for workbooks."""
    _write(target, [columns], options, list(inputs), settings, progress, title)


def write_chunks(
    target: Path,
    chunks: Iterable[Sequence[Output]],
    options: CsvOptions = AS_THEY_CAME,
    inputs: Iterable[Path | None] = (),
    settings: Sequence[tuple[str, object]] = (),
    progress: Progress = UNWATCHED,
    title: str = "Candidates",
) -> None:
    """Write one or more chunks of the same columns, holding one at a time. Whatever makes them reports the progress."""
    _write(target, chunks, options, list(inputs), settings, progress.quiet(), title)


def _write(
    target: Path,
    chunks: Iterable[Sequence[Output]],
    options: CsvOptions,
    inputs: Sequence[Path | None],
    settings: Sequence[tuple[str, object]],
    progress: Progress,
    title: str,
) -> None:
    check_table_target(target, inputs)
    suffix = target.suffix.lower()
    chunks = ([column for column in chunk if suffix == ".ris" or column.name != RECORD] for chunk in chunks)
    first = next(chunks)
    names, chunks = _header(first), chain([first], chunks)
    with atomic_write(target, inputs) as draft:
        if suffix == ".xlsx":
            write_spreadsheet(draft, names, chunks, title, settings, progress)
        elif suffix == ".ris":
            write_ris(draft, names, chunks, progress)
        else:
            usual = "\t" if suffix in _TAB_SUFFIXES else ";" if options.decimal == "," else ","
            write_delimited(draft, names, chunks, options.separator or usual, options.decimal, progress)


def _header(columns: Sequence[Output]) -> list[str]:
    """Where names clash, the first keeps its own; but an ID called "score" yields to the score."""
    order = sorted(columns, key=lambda column: isinstance(column, TextOutput) and column.spec is not None)
    names = dict(zip(order, distinct_names(column.name for column in order), strict=True))
    return [names[column] for column in columns]
