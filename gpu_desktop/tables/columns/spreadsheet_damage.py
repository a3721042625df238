"""Signs that a spreadsheet has rewritten IDs: the gene MARCH1 as "1-Mar", a long number as "1.23E+17"."""

import re

from gpu_desktop.base.errors import listed, quoted
from gpu_desktop.base.parallel import blocks
from gpu_desktop.base.progress import Progress
from gpu_desktop.tables.options import Note
from gpu_desktop.tables.table import TextColumn

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mrz|Okt|Dez)"
_DATE = r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}"
_DAMAGED = re.compile(rf"\n *(\d\d?[-.] ?{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d(?:[.,]\d+)?[Ee]\+\d\d+|{_DATE}) *(?=\n)")


def damage_note(column: TextColumn, progress: Progress) -> Note | None:
    found: list[str] = []
    for block in blocks(len(column.texts), 20_000):
        progress.check()
        found += _DAMAGED.findall("\n".join(["", *column.texts[block], ""]))
    if len(found) > len(column.texts) / 2 and re.fullmatch(_DATE, found[0]):
        return None  # the records are named by their dates
    if not found:
        return None
    message = (
        f"A spreadsheet has probably turned some IDs in column {quoted(column.name)} into dates or rounded numbers: "
        f"{listed(found, 3)}. They are kept as they are. To get the true IDs, export the table again from its source."
    )
    return Note("damaged-ids", message, warning=True)
