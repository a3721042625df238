"""The records that the table has more than once, each beside its first row."""

import numpy as np
from PySide6.QtWidgets import QWidget

from gpu_desktop.base.arrays import Ints
from gpu_desktop.dataset.stacking import SOURCE_COLUMN, first_of_repeats, naming_columns
from gpu_desktop.gui.shell.session import Session
from gpu_desktop.gui.widgets.controls import button, label
from gpu_desktop.gui.widgets.grid import Grid
from gpu_desktop.gui.widgets.sheet import Sheet

_ADVICE = "Merging keeps the first row of each record, and fills its empty cells from the others. No file is changed."


class RepeatsDialog(Sheet):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Repeated records")
        self._table = table = session.dataset.own_table
        self.grid = Grid("Rows of repeated records")
        self.merge_button = button("Merge them", self.accept, role="primary")
        buttons = [button("Leave them", self.reject), self.merge_button]
        self.finish(label(_ADVICE, wrap=True), (self.grid, 1), buttons=buttons, size=(1000, 520))
        self.start(session.inquiries, lambda progress: first_of_repeats(table, progress), self._show)

    def _show(self, firsts: Ints) -> None:
        rows = np.flatnonzero(np.bincount(firsts)[firsts] > 1)
        rows = rows[np.argsort(firsts[rows], kind="stable")]
        columns = [*filter(None, [self._table.find(SOURCE_COLUMN)]), *naming_columns(self._table)]

        def cell(line: int, section: int) -> str:
            row = int(rows[line])
            if section:
                return columns[section - 1].cell(row)
            return f"{row + 1:,}" if firsts[row] == row else f"{row + 1:,} repeats {firsts[row] + 1:,}"

        self.grid.show_cells(["Row", *(each.name for each in columns)], len(rows), cell)
