"""Which rows to export, and in what form."""

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QDialog, QFormLayout, QRadioButton, QSpinBox, QWidget

from gpu_desktop.base.arrays import Ints
from gpu_desktop.base.errors import counted
from gpu_desktop.export.output import CsvOptions
from gpu_desktop.gui.exports import SHEET_FORMATS
from gpu_desktop.gui.preferences import recall, remember
from gpu_desktop.gui.theme import HUGE, MEDIUM, SMALL
from gpu_desktop.gui.widgets.controls import Picker, button, label
from gpu_desktop.gui.widgets.layout import STRETCH, column, row

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab"}
_DECIMALS = {"": "As in my table", ".": "Point (0.5)", ",": "Comma (0,5)"}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, total: int, top: int, selected: Ints, decisions: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export candidates")
        self._selected = selected
        self.all_rows = QRadioButton(f"All {counted(total, 'candidate')}", checked=True)
        self.top_rows = QRadioButton("The top")
        self.top = QSpinBox(minimum=1, maximum=total, value=top, accessibleName="How many rows from the top")
        self.selected_rows = QRadioButton(f"The {counted(len(selected), 'selected row')}", enabled=len(selected) > 0)
        self.decisions = QRadioButton(f"Only my decisions ({decisions:,})", enabled=decisions > 0)
        choices = QButtonGroup(self)
        for each in (self.all_rows, self.top_rows, self.selected_rows, self.decisions):
            each.setAccessibleName(each.text())
            choices.addButton(each)
        self.format = Picker("File format", SHEET_FORMATS)
        self.separator = Picker("Separator between columns", _SEPARATORS)
        self.decimal = Picker("Decimal mark", _DECIMALS)
        self._remembered = {"format": self.format, "separator": self.separator, "decimal": self.decimal}
        form = QFormLayout()
        form.setSpacing(SMALL)
        for words, (key, picker) in zip(("Format", "Separator", "Decimal mark"), self._remembered.items(), strict=True):
            picker.setCurrentIndex(min(recall(f"export/{key}", 0), picker.count() - 1))
            form.addRow(words, picker)
        advice = "Your marks and notes are included. A workbook keeps IDs such as 007 safe from Excel."
        save = button("Export…", self.accept, role="primary")
        save.setDefault(True)
        rows = column(self.all_rows, row(self.top_rows, self.top, STRETCH), self.selected_rows, self.decisions)
        buttons = row(STRETCH, button("Cancel", self.reject), save)
        self.setLayout(
            column(
                label("Rows", "heading"),
                rows,
                label("File", "heading"),
                form,
                label(advice, "small", True),
                buttons,
                gap=MEDIUM,
                margin=HUGE,
            )
        )
        self.setMinimumWidth(400)
        self.top.valueChanged.connect(self.top_rows.click)
        self.format.currentIndexChanged.connect(self._follow_format)
        self.accepted.connect(self._remember)
        self._follow_format()

    def positions(self) -> Ints | None:
        """Return places in the list, or None for all of it."""
        if self.top_rows.isChecked():
            return np.arange(self.top.value())
        return self._selected if self.selected_rows.isChecked() else None

    def options(self) -> CsvOptions:
        return CsvOptions(self.separator.value, self.decimal.value or None)

    def _follow_format(self) -> None:
        for picker in (self.separator, self.decimal):
            picker.setEnabled(self.format.value == ".csv")

    def _remember(self) -> None:
        for key, picker in self._remembered.items():
            remember(f"export/{key}", picker.currentIndex())
