"""From rows to a table, whatever the format: fitting them to the header, and keeping account of what was skipped."""

from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import InputError, counted, listed, quoted
from gpu_desktop.tables import limits
from gpu_desktop.tables.cells import PADDING, distinct_names, tidy
from gpu_desktop.tables.layout.continuations import find_continuations, joined
from gpu_desktop.tables.layout.header import Layout
from gpu_desktop.tables.layout.non_records import FOOTER_ROWS, find_footer, find_subtotals
from gpu_desktop.tables.layout.rows import Batch, GrowingColumns, LineList, Row, Skip
from gpu_desktop.tables.options import NO_HEADER, Note, Reading, SkippedRow
from gpu_desktop.tables.source import Source
from gpu_desktop.tables.table import Table, TextColumn

_BATCH_CELLS = 50_000
_MOST_SKIPPED = 1000


class Assembly:
    """Collects one file's rows. `late_notes` gives the notes that are known only once all have been read."""

    def __init__(
        self, source: Source, reading: Reading, layout: Layout, late_notes: Callable[[], Iterable[Note]] = tuple
    ) -> None:
        limits.check_shape(source.name, 1, layout.width)
        self._source, self._reading, self._layout, self._late_notes = source, reading, layout, late_notes
        self._name, self._progress = source.name, source.progress
        self._separator = reading.options.separator or ", "
        header = layout.header.cells if layout.header else [""] * layout.width
        self._header = [" ".join(tidy(cell).split()) for cell in header]
        self._named_width = max((index + 1 for index, name in enumerate(self._header) if name), default=layout.width)
        self._kept: list[int] | None = None
        self._skipped: list[SkippedRow] = []
        self._reasons: Counter[str] = Counter()
        self._short, self._long, self._subtotals, self._continued = (LineList() for _ in range(4))
        self._short_lines = array("q")  # some may yet turn out to be headings or notes
        self._footer_count = 0
        for row, reason in layout.above:
            self._skip(row, reason)

    def batches(self, rows: Iterable[Row]) -> Iterator[Batch]:
        """Skip the rows that are not data, and bring the others to the table's width."""
        fitted: list[Row] = []
        for row in rows:
            if reason := self._reason_to_skip(row):
                self._skip(row, reason)
                continue
            if max(map(len, row.cells)) > limits.CELL_LENGTH:
                raise limits.long_cell(self._name, row.line)
            fitted.append(row if len(row.cells) == self._layout.width else self._fit(row))
            if len(fitted) * self._layout.width >= _BATCH_CELLS:
                yield Batch.from_rows(fitted)
                fitted = []
        if fitted:
            yield Batch.from_rows(fitted)

    def is_all_data(self, batch: Batch) -> bool:
        """Tell whether a batch that did not come from `batches` is free of empty rows and repeated headers."""
        return not batch.has_row([""] * self._layout.width) and not batch.has_row(self._header)

    def tables(self, batches: Iterable[Batch]) -> Iterator[Table]:
        """Yield one table, or if streamed many of bounded size. The last one's `reading` covers the whole file."""
        columns = GrowingColumns(self._layout.width)
        footer_rows = self._reading.options.footer_rows
        held_back = max(footer_rows or 0, FOOTER_ROWS)
        waiting: deque[Batch] = deque()
        for batch in batches:
            self._progress.check()
            waiting.append(batch)
            # The last rows stay together, as some may be a footer.
            while sum(len(later.lines) for later in waiting) - len(waiting[0].lines) > held_back:
                columns.add(waiting.popleft())
                if not self._source.streamed:
                    limits.check_shape(self._name, columns.rows, self._layout.width)
                elif columns.is_chunk():
                    yield self._table(self._records(*columns.finish(self._progress), at_end=False))
                    columns = GrowingColumns(self._layout.width)
        for batch in waiting:
            columns.add(batch)
        if columns.rows <= (footer_rows or 0):
            raise InputError(f"{self._name} has no rows of data, only a header. Choose a file that holds a table.")
        yield self._table(self._records(*columns.finish(self._progress), at_end=True))

    def _reason_to_skip(self, row: Row) -> Skip | None:
        if row.is_blank:
            return Skip.EMPTY
        if self._reading.options.keep_rows or self._reading.format == "arff":
            return None
        if row.is_remark and len(row.cells) < self._named_width and not row.cells[0][1:2].isdecimal():
            return Skip.COMMENT
        repeats = self._layout.header and self._layout.width > 1 and tidy(row.cells[0]) == self._header[0]
        return Skip.REPEATED_HEADER if repeats and list(map(tidy, row.cells)) == self._header else None

    def _fit(self, row: Row) -> Row:
        width, cells = self._layout.width, row.cells
        if len(cells) < self._named_width:
            self._short_lines.append(row.line)
        if any(cell.strip(PADDING) for cell in cells[width:]):
            self._long.append(row.line)
            return Row(row.line, [*cells[: width - 1], self._separator.join(cells[width - 1 :])])
        return Row(row.line, cells[:width] + [""] * (width - len(cells)))

    def _skip(self, row: Row, reason: Skip) -> None:
        self._reasons[reason] += 1
        if len(self._skipped) < _MOST_SKIPPED or (reason != Skip.EMPTY and self._reasons[reason] <= FOOTER_ROWS):
            self._skipped.append(SkippedRow(row.line, ", ".join(row.filled())[:200], reason.value))

    def _records(self, columns: list[TextColumn], lines: Ints, at_end: bool) -> list[TextColumn]:
        """Take out the footer, and any subtotals and headings."""
        is_report = self._reading.format != "arff"
        chosen, keep_rows = self._reading.options.footer_rows, self._reading.options.keep_rows
        if is_report and not keep_rows:
            columns, lines = self._join_continuations(columns, lines)
        footer: dict[int, Skip] = {}
        if at_end and chosen is not None:
            footer = dict.fromkeys(range(len(lines) - chosen, len(lines)), Skip.BELOW)
        elif at_end and is_report:
            footer = find_footer(columns, lines)
        subtotals = find_subtotals(columns, self._progress) if is_report and not keep_rows else {}
        # Those that end the table are its footer, unless the user has said how long that is.
        last = len(lines) - len(footer) - 1
        while at_end and last in subtotals:
            reason = subtotals.pop(last)
            if chosen is None:
                footer[last] = reason
            last -= 1
        self._footer_count = len(footer)
        is_record = np.ones(len(lines), dtype=bool)
        for row, reason in sorted((subtotals | footer).items()):
            self._skip(Row(int(lines[row]), [column.cell(row) for column in columns]), reason)
            is_record[row] = False
        self._subtotals += sorted(int(lines[row]) for row in subtotals if row not in footer)
        short = np.array(self._short_lines)
        self._short += short[np.isin(short, lines[is_record])].tolist()
        self._short_lines = array("q", short[short > lines[-1]].tolist())
        return columns if is_record.all() else [one.only(is_record) for one in self._progress.quiet().over(columns)]

    def _join_continuations(self, columns: list[TextColumn], lines: Ints) -> tuple[list[TextColumn], Ints]:
        continuations = find_continuations(columns)
        if not continuations:
            return columns, lines
        stays = np.ones(len(lines), dtype=bool)
        stays[list(continuations)] = False
        self._continued += lines[~stays].tolist()
        return [joined(column, continuations).only(stays) for column in self._progress.quiet().over(columns)], lines[
            stays
        ]

    def _table(self, columns: list[TextColumn]) -> Table:
        used = [index for index, column in enumerate(columns) if self._header[index] or any(map(tidy, column.texts))]
        if self._kept is None:
            self._kept = used
        if late := set(used) - set(self._kept):
            raise InputError(f"{self._name} has values far down in column {min(late) + 1}, which has no name. Name it.")
        given = [self._header[index] for index in self._kept]
        names = distinct_names(name or f"column {index + 1}" for index, name in enumerate(given))
        options = replace(
            self._reading.options,
            header_row=self._layout.header.line if self._layout.header else NO_HEADER,
            first_row=self._layout.first_line,
            footer_rows=self._footer_count,
        )
        reading = replace(
            self._reading,
            options=self._reading.options if self._reading.format == "arff" else options,
            skipped=tuple(sorted(self._skipped, key=lambda row: row.line)),
            skipped_count=self._reasons.total(),
            notes=(*self._reading.notes, *self._late_notes(), *self._row_notes(), *self._name_notes(given, names)),
        )
        named = tuple(replace(columns[index], name=name) for index, name in zip(self._kept, names, strict=True))
        return Table(self._name, named, self._source.path, reading)

    def _row_notes(self) -> Iterator[Note]:
        if self._reasons:
            shown = [row for row in sorted(self._skipped, key=lambda row: row.line) if row.reason != Skip.EMPTY][:4]
            parts = [f"line {row.line} ({row.reason}: {quoted(row.text, 40)})" for row in shown]
            if others := self._reasons.total() - self._reasons[Skip.EMPTY] - len(shown):
                parts.append(f"{others:,} more")
            if self._reasons[Skip.EMPTY]:
                parts.append(counted(self._reasons[Skip.EMPTY], "empty row"))
            yield Note("skipped-rows", f"Skipped {counted(self._reasons.total(), 'row')}: {', '.join(parts)}.")
        if self._subtotals:
            message = f"What looks like a subtotal or heading on {self._subtotals} was skipped. If those are "
            yield Note("subtotals", message + "records, choose to keep all rows (--keep-rows).", warning=True)
        if self._continued:
            message = f"The text on {self._continued} seems to continue the record above, and was joined to it. If "
            yield Note("continued-rows", message + "those are records, keep all rows (--keep-rows).", warning=True)
        width = counted(self._named_width, "column")
        if self._short:
            message = f"Too few cells for {width} on {self._short}. Each row was kept, with its last cells empty."
            yield Note("short-rows", message + " Check that no cell is missing from its middle.", warning=True)
        if self._long:
            message = f"Too many cells for {width} on {self._long}. Each row was kept, with the rest in its last cell."
            yield Note("long-rows", message + " If a cell holds the separator, put it in quotes.", warning=True)

    def _name_notes(self, given: Sequence[str], names: Sequence[str]) -> Iterator[Note]:
        if self._layout.header is None:
            message = 'The first row is read as data, so the columns are named "column 1" and so on.'
            yield Note("no-header", message + " If it holds their names, choose it as the header (--header).")
        elif renamed := [name for old, name in zip(given, names, strict=True) if old != name]:
            yield Note("renamed-columns", f"Columns with a blank or repeated name are now called {listed(renamed)}.")
