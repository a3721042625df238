"""The formats that can be read. The first to recognise a file reads it."""

from pathlib import Path

from gpu_desktop.tables.formats import arff, delimited, nbib, raster, ris, vector, workbook
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.source import Format

FILE_FORMATS: tuple[Format[Path], ...] = (raster.FORMAT, vector.FORMAT, workbook.FORMAT)
TEXT_FORMATS: tuple[Format[Lines], ...] = (arff.FORMAT, nbib.FORMAT, ris.FORMAT, delimited.FORMAT)

_ALL: tuple[Format, ...] = (*TEXT_FORMATS, *FILE_FORMATS)
SUFFIXES = (*(suffix for format in _ALL for suffix in format.suffixes), ".gz", ".bz2", ".xz", ".zip")
