"""The choice of method, each in plain words."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton

from gpu_desktop.engines.base import Engine
from gpu_desktop.engines.registry import DEFAULT_ENGINE, ENGINES
from gpu_desktop.gui.widgets.controls import label, literal, restyle, tooltip
from gpu_desktop.gui.widgets.layout import STRETCH, Card, column, row, scrolling
from gpu_desktop.gui.widgets.theme import HUGE, MEDIUM, SMALL, TINY


class MethodList(Card):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("Method")
        self._options = {name: _Option(engine, name == DEFAULT_ENGINE) for name, engine in ENGINES.items()}
        self.radios = {name: option.radio for name, option in self._options.items()}
        self._group = QButtonGroup(self)
        for place, radio in enumerate(self.radios.values()):
            self._group.addButton(radio, place)
        self._group.idClicked.connect(lambda place: self.chosen.emit(list(self.radios)[place]))
        others = [option for name, option in self._options.items() if name != DEFAULT_ENGINE]
        self._others = scrolling(column(*others, STRETCH, gap=0))
        self.body.addWidget(self._options[DEFAULT_ENGINE])
        self.body.addSpacing(TINY)
        self.body.addWidget(label("Or one published method on its own. Step 6 compares them on your table.", "muted"))
        self.body.addWidget(self._others, 1)

    def show_method(self, name: str) -> None:
        if name in self.radios:
            self.radios[name].setChecked(True)
            if name != DEFAULT_ENGINE:
                self._others.ensureWidgetVisible(self._options[name], 0, 0)


class _Option(QFrame):
    def __init__(self, engine: type[Engine], is_recommended: bool) -> None:
        super().__init__()
        self.setProperty("role", "option")
        self.radio = QRadioButton(literal(engine.title))
        self.radio.setAccessibleDescription(engine.summary)
        self._source = label(f"Source: {engine.source}", "small", wrap=True)
        self._source.hide()
        self.setToolTip(tooltip(engine.source))
        heading = row(self.radio, *([label("Recommended", "badge")] if is_recommended else []), STRETCH)
        words = column(label(engine.summary, wrap=True), self._source, gap=TINY)
        words.setContentsMargins(HUGE + TINY, 0, 0, 0)
        content = column(heading, words, gap=0)
        content.setContentsMargins(SMALL, SMALL, MEDIUM, SMALL)
        self.setLayout(content)
        self.radio.toggled.connect(self._show_choice)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.radio.click()

    def _show_choice(self, is_chosen: bool) -> None:
        restyle(self, state="chosen" if is_chosen else "")
        self._source.setVisible(is_chosen)
