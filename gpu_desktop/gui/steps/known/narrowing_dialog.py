"""Which rows of a file of known positives count: those with certain values in one of its columns."""

from PySide6.QtWidgets import QWidget

from gpu_desktop.dataset.sources import Where
from gpu_desktop.gui.widgets.controls import Picker, button, label
from gpu_desktop.gui.widgets.layout import row
from gpu_desktop.gui.widgets.sheet import Sheet
from gpu_desktop.gui.widgets.value_list import ValueList
from gpu_desktop.tables.table import Table, TextColumn

_MOST_VALUES = 50_000


def narrowing_columns(second: Table) -> list[TextColumn]:
    """Return those whose values repeat, the likeliest first."""
    found = (each for each in second.columns if 1 < len(each.texts) < min(len(second), _MOST_VALUES))
    return sorted(found, key=lambda each: len(each.texts)) if len(second.columns) > 1 else []


class NarrowingDialog(Sheet):
    def __init__(self, parent: QWidget, second: Table, where: Where, likely: TextColumn | None) -> None:
        super().__init__(parent, f"Which rows of {second.name} are positive?")
        self._before = where
        self.column = Picker("Column to narrow by", {each: each.name for each in narrowing_columns(second)}, 24)
        self.values = ValueList()
        self.use_button = button("Take these", self.accept, role="primary")
        self.finish(
            row(label("Take the rows by their"), (self.column, 1)),
            (self.values, 1),
            label("With no value ticked, all rows are taken.", "small"),
            buttons=[button("Cancel", self.reject), self.use_button],
            size=(480, 480),
        )
        if (first := second.find(where[0][0]) if where else likely) in self.column.values:
            self.column.show_value(first)
        self.column.activated.connect(self._show_column)
        self._show_column()

    @property
    def where(self) -> Where:
        return tuple((self.column.value.name, value) for value in sorted(self.values.ticked))

    def _show_column(self) -> None:
        cells = self.column.value
        counts = zip(cells.texts.tolist(), cells.counts().tolist(), strict=True)
        ticked = [value for name, value in self._before if name == cells.name]
        self.values.show_counts([(text, count) for text, count in counts if text.strip()], ticked)
