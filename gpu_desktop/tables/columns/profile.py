"""What the user should see and know of a column: its spread, its missing cells, and anything doubtful."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gpu_desktop.base.arrays import Floats, Ints, Mask
from gpu_desktop.base.errors import counted, listed, quoted
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.cells import MISSING_NUMBERS, MISSING_WORDS, NO_DATA, PADDING, folded, is_missing_word, tidy
from gpu_desktop.tables.columns.dates import date_text
from gpu_desktop.tables.columns.notation import format_of, possible_formats
from gpu_desktop.tables.columns.references import RECORD
from gpu_desktop.tables.columns.roles import is_constant, is_id_name, looks_like_ids
from gpu_desktop.tables.columns.scans import scan_column, scan_texts
from gpu_desktop.tables.columns.spec import MEASURED_ROLES, ColumnSpec, Kind, Role
from gpu_desktop.tables.columns.spreadsheet_damage import damage_note
from gpu_desktop.tables.columns.text_kinds import sample_texts
from gpu_desktop.tables.columns.values import distinct_numbers, texts_where
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import Table, TextColumn

BARS = 12
_MEASURED = (Kind.NUMBER, Kind.DATE)


@dataclass(frozen=True)
class Marker:
    """A text that may mean "no value". The user switches it through the spec's `missing`, unless it is `fixed`."""

    text: str
    count: int
    active: bool
    fixed: bool = False  # a word among numbers can only be missing


@dataclass(frozen=True)
class Bar:
    label: str
    count: int


@dataclass(frozen=True)
class Profile:
    distinct: int  # values, not counting the missing ones
    empty: int
    missing: int  # rows without a value: empty, marked as missing or unreadable
    markers: tuple[Marker, ...]
    bars: tuple[Bar, ...]  # a histogram of numbers and dates; otherwise the commonest values
    notes: tuple[Note, ...]


def profile_column(column: TextColumn, spec: ColumnSpec, progress: Progress = UNWATCHED) -> Profile:
    counts = column.counts()
    marked = set(map(tidy, spec.missing))
    words = marked | MISSING_WORDS | {""}

    def may_be_marker(text: str) -> bool:
        text = text.strip(PADDING)
        return text in words or text.lower() in words or bool(MISSING_NUMBERS.fullmatch(text))

    found: Counter[str] = Counter()
    absent = np.zeros(len(counts), dtype=bool)
    for index in np.flatnonzero(texts_where(column.texts, may_be_marker, progress)):
        text = tidy(column.texts[index])
        found[text] += int(counts[index])
        absent[index] = not text or text in marked
    empty = found.pop("", 0)
    if spec.kind in _MEASURED:
        values = distinct_numbers(column, spec, progress)[0]
        absent = np.isnan(values)
        bars = _histogram(values[~absent], counts[~absent], spec.kind)
    else:
        bars = _commonest(column, spec, np.where(absent, 0, counts))
    markers = tuple(
        Marker(text, count, fixed or text in marked, fixed)
        for text, count in found.most_common()
        for fixed in [spec.kind in _MEASURED and is_missing_word(text)]
    )
    notes = tuple(_notes(column, spec, progress))
    return Profile(int((~absent).sum()), empty, int(counts[absent].sum()), markers, bars, notes)


def column_notes(table: Table, specs: Iterable[ColumnSpec], progress: Progress = UNWATCHED) -> tuple[Note, ...]:
    """Return the notes on all the columns that the table has."""
    columns = {column.name: column for column in table.columns}
    present = [spec for spec in specs if spec.name in columns]
    return tuple(note for spec in progress.over(present) for note in _notes(columns[spec.name], spec, progress))


def _histogram(values: Floats, counts: Ints, kind: Kind) -> tuple[Bar, ...]:
    label = date_text if kind is Kind.DATE else "{:.6g}".format
    if len(values) <= BARS:
        distinct, positions = np.unique(values, return_inverse=True)
        totals = np.bincount(positions, counts, len(distinct))
        return tuple(Bar(label(value), int(total)) for value, total in zip(distinct, totals, strict=True))
    shares = np.linspace(0, 1, BARS + 1)
    edges = values.min() * (1 - shares) + values.max() * shares
    totals = np.bincount(np.searchsorted(edges[1:-1], values, side="right"), counts, BARS)
    return tuple(Bar(f"{label(edges[bar])} to {label(edges[bar + 1])}", int(totals[bar])) for bar in range(BARS))


def _commonest(column: TextColumn, spec: ColumnSpec, counts: Ints) -> tuple[Bar, ...]:
    """Count the values or words of the commonest cells, which in most columns are all the cells."""
    totals: Counter[str] = Counter()
    for index in np.argsort(-counts, kind="stable")[:2000]:
        text = tidy(column.texts[index])[:2000]
        if spec.kind is Kind.CATEGORY:
            values = [text]
        else:
            values = text.split(spec.separator) if spec.kind is Kind.VALUES else re.findall(r"\w\w+", text.lower())
        for value in dict.fromkeys(map(str.strip, values)):
            totals[value] += int(counts[index])
    del totals[""]
    return tuple(Bar(value, count) for value, count in totals.most_common(BARS) if count)


def _notes(column: TextColumn, spec: ColumnSpec, progress: Progress) -> Iterator[Note]:
    if spec.name == RECORD:
        return
    if (spec.role is Role.ID or is_id_name(spec.name)) and (note := damage_note(column, progress)):
        yield note
    if spec.role is Role.CARRIED and is_constant(column):
        yield Note("constant-column", f"Column {quoted(spec.name)} is the same in every row, so it is not used.")
    elif spec.role is Role.CARRIED and looks_like_ids(column, spec):
        message = f"Column {quoted(spec.name)} differs in nearly every row, as IDs do, so it is not used (--kind)."
        yield Note("unused-column", message)
    if spec.role in (Role.FEATURE, Role.CARRIED) and spec.kind not in _MEASURED:
        yield from _unit_notes(column)
    if spec.role is not Role.FEATURE and spec.role not in MEASURED_ROLES:
        return
    if spec.kind in _MEASURED:
        yield from _number_notes(column, spec, progress)
    elif spec.kind is Kind.CATEGORY and len(column.texts) <= 2000:
        yield from _category_notes(column, spec)


def _unit_notes(column: TextColumn) -> Iterator[Note]:
    """Say why a column of amounts is not read as numbers."""
    texts = sample_texts(column, 50)
    scan = scan_texts(np.array(texts, dtype=object), Kind.NUMBER)
    if len(texts) > 20 and scan.units is not None and scan.readable().mean() > 0.9:
        units = list(dict.fromkeys(filter(None, scan.units)))
        if 1 < len(units) < 6:
            message = f"Column {quoted(column.name)} has numbers in several units ({listed(units)}), which cannot be "
            yield Note("several-units", f"{message}compared. To use them as numbers, bring them to one unit.", True)


def _number_notes(column: TextColumn, spec: ColumnSpec, progress: Progress) -> Iterator[Note]:
    scan = scan_column(column, spec.kind, progress)
    values, unreadable = distinct_numbers(column, spec, progress)
    used = ~np.isnan(values)

    def cells(which: Mask) -> str:
        count = int(column.counts()[which].sum())
        return f"Column {quoted(spec.name)} has {counted(count, 'cell')} like {listed(column.texts[which][:3])}"

    if unreadable.any():
        message = f"{cells(unreadable)}, first in row {int(unreadable[column.codes].argmax()) + 1:,}, that cannot be "
        yield Note("unreadable-cells", f"{message}read as its {spec.kind}s. Such cells count as missing.", True)
    if (marked := ~used & ~unreadable & ~scan.blank).any():
        is_no_data = any(NO_DATA.fullmatch(tidy(text)) for text in column.texts[marked])
        yield Note("missing-markers", f"{cells(marked)}. Such cells count as missing.", warning=is_no_data)
    if (bounds := scan.bounds & used).any():
        yield Note("limits", f'{cells(bounds)}. A "<" counts as half of its limit, and a ">" as the limit itself.')
    format = format_of(spec)
    if format and (others := used & ~scan.fits(format)).any() and (scan.fits(format) & used).any():
        message = f"{cells(others)} in another format than the rest. Each can be read in one way only, and was."
        yield Note("mixed-formats", message, warning=True)
    if spec.unit and scan.units is not None and (bare := used & (scan.units == "") & (values != 0)).any():
        yield Note("mixed-units", f"{cells(bare)} without its {quoted(spec.unit)}. They are read as if it were there.")
    possible = possible_formats(scan)
    if format and len(possible) > 1 and (doubtful := scan.differ(*possible[:2]) & used).any():
        text, value = column.texts[doubtful.argmax()], values[doubtful.argmax()]
        start = f"In column {quoted(spec.name)}, {quoted(text)} is read as"
        if spec.kind is Kind.DATE:
            yield Note("date-order", f"{start} {date_text(value)} (--date-order).")
        elif format == "," or "," in text:
            yield Note("decimal-mark", f"{start} {value:.15g} (--decimal).")
    if spec.kind is Kind.NUMBER and (suspects := _suspect_extremes(column, values)).any():
        message = f'{cells(suspects)}, far from its other values. If that means "no value", mark it as missing'
        yield Note("possible-missing", f"{message} (--missing).", warning=True)


def _suspect_extremes(column: TextColumn, values: Floats) -> Mask:
    """Return the lowest and highest value, where it is like -9999 and stands well apart."""
    suspects = np.zeros(len(values), dtype=bool)
    if not np.isnan(values).all():
        for extreme in (np.nanargmin(values), np.nanargmax(values)):
            if MISSING_NUMBERS.fullmatch(tidy(column.texts[extreme])):
                same = values == values[extreme]
                alike = np.abs(values[~same] - values[extreme]) < abs(values[extreme]) / 2
                suspects |= same & ~alike.any()
    return suspects


def _category_notes(column: TextColumn, spec: ColumnSpec) -> Iterator[Note]:
    spellings: dict[str, str] = {}
    for text in map(tidy, column.texts):
        first = spellings.setdefault(folded(text).rstrip("."), text)
        if first != text and len(text) > 2:  # "Aa" and "aa" are different genotypes
            message = f"Column {quoted(spec.name)} has both {quoted(first)} and {quoted(text)}"
            yield Note("similar-categories", f"{message}, which count as different categories.", warning=True)
            return
