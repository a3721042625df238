"""From a column's texts to the values that the methods see, by a spec that was guessed or stored with a project."""

from collections.abc import Callable, Iterable

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask, Texts
from gpu_desktop.base.errors import InputError, quoted
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.cells import comparable, tidy
from gpu_desktop.tables.columns.notation import FLAGS, format_of, open_question, possible_formats
from gpu_desktop.tables.columns.scans import Scan, scan_column
from gpu_desktop.tables.columns.spec import ColumnSpec, Kind
from gpu_desktop.tables.table import TextColumn, code_type

_BLOCK = 20_000


def parse_numbers(column: TextColumn, spec: ColumnSpec, progress: Progress = UNWATCHED) -> Floats:
    """Return each row's number, or its date as days since 1970; NaN where it is missing."""
    scan = scan_column(column, spec.kind, progress)
    _check_format(column, spec, scan)
    values, unreadable = distinct_numbers(column, spec, progress)
    if unreadable.any():
        counts = column.counts()
        if counts[unreadable].sum() > max(counts[~np.isnan(values)].sum(), 2):
            example = column.texts[unreadable][counts[unreadable].argmax()]
            raise InputError(
                f"Column {quoted(spec.name)} should hold {spec.kind}s, but most of its cells are like "
                f"{quoted(example)}. Change its kind (--kind), or mark such cells as missing (--missing)."
            )
    return values[column.codes]


def distinct_numbers(column: TextColumn, spec: ColumnSpec, progress: Progress = UNWATCHED) -> tuple[Floats, Mask]:
    """Return the value of each distinct text, and which texts are neither readable nor known to mean "missing"."""
    scan = scan_column(column, spec.kind, progress)
    values = scan.values(format_of(spec) or possible_formats(scan)[0])
    if scan.units is not None:
        values[(scan.units != "") & (scan.units != spec.unit.rstrip("."))] = np.nan
    missing = scan.blank
    if spec.missing:
        markers = set(map(comparable, spec.missing))
        missing = missing | texts_where(column.texts, lambda text: comparable(text) in markers, progress)
        values[missing] = np.nan
    return values, np.isnan(values) & ~missing


def category_codes(column: TextColumn, spec: ColumnSpec, progress: Progress = UNWATCHED) -> tuple[Ints, Texts]:
    """Return each row's position in the list of categories, -1 where it is missing, and that list."""
    codes = dict.fromkeys(["", *map(tidy, spec.missing)], -1)
    markers = len(codes)
    recoded = np.empty(len(column.texts), dtype=code_type(len(column.texts)))
    for block in blocks(len(recoded), _BLOCK):
        progress.check()
        recoded[block] = [codes.setdefault(tidy(text), len(codes) - markers) for text in column.texts[block]]
    return recoded[column.codes], np.fromiter(codes, dtype=object, count=len(codes))[markers:]


def value_mask(column: TextColumn, values: Iterable[str], progress: Progress = UNWATCHED) -> Mask:
    """Return the rows that hold any of the values. Case and padding do not matter, and "1.0" is "1"."""
    wanted = set(map(comparable, values))
    return texts_where(column.texts, lambda text: comparable(text) in wanted, progress)[column.codes]


def texts_where(texts: Texts, test: Callable[[str], object], progress: Progress = UNWATCHED) -> Mask:
    found = np.zeros(len(texts), dtype=bool)
    for block in blocks(len(texts), _BLOCK):
        progress.check()
        found[block] = [bool(test(text)) for text in texts[block]]
    return found


def _check_format(column: TextColumn, spec: ColumnSpec, scan: Scan) -> None:
    """Refuse to guess at a cell that could be read in two ways, unless the spec and the other cells agree on one."""
    format, possible = format_of(spec), possible_formats(scan)
    fix = f"Answer on the Data tab, or pass {FLAGS[Kind(spec.kind)]}."
    if format is None:
        if question := spec.question or open_question(column, scan, possible):
            raise InputError(f"{question.text} {fix}")
        return
    against = scan.fits(possible[0]) & ~scan.fits(format)
    if format not in possible and against.any() and (question := open_question(column, scan, [format, *possible])):
        example = quoted(column.texts[against.argmax()])
        raise InputError(f"{question.text} The format that is set for the column cannot read its {example}. {fix}")
