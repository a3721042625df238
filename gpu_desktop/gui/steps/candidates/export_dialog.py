"""Which rows to export, and in what form."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QDialog, QFormLayout, QRadioButton, QSpinBox, QWidget

from gpu_desktop.analysis.rank.listing import Listing
from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import counted
from gpu_desktop.export.output import CsvOptions
from gpu_desktop.gui.shell.exports import list_formats
from gpu_desktop.gui.shell.preferences import recall, remember
from gpu_desktop.gui.widgets.controls import Picker, button, label, named
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM, SMALL, TINY
from gpu_desktop.tables.columns.references import RECORD

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab"}
_DECIMALS = {"": "As in my table", ".": "Point (0.5)", ",": "Comma (0,5)"}
_MARKS_GO_ALONG = "Your marks and notes are included."
_ADVICE = {
    ".csv": f"{_MARKS_GO_ALONG} Excel may damage IDs such as 007 in a CSV file, but not in a workbook.",
    ".tif": "A raster holds the score of every cell. For your marks and notes, choose a GeoPackage.",
}


class ExportDialog(QDialog):
    def __init__(
        self, parent: QWidget, listing: Listing, top: int, shown: Ints, selected: Ints, decisions: int
    ) -> None:
        """`shown` is empty unless a search or choice narrows it."""
        super().__init__(parent)
        self.setWindowTitle("Export candidates")
        self._shown, self._selected, total = shown, selected, len(listing.rows)
        self.all_rows = QRadioButton(f"All {counted(len(listing.ranking.rows), 'candidate')}")
        self.every_row = QRadioButton("Every row, known ones too")
        self.top_rows = QRadioButton("The top")
        self.top = named(QSpinBox(minimum=1, maximum=max(total, 1), value=top), "How many rows from the top")
        self.shown_rows = QRadioButton(f"The rows now shown ({len(shown):,})")
        self.selected_rows = QRadioButton(f"The selected rows ({len(selected):,})")
        self.decisions = QRadioButton(f"Only my decisions ({decisions:,})")
        self._empty = [
            each for each, count in ((self.selected_rows, len(selected)), (self.decisions, decisions)) if not count
        ]
        self._choices = choices = QButtonGroup(self)
        for each in (self.all_rows, self.top_rows, self.shown_rows, self.selected_rows, self.every_row, self.decisions):
            each.setAccessibleName(each.text())
            choices.addButton(each)
        self.format = Picker("File format", list_formats(listing.ranking.table, listing.ranking.dataset.has_places))
        self.separator = Picker("Separator between columns", _SEPARATORS)
        self.decimal = Picker("Decimal mark", _DECIMALS)
        is_references = RECORD in listing.ranking.table.names  # these go back to a reference manager
        self.format.show_value(".ris" if is_references and ".ris" in self.format.values else ".xlsx")
        self._remembered = {
            "references" if is_references else "format": self.format,
            "separator": self.separator,
            "decimal": self.decimal,
        }
        form = QFormLayout()
        form.setSpacing(SMALL)
        for words, (key, picker) in zip(("Format", "Separator", "Decimal mark"), self._remembered.items(), strict=True):
            if (last := recall(f"export/{key}", "")) in picker.values:
                picker.show_value(last)
            form.addRow(words, picker)
        self.advice = label("", "small", True)
        save = button("Export…", self.accept, role="primary")
        save.setDefault(True)
        top_rows = row(self.top_rows, self.top, STRETCH)
        rows = column(
            self.all_rows, top_rows, self.shown_rows, self.selected_rows, self.every_row, self.decisions, gap=TINY
        )
        buttons = row(STRETCH, button("Cancel", self.reject), save)
        self.setLayout(
            column(
                label("Rows", "heading"),
                rows,
                label("File", "heading"),
                form,
                self.advice,
                buttons,
                gap=MEDIUM,
                margin=HUGE,
            )
        )
        self.setMinimumWidth(400)
        self.shown_rows.setVisible(len(shown) > 0)
        usual = self.selected_rows if len(selected) > 1 else self.shown_rows if len(shown) else self.all_rows
        usual.setChecked(True)
        usual.setFocus()
        self.top.valueChanged.connect(self.top_rows.click)
        self.format.currentIndexChanged.connect(self._follow_format)
        self.accepted.connect(self._remember)
        self._follow_format()

    def rows(self) -> Callable[[Listing], Ints]:
        """Return what picks the rows. The list may yet learn from the last marks before it is written."""
        if self.top_rows.isChecked():
            top = self.top.value()
            return lambda listing: listing.rows[:top]
        if self.shown_rows.isChecked() or self.selected_rows.isChecked():
            picked = self._shown if self.shown_rows.isChecked() else self._selected
            return lambda _: picked
        if self.decisions.isChecked():
            return lambda listing: np.array(list(listing.study.review.by_row), dtype=np.int64)
        return Listing.all_rows if self.every_row.isChecked() else Listing.with_decided

    def options(self) -> CsvOptions:
        return CsvOptions(self.separator.value, self.decimal.value or None)

    def _follow_format(self) -> None:
        self.advice.setText(_ADVICE.get(self.format.value, _MARKS_GO_ALONG))
        for picker in (self.separator, self.decimal):
            picker.setEnabled(self.format.value == ".csv")
        for each in self._choices.buttons():  # a raster has every cell
            each.setEnabled(self.format.value != ".tif" and each not in self._empty)
        self.top.setEnabled(self.top_rows.isEnabled())
        self.resize(self.width(), self.heightForWidth(self.width()))  # the advice may take another line

    def _remember(self) -> None:
        for key, picker in self._remembered.items():
            remember(f"export/{key}", picker.value)
