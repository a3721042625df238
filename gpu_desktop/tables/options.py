"""How a file is to be read, and how it was read. Projects store both, so their fields are plain values."""

from dataclasses import dataclass

from gpu_desktop.geo.georeference import Georeference
from gpu_desktop.tables.columns.spec import ColumnSpec

# The choices that the window and the command line offer, each with its name on screen.
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", "  ": "spaces", "": "none"}
DECIMAL_MARKS = {".": "Decimal point (1,234.5)", ",": "Decimal comma (1.234,5)"}
DATE_ORDERS = {"dmy": "Day first (31/01/2024)", "mdy": "Month first (01/31/2024)", "ymd": "Year first (24/01/31)"}
NOTATIONS = {".": "Decimal point", ",": "Decimal comma", "dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
NO_HEADER = 0


@dataclass(frozen=True)
class ReadOptions:
    """What the user has settled about a file. None leaves it to be guessed."""

    encoding: str | None = None
    separator: str | None = None  # " " is any run of blanks, "  " two or more; "" makes each line one cell
    quotes: bool | None = None  # whether " encloses cells, or is a sign like any other
    sheet: str | None = None
    header_row: int | None = None  # the line that names the columns, counted from 1, or NO_HEADER
    first_row: int | None = None  # the line on which the data starts
    footer_rows: int | None = None  # how many rows at the end are not data
    keep_rows: bool = False  # take subtotals, headings and comments among the data for records
    decimal: str | None = None  # a key of DECIMAL_MARKS
    date_order: str | None = None  # a key of DATE_ORDERS


GUESS_ALL = ReadOptions()


@dataclass(frozen=True)
class Note:
    """Something the user should know. A warning may need their action; other notes only say what was done."""

    code: str
    message: str
    warning: bool = False


@dataclass(frozen=True)
class SkippedRow:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Reading:
    """How a table was read. `options` holds what was used, guessed or not; None there means "does not apply"."""

    format: str = "text"  # "text", "pasted", or the name of another format's module
    options: ReadOptions = GUESS_ALL
    sheets: tuple[str, ...] = ()
    skipped: tuple[SkippedRow, ...] = ()  # the first thousand
    skipped_count: int = 0
    notes: tuple[Note, ...] = ()
    # What the file itself says of its columns. TEXT is any kind but numbers and dates; a role but FEATURE is final.
    declared: tuple[ColumnSpec, ...] = ()
    sha256: str = ""  # of the file as it was read; empty for a pasted table and for chunks
    georeference: Georeference | None = None  # of a GIS file

    @property
    def warnings(self) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.warning)
