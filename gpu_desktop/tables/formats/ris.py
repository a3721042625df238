"""RIS, as literature databases and reference managers write it: a row for each reference."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rispy import RisParser

from gpu_desktop.base.errors import InputError
from gpu_desktop.tables import limits
from gpu_desktop.tables.columns.references import REVIEW, SPECS
from gpu_desktop.tables.formats.text_file import Lines
from gpu_desktop.tables.layout.rows import Batch, GrowingColumns, LineList, Row
from gpu_desktop.tables.options import Note, ReadOptions
from gpu_desktop.tables.source import Format, Source
from gpu_desktop.tables.table import Table

Fields = dict[str, list[str]]  # by tag; a field that goes on over several lines has an entry for each

END = "ER  - "
NOTE_START = "GPU Desktop "  # of the notes that an export adds, each followed by a column's name and a colon
_START = re.compile(r"^TY {1,2}- ", re.M)
_TAG = re.compile(r"([A-Z][A-Z\d])  -(?: |$)")
_LOOSE_TAG = re.compile(r"([A-Z][A-Z\d]) {1,2}-(?: |$)")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DOI_LINK = re.compile(rf"doi\.org/({_DOI.pattern})")
_PMID_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|nih\.gov/pubmed)/(\d{1,8})\b")
_PMID_NOTE = re.compile(r"^(?:PMID|PUBMED|MEDLINE)[: ]+(\d{1,8})\b", re.I | re.M)
# rispy keeps every value only of the tags that it does not know, so it is told of none but the first.
_PARSER = RisParser(mapping={"TY": "type", "UK": "fields"})


def read_ris(lines: Lines, source: Source) -> Iterator[Table]:
    unended, untyped = LineList(), LineList()

    def notes() -> Iterator[Note]:
        if unended:
            message = f'The record that starts on {unended} has no end ("ER  -"), so it may be cut short. It was kept.'
            yield Note("unended-records", f"{message} If records are missing, export the file again.", warning=True)
        if untyped:
            message = f'The record that starts on {untyped} has no type ("TY  -"). It was kept as a generic reference.'
            yield Note("untyped-records", message, warning=True)

    return reference_tables("ris", _records(source.name, lines, unended, untyped), notes(), lines, source)


def reference_tables(
    format: str, records: Iterable[tuple[int, list[str]]], notes: Iterable[Note], lines: Lines, source: Source
) -> Iterator[Table]:
    """Yield the table of RIS records, each given as its first line's number and its lines. `notes` is read last."""
    columns, untitled = GrowingColumns(len(SPECS)), LineList()
    rows: list[Row] = []
    for number, record in records:
        if len(rows) == 500:
            source.progress.check()
            columns.add(Batch.from_rows(rows))
            rows = []
        if columns.rows + len(rows) >= limits.REFERENCES:
            raise InputError(
                f"{source.name} has more than {limits.REFERENCES:,} references, which is the limit. Export fewer."
            )
        rows.append(Row(number, _cells(record)))
        if not any(rows[-1].cells[:2]):
            untitled.append(number)
    columns.add(Batch.from_rows(rows))
    notes = (*lines.reading.notes, *notes)
    if untitled:
        message = f"The record that starts on {untitled} has neither title nor abstract, so little speaks for it."
        notes += (Note("untitled-records", f"{message} It was kept.", warning=True),)
    named = (replace(one, name=spec.name) for one, spec in zip(columns.finish(source.progress)[0], SPECS, strict=True))
    reading = replace(lines.reading, format=format, options=ReadOptions(lines.reading.options.encoding), notes=notes)
    yield Table(source.name, tuple(column for column in named if column.texts.any()), source.path, reading)


def check_length(name: str, number: int, length: int) -> None:
    if length > limits.CELL_LENGTH:
        raise InputError(
            f"{name}, line {number:,}: a record has more than {limits.CELL_LENGTH:,} characters, which is the limit. "
            "Export the references without their lists of citations."
        )


def _records(name: str, lines: Lines, unended: LineList, untyped: LineList) -> Iterator[tuple[int, list[str]]]:
    """Find where each record starts and ends, as rispy would drop or join the malformed ones without a word."""
    tagged = _TAG if "TY  - " in lines.head else _LOOSE_TAG
    record: list[str] = []
    start = length = 0
    while line := lines.take():
        line = line.lstrip("\ufeff").rstrip()
        match = tagged.match(line)
        tag = match[1] if match else ""
        if record and tag in ("TY", "ER"):
            unended += [start] * (tag == "TY")
            yield start, record
            record = []
        if not record and tag not in ("", "ER"):
            start, length = lines.number - 1, 0
            if tag != "TY":
                untyped.append(start)
                record.append("TY  - GEN")
        elif not record or not line:
            continue  # such as the numbers and links that Ovid puts between records
        record.append(f"{tag}  - {line[match.end() :]}" if match else line)
        check_length(name, start, length := length + len(line))
    if record:
        unended.append(start)
        yield start, record


def _cells(record: list[str]) -> list[str]:
    """Return a record's cells, in the order of SPECS."""
    (parsed,) = _PARSER.parse_lines(iter([*record, END]))
    fields: Fields = defaultdict(list, parsed.get("fields", {}))

    def first_of(tags: str, between: str = " ") -> str:
        return next(filter(None, (between.join(filter(None, fields[tag])) for tag in tags.split())), "")

    links = " ".join(fields["UR"] + fields["L2"] + fields["L3"])
    doi = _DOI.search(first_of("DO DI M3 L3")) or _DOI_LINK.search(links)
    year = re.search(r"\b[12]\d{3}", first_of("PY Y1 DA"))
    notes = [note.removeprefix(NOTE_START) for note in fields["N1"] if note.startswith(NOTE_START)]
    ours = dict(note.partition(": ")[::2] for note in notes)
    return [
        first_of("TI T1 CT BT ST"),
        first_of("AB N2"),
        first_of("KW", "; "),
        first_of("AU A1", "; "),
        year[0] if year else "",
        first_of("JF T2 JO JA J2"),
        parsed["type"],
        first_of("LA", "; "),
        doi[doi.lastindex or 0].rstrip(".,;") if doi else "",
        _pmid(fields, links),
        first_of("AN"),
        first_of("UR").partition(" ")[0],
        *(ours.get(name, "") for name in REVIEW),
        "\n".join([*record, END]),
    ]


def _pmid(fields: Fields, links: str) -> str:
    """RIS has no tag for it, so each database borrows one that means something else in the others."""
    origin = " ".join([*fields["DB"], *fields["DP"], links]).lower()
    tags = ["PM"] + ["C2"] * ("scopus" in origin) + ["C5"] * ("embase" in origin)
    if "embase" not in origin and re.search(r"pubmed(?! ?central)|medline|\bnlm\b(?!\.)", origin):
        tags.append("AN")
    for value in (value for tag in tags for value in fields[tag]):
        if number := re.match(r"\d{1,8}\b(?![.-])", value):
            return number[0]
    notes = "\n".join(value for tag in ("AN", "N1", "M2", "C3") for value in fields[tag])
    found = _PMID_LINK.search(links) or _PMID_NOTE.search(notes)
    return found[1] if found else ""


def _is_ris(lines: Lines) -> bool:
    return bool(_START.search(lines.head[:4096].replace("\r", "\n")))


FORMAT = Format[Lines]((".ris",), _is_ris, read_ris)
