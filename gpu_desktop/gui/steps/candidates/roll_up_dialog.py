"""The rows now shown, summed up by a category."""

from functools import partial
from pathlib import Path

import numpy as np

from gpu_desktop.analysis.browse.filters import EMPTY_NAME
from gpu_desktop.analysis.browse.roll_up import Figure, RollUp, category_columns, roll_up
from gpu_desktop.analysis.browse.view import Filter, key_of
from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.analysis.rank.verdict import expected_text
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.progress import Progress
from gpu_desktop.export.output import NumberOutput, TextOutput
from gpu_desktop.export.ranked import write_table
from gpu_desktop.gui.shell.exports import SHEET_FORMATS, export
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.steps.candidates.table import CandidateTable
from gpu_desktop.gui.widgets.controls import ElidedLabel, Picker, button, label
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.layout import STRETCH, row
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.tables.table import TextColumn


class RollUpDialog(Sheet):
    def __init__(self, session: Session, table: CandidateTable, listing: Listing) -> None:
        super().__init__(table, "Sum up by category")
        self._session, self._table, self._listing = session, table, listing
        self.result_shown: RollUp | None = None
        self._order: Ints = np.empty(0, dtype=np.int64)
        self.column = Picker("Column to sum up by", {each: each.name for each in category_columns(listing)}, 24)
        self.grid, self.expected = Grid("Sums by category"), ElidedLabel(role="small")
        self.show_button = button("Show its rows", self._filter, role="primary")
        self.export_button = button("Export…", self._export, "export")
        what = "the rows now shown" if table.shown.view.is_narrowed else "the candidates"
        self.finish(
            row(label(f"Sum up {what} by"), self.column, STRETCH),
            (self.grid, 1),
            self.expected,
            buttons=[self.export_button, button("Close", self.reject), self.show_button],
            size=(820, 520),
        )
        self.column.activated.connect(self._work_out)
        self.grid.chosen.connect(self._show_range)
        self.grid.doubleClicked.connect(self._filter)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self._work_out()

    def _work_out(self) -> None:
        work = partial(roll_up, self._listing, self._table.shown.view, self._table.candidates.rows, self.column.value)
        self.start(self._session.inquiries, work, self._take)

    def _take(self, sums: RollUp) -> None:
        self.result_shown = sums
        self._show(np.arange(len(sums.names)))

    def _sort(self, section: int) -> None:
        if sums := self.result_shown:
            self._show(np.argsort(-list(sums.figures.values())[section - 1] if section else sums.names, kind="stable"))

    def _show(self, order: Ints) -> None:
        assert self.result_shown is not None
        sums, figures, self._order = self.result_shown, list(self.result_shown.figures), order

        def cell(line: int, section: int) -> str:
            if not section:
                return sums.names[order[line]] or EMPTY_NAME
            figure = figures[section - 1]
            return f"{sums.figures[figure][order[line]]:,.{int(figure is Figure.FINDS)}f}"

        self.grid.show_cells([sums.column, *figures], len(order), cell, range(1, len(figures) + 1))
        self.grid.selectRow(0)

    def _show_range(self, line: int) -> None:
        if sums := self.result_shown:
            listing, name = self._listing, sums.names[self._order[line]]
            self.start(
                self._session.inquiries,
                lambda _: expected_text(listing, sums.rows_of(name)),
                self.expected.setText,
                "range",
            )

    def _filter(self) -> None:
        if self.result_shown and self.grid.line is not None:
            rule = Filter(key_of(self.column.value), (self.result_shown.names[self._order[self.grid.line]],))
            self._table.ask(filters=tuple(dict.fromkeys((*self._table.view.filters, rule))))
            self.accept()

    def _export(self) -> None:
        if (sums := self.result_shown) is None:
            return
        names = TextOutput(sums.column, TextColumn.from_cells(sums.column, sums.names[self._order]))
        figures = [NumberOutput(figure.value, values[self._order].round(2)) for figure, values in sums.figures.items()]

        def write(target: Path, progress: Progress) -> None:
            write_table(target, [names, *figures], progress=progress, title="Sums")

        export(self, self._session, f"sums by {sums.column}", SHEET_FORMATS, write)
