"""A column's distinct texts, read as numbers or as dates in every format that they might have."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from gpu_desktop.base.arrays import Floats, Mask, Texts
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import UNWATCHED, Progress
from gpu_desktop.tables.cells import MISSING_WORDS, PADDING
from gpu_desktop.tables.columns.dates import read_date, read_iso_dates
from gpu_desktop.tables.columns.numbers import read_number, read_plain_numbers
from gpu_desktop.tables.columns.spec import Kind
from gpu_desktop.tables.options import DATE_ORDERS, DECIMAL_MARKS
from gpu_desktop.tables.table import TextColumn

_BLOCK = 4096
_BLANK = MISSING_WORDS | {""}
_BLANK_SPELLINGS = {spelling for word in _BLANK for spelling in (word, word.upper(), word.title())} | {"NaN", "NaT"}


@dataclass(frozen=True)
class Scan:
    """Each array has an entry for each distinct text."""

    readings: dict[str, Floats]  # by decimal mark or date order; NaN where the text cannot have that format
    blank: Mask  # empty, or a word for "no value"
    bounds: Mask  # such as "<0.005"
    units: Texts | None  # None if no text has one

    def fits(self, format: str) -> Mask:
        return ~np.isnan(self.readings[format])

    def readable(self) -> Mask:
        return np.logical_or.reduce([self.fits(format) for format in self.readings])

    def differ(self, format: str, other: str) -> Mask:
        """Return the texts that both formats can read, but not alike."""
        return self.fits(format) & self.fits(other) & (self.readings[format] != self.readings[other])

    def values(self, format: str) -> Floats:
        """Read by one format. A text that it cannot read, and another can, is read by that other."""
        values = self.readings[format].copy()
        for other in self.readings.values():
            np.copyto(values, other, where=np.isnan(values))
        return values


# Guessing, the Data tab, every run and the export all need the same scan.
_scans: WeakKeyDictionary[TextColumn, dict[Kind, Scan]] = WeakKeyDictionary()


def scan_column(column: TextColumn, kind: Kind, progress: Progress = UNWATCHED) -> Scan:
    known = _scans.setdefault(column, {})
    if kind not in known:
        known[kind] = scan_texts(column.texts, kind, progress)
    return known[kind]


def scan_texts(texts: Texts, kind: Kind, progress: Progress = UNWATCHED) -> Scan:
    formats = DATE_ORDERS if kind is Kind.DATE else DECIMAL_MARKS
    values = np.full((len(formats), len(texts)), np.nan)
    blank, bounds = np.zeros((2, len(texts)), dtype=bool)
    units = None
    for block in blocks(len(texts), _BLOCK):
        progress.check()
        blank[block] = np.fromiter(map(_BLANK_SPELLINGS.__contains__, texts[block]), dtype=bool)
        filled = block.start + np.flatnonzero(~blank[block])
        cells = texts[filled].tolist()
        plain = read_iso_dates(cells) if kind is Kind.DATE else read_plain_numbers(cells)
        if plain is not None:
            values[:, filled] = plain
        elif cells:
            blank[filled] = [cell.strip(PADDING).lower() in _BLANK for cell in cells]
            if kind is Kind.DATE:
                values[:, filled] = np.transpose([read_date(cell) for cell in cells])
                continue
            by_point, by_comma, cell_units, bounds[filled] = zip(*map(read_number, cells), strict=True)
            values[:, filled] = by_point, by_comma
            if any(cell_units):
                units = np.full(len(texts), "", dtype=object) if units is None else units
                units[filled] = cell_units
    return Scan(dict(zip(formats, values, strict=True)), blank, bounds, units)
