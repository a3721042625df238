"""A form made from a method's declared settings."""

import inspect
import math
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QWidget

from gpu_desktop.analysis.rank.result import RunSettings
from gpu_desktop.engines.registry import engine_class
from gpu_desktop.engines.settings import Choice, Number, Setting, SettingValue
from gpu_desktop.gui.widgets.controls import Picker, label, tooltip
from gpu_desktop.gui.widgets.theme import MEDIUM, SMALL

SEED = Number("seed", "Random seed", "The same table, settings and seed always give the same list.", 0, 2**31 - 1)


class SettingsForm(QWidget):
    edited = Signal(object, int)  # the options that are not at their defaults, and the seed

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Picker | QDoubleSpinBox] = {}
        self._settings: RunSettings | None = None
        self._defaults: dict[str, SettingValue] = {}
        self._form = QFormLayout(self, horizontalSpacing=MEDIUM, verticalSpacing=SMALL)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)

    def show_settings(self, settings: RunSettings) -> None:
        if self._settings is None or settings.method != self._settings.method:
            self._build(settings.method)
        self._settings = settings
        values = {**self._defaults, **settings.options, SEED.name: settings.seed}
        for name, field in self.fields.items():
            with QSignalBlocker(field):
                if isinstance(field, Picker):
                    field.show_value(values[name])
                else:
                    field.setValue(float(values[name]))

    def _build(self, method: str) -> None:
        engine = engine_class(method)
        parameters = inspect.signature(engine).parameters
        self._defaults = {setting.name: parameters[setting.name].default for setting in engine.settings}
        while self._form.rowCount():
            self._form.removeRow(0)
        self.fields = {}
        for setting in (*engine.settings, SEED):
            caption, field = label(setting.label), self._field(setting)
            for each in (caption, field):
                each.setToolTip(tooltip(setting.help))
            field.setAccessibleDescription(setting.help)
            self._form.addRow(caption, field)
            self.fields[setting.name] = field

    def _field(self, setting: Setting) -> Picker | QDoubleSpinBox:
        if isinstance(setting, Choice):
            picker = Picker(setting.label, setting.options, letters=20)
            picker.activated.connect(lambda: self._edit(setting, picker.value))
            return picker
        box = QDoubleSpinBox()
        box.setKeyboardTracking(False)
        box.setAccessibleName(setting.label)
        finest = min((abs(end) for end in (setting.low, setting.high) if end), default=1)
        box.setDecimals(0 if setting.whole else max(2, math.ceil(-math.log10(finest))))
        box.setRange(setting.low, setting.high)
        box.setSingleStep(1 if setting.whole or setting.high - setting.low > 10 else 0.05)
        box.valueChanged.connect(partial(self._edit, setting))
        return box

    def _edit(self, setting: Setting, value: SettingValue) -> None:
        assert self._settings is not None
        if isinstance(setting, Number) and setting.whole:
            value = int(value)
        if setting is SEED:
            self.edited.emit(self._settings.options, value)
            return
        options = {**self._settings.options, setting.name: value}
        if value == self._defaults[setting.name]:
            del options[setting.name]
        self.edited.emit(options, self._settings.seed)
