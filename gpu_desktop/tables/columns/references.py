"""The columns of a table of references, which are the same whichever database exported them."""

from dataclasses import replace

from gpu_desktop.tables.columns.spec import ColumnSpec, Kind, Role
from gpu_desktop.tables.table import Table

DOI, PMID, ACCESSION, TITLE, ABSTRACT, YEAR = "DOI", "PMID", "accession", "title", "abstract", "year"
RECORD = "RIS record"  # the whole record as it came, so that an export loses no field
REVIEW = ("decision", "note", "reviewer", "time", "route")  # as our own exports hold them

# Only what a paper says is learned from. Journals and authors are spelled differently by each database.
SPECS = (
    ColumnSpec(TITLE, Kind.TEXT),
    ColumnSpec(ABSTRACT, Kind.TEXT),
    ColumnSpec("keywords", Kind.VALUES),
    ColumnSpec("authors", Kind.VALUES, Role.CARRIED),
    ColumnSpec(YEAR, Kind.NUMBER, Role.CARRIED),
    *(ColumnSpec(name, Kind.CATEGORY, Role.CARRIED) for name in ("journal", "type", "language")),
    *(ColumnSpec(name, Kind.CATEGORY, Role.CARRIED) for name in (DOI, PMID, ACCESSION, "URL")),
    *(ColumnSpec(name, Kind.CATEGORY, Role.CARRIED) for name in REVIEW),
    ColumnSpec(RECORD, Kind.TEXT, Role.CARRIED),
)


def reference_specs(table: Table) -> tuple[ColumnSpec, ...]:
    """Return the specs for a table made of reference exports, and none for any other."""
    if RECORD not in table.names:
        return ()
    specs = {spec.name: spec for spec in SPECS if spec.name in table.names}
    for name in (DOI, PMID, ACCESSION):
        if name in specs and "" not in table.column(name).texts:
            return tuple((specs | {name: replace(specs[name], role=Role.ID)}).values())
    return tuple(specs.values())
