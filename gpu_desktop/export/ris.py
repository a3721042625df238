"""A list as RIS, for reference managers. Each record keeps its fields, and what we add goes into notes (N1)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from gpu_desktop.base.errors import InputError
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.export.output import NumberOutput, Output
from gpu_desktop.tables.cells import name_key
from gpu_desktop.tables.columns.references import RECORD, SPECS
from gpu_desktop.tables.formats.ris import END, NOTE_START

# For a table that did not come from RIS: the tag of a column, by its name here and in the databases' CSV exports.
_TAGS = {"title": "TI", "articletitle": "TI", "abstract": "AB", "abstractnote": "AB", "doi": "DO", "url": "UR"}
_TAGS |= {"authors": "AU", "author": "AU", "keywords": "KW", "authorkeywords": "KW", "language": "LA"}
_TAGS |= {"year": "PY", "publicationyear": "PY", "journal": "T2", "journal/book": "T2", "sourcetitle": "T2"}
_LISTS = ("AU", "KW")
_IN_RECORD = {spec.name for spec in SPECS}


def write_ris(path: Path, names: Sequence[str], chunks: Iterable[Sequence[Output]], progress: Progress) -> None:
    with path.open("w", encoding="utf-8", newline="\r\n") as file:
        for columns in chunks:
            is_users = [not isinstance(column, NumberOutput) and column.spec is not None for column in columns]
            ours = [(name, column) for name, column, users in zip(names, columns, is_users, strict=True) if not users]
            users = [(column.name, column) for column, users in zip(columns, is_users, strict=True) if users]
            if not any(name == RECORD or _TAGS.get(name_key(name)) == "TI" for name, _ in users):
                raise InputError('RIS is for references, and the table has no column "title". Export CSV or XLSX.')
            for block in progress.over(list(blocks(len(columns[0]), 500))):
                for cells, added in zip(_rows(users, block), _rows(ours, block), strict=True):
                    file.write("\n".join(_record(cells, added)) + "\n\n")


def _rows(columns: Sequence[tuple[str, Output]], block: slice) -> Iterator[dict[str, str]]:
    texts = [
        column.texts(block) if isinstance(column, NumberOutput) else column.column.texts[column.codes(block)]
        for _, column in columns
    ]
    for row in zip(*texts, strict=True):
        yield {name: text for (name, _), text in zip(columns, row, strict=True) if text.strip()}


def _record(cells: Mapping[str, str], added: Mapping[str, str]) -> Iterator[str]:
    original = cells.get(RECORD, "TY  - JOUR").removesuffix(END).rstrip("\n").split("\n")
    notes = [(f"{NOTE_START}{name}: ", text) for name, text in added.items()]
    renewed = tuple(f"N1  - {start}" for start, _ in notes)
    yield from (line for line in original if not line.startswith(renewed))
    for name, text in cells.items():
        tag = _TAGS.get(name_key(name))
        if RECORD in cells and name in _IN_RECORD:
            continue
        if tag and RECORD not in cells:
            yield from (_line(tag, value) for value in (text.split(";") if tag in _LISTS else [text]) if value.strip())
        else:
            yield _line("N1", f"{name}: {text}")
    yield from (_line("N1", start + text) for start, text in notes)
    yield END


def _line(tag: str, text: str) -> str:
    """On one line, so that no text can pass for a tag."""
    return f"{tag}  - {' '.join(text.split())}"
