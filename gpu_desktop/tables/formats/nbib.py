"""PubMed's own format (MEDLINE, .nbib). Each record is put into RIS, so that both give the same table."""

import re
from collections.abc import Iterator

from rispy import RisParser

from gpu_desktop.tables.formats.ris import Fields, check_length, reference_tables
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.layout.rows import LineList
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table

_TAG = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: |$)")
_RIS_TAGS = {"TI": "TI", "BTI": "BT", "AB": "AB", "FAU": "AU", "AU": "AU", "CN": "AU", "AD": "AD", "DP": "DA"}
_RIS_TAGS |= {"JT": "T2", "TA": "J2", "VI": "VL", "IP": "IS", "PG": "SP", "IS": "SN", "LA": "LA", "PT": "M3"}
_RIS_TAGS |= {"MH": "KW", "OT": "KW", "PMC": "C2"}


class _MedlineParser(RisParser):
    START_TAG = "PMID"

    def parse_line(self, line: str) -> tuple[str, str]:
        return line[:4].rstrip(), line[5:].strip()


_PARSER = _MedlineParser(mapping={"PMID": "PMID", "UK": "fields"})


def read_nbib(lines: Lines, source: Source) -> Iterator[Table]:
    untagged, unnumbered = LineList(), LineList()

    def records() -> Iterator[tuple[int, list[str]]]:
        for number, record in _records(source.name, lines, untagged):
            if not record[0].startswith("PMID"):
                unnumbered.append(number)
                record.insert(0, "PMID- ")
            (parsed,) = _PARSER.parse_lines(iter([*record, "ER  -"]))
            yield number, _as_ris(parsed["PMID"], parsed.get("fields", {}))

    def notes() -> Iterator[Note]:
        if untagged:
            message = f'There is no tag such as "AB  -" on {untagged}. Its text was added to the field above it.'
            yield Note("untagged-lines", message, warning=True)
        if unnumbered:
            message = f'The record that starts on {unnumbered} has no "PMID-" line. It was kept without a PMID.'
            yield Note("unnumbered-records", message, warning=True)

    return reference_tables("nbib", records(), notes(), lines, source)


def _records(name: str, lines: Lines, untagged: LineList) -> Iterator[tuple[int, list[str]]]:
    """Yield each record with a line for each field. One starts at its PMID, or at a second title after a blank line."""
    record: list[str] = []
    start = length = gap = gap_line = 0
    while line := lines.take():
        number, line = lines.number - 1, line.lstrip("\ufeff").rstrip()
        if line.startswith("PMID-"):
            if record:
                yield start, record
            record, start, length, gap = [], number, 0, 0
        elif line.startswith("TI  -") and any(field.startswith("TI  -") for field in record[:gap]):
            yield start, record[:gap]
            record, start, length, gap = record[gap:], gap_line, 0, 0
        if not line:
            gap, gap_line = len(record), number + 1
        elif _TAG.match(line):
            record.append(line)
        elif record:
            untagged += [number] * (not line[0].isspace())
            record[-1] += f" {line.strip()}"
        check_length(name, start, length := length + len(line))
    yield start, record


def _as_ris(pmid: str, fields: Fields) -> list[str]:
    """Fields that RIS has no tag for become notes."""
    if "FAU" in fields:
        fields.pop("AU", None)  # the same names, with initials only
    dois = [value.split()[0] for value in fields.get("LID", []) + fields.get("AID", []) if value.endswith("[doi]")]
    own = [("TY", "CHAP" if "BTI" in fields else "JOUR"), ("AN", pmid), ("DB", "PubMed")]
    own += [("DO", doi) for doi in dois[:1]] + [("PY", date[:4]) for date in fields.get("DP", [])]
    for tag, values in fields.items():
        own += [(_RIS_TAGS[tag], value) if tag in _RIS_TAGS else ("N1", f"{tag}: {value}") for value in values]
    return [f"{tag}  - {value}" for tag, value in own if value]


FORMAT = Format[Lines]((".nbib",), lambda lines: bool(re.match(r"\s*PMID- +\d", lines.head)), read_nbib)
