"""Every guess about how a file is laid out, open to change."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from gpu_desktop.gui.widgets.controls import Picker, button, label
from gpu_desktop.gui.widgets.layout import STRETCH, column, row
from gpu_desktop.gui.widgets.messages import without_flags
from gpu_desktop.gui.widgets.theme import HUGE, LARGE, MEDIUM, SMALL
from gpu_desktop.tables.options import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, NO_HEADER, SEPARATORS, ReadOptions

_GUESS = "Guess"
_BY_COLUMN = "As each column shows"
_MOST_LINES = 999_999


def changed(options: ReadOptions, name: str, value: Any) -> ReadOptions:
    """Return `options` with one field changed. Where the data starts is guessed anew under another header."""
    return replace(replace(options, first_row=None) if name == "header_row" else options, **{name: value})


class ReadingForm(QWidget):
    """Has a field for each of the `ReadOptions` but the sheet, and hides those that do not apply to the format."""

    edited = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Picker | QSpinBox] = {}
        self._form = QFormLayout(self, horizontalSpacing=MEDIUM, verticalSpacing=SMALL)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._add_picker("encoding", "Encoding", {None: _GUESS, **ENCODINGS})
        separators = {sign: name.capitalize() for sign, name in SEPARATORS.items()}
        self._add_picker("separator", "Separator", {None: _GUESS, **separators})
        self._add_picker("quotes", "Quote marks", {None: _GUESS, True: "Enclose cells", False: "Are plain text"})
        self._add_counter("header_row", "Header", "On line ")
        self._add_counter("first_row", "Data starts", "On line ")
        self._add_counter("footer_rows", "Footer rows", "")
        self._add_picker("keep_rows", "Subtotal rows", {False: "Skip, with headings", True: "Keep as data"})
        self._add_picker("decimal", "Numbers", {None: _BY_COLUMN, **DECIMAL_MARKS})
        self._add_picker("date_order", "Dates", {None: _BY_COLUMN, **DATE_ORDERS})

    def show_options(self, options: ReadOptions, may_guess: bool = False) -> None:
        """Show how a file was read; or, if it `may_guess`, what the user has settled about one that was not."""
        for name, field in self.fields.items():
            value = getattr(options, name)
            applies = may_guess or value is not None or name in ("decimal", "date_order")
            self._form.setRowVisible(field, applies)
            with QSignalBlocker(field):
                if isinstance(field, QSpinBox):
                    can_be_none = name != "first_row"
                    field.setMinimum((0 if can_be_none else 1) - may_guess)  # one below the least stands for a guess
                    field.setSpecialValueText(_GUESS if may_guess else "None" if can_be_none else "")
                    field.setValue(field.minimum() if value is None else value)
                    continue
                if value not in field.values:
                    field.values.append(value)
                    field.addItem(str(value))
                field.show_value(value)

    def _add_picker(self, name: str, caption: str, options: Mapping[Any, str]) -> None:
        picker = self.fields[name] = Picker(caption, options)
        picker.activated.connect(lambda: self.edited.emit(name, picker.value))
        self._form.addRow(label(caption), picker)

    def _add_counter(self, name: str, caption: str, prefix: str) -> None:
        box = self.fields[name] = QSpinBox(maximum=_MOST_LINES, prefix=prefix)
        box.setKeyboardTracking(False)
        box.setAccessibleName(caption)
        if name == "header_row":
            box.setToolTip(f"The line that names the columns; {NO_HEADER} if there is none")
        box.valueChanged.connect(lambda value: self.edited.emit(name, None if box.text() == _GUESS else value))
        self._form.addRow(label(caption), box)


class ReadingDialog(QDialog):
    """The same form, for a file that could not be read by guessing."""

    def __init__(self, parent: QWidget, problem: str, options: ReadOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle("How to read the file")
        self.options = options
        self.form = ReadingForm()
        self.form.show_options(options, may_guess=True)
        self.form.edited.connect(self._note)
        self.retry = button("Try again", self.accept, role="primary")
        self.retry.setDefault(True)
        buttons = row(STRETCH, button("Cancel", self.reject), self.retry)
        self.setLayout(column(label(without_flags(problem), wrap=True), self.form, buttons, gap=LARGE, margin=HUGE))
        self.setMinimumWidth(480)

    def _note(self, name: str, value: object) -> None:
        self.options = changed(self.options, name, value)
        self.form.show_options(self.options, may_guess=True)
